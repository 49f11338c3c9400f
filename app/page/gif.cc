#include "app/page/gif.h"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <optional>
#include <stdexcept>
#include <utility>

namespace arcsolve {
namespace {

constexpr int kZoom = 8;
constexpr int kGifSide = kScreenSide * kZoom;
// The palette index after the games' colours. The palette's size must be a power of two.
constexpr Colour kTransparentColour = kPaletteRgb.size();
constexpr int kPaletteBits = 5;

// In hundredths of a second.
constexpr int kFirstDelay = 80;
constexpr int kStepDelay = 16;
constexpr int kLastDelay = 200;

class GifWriter {
 public:
  GifWriter() : file_(EGifOpen(&bytes_, append, nullptr), close) {
    if (!file_) throw std::bad_alloc();
    std::array<GifColorType, 1 << kPaletteBits> colours{};
    std::ranges::transform(kPaletteRgb, colours.begin(), [](std::uint32_t rgb) {
      return GifColorType{static_cast<GifByteType>(rgb >> 16), static_cast<GifByteType>(rgb >> 8),
                          static_cast<GifByteType>(rgb)};
    });
    const ColorMapObject palette = {colours.size(), kPaletteBits, false, colours.data()};
    EGifSetGifVersion(file_.get(), true);
    check_status(EGifPutScreenDesc(file_.get(), kGifSide, kGifSide, 8, 0, &palette));

    constexpr std::string_view kLoopExtension = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> kLoopForever = {1, 0, 0};
    check_status(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
    check_status(EGifPutExtensionBlock(file_.get(), kLoopExtension.size(), kLoopExtension.data()));
    check_status(EGifPutExtensionBlock(file_.get(), kLoopForever.size(), kLoopForever.data()));
    check_status(EGifPutExtensionTrailer(file_.get()));
  }

  // Writes only the bounding rectangle of the pixels that differ from the previous frame.
  void add_frame(const Frame& frame, int delay) {
    Frame delta = frame;
    Pixel top_left = {kScreenSide - 1, kScreenSide - 1};
    Pixel bottom_right;
    for (int y = 0; y < kScreenSide; ++y) {
      for (int x = 0; x < kScreenSide; ++x) {
        if (previous_frame_ && (*previous_frame_)[y][x] == frame[y][x]) {
          delta[y][x] = kTransparentColour;
        } else {
          top_left = {std::min(top_left.x, x), std::min(top_left.y, y)};
          bottom_right = {std::max(bottom_right.x, x), std::max(bottom_right.y, y)};
        }
      }
    }
    // Without a change, one transparent pixel carries the delay.
    write_image(delta, {std::min(top_left.x, bottom_right.x), std::min(top_left.y, bottom_right.y)},
                bottom_right, delay);
    previous_frame_ = frame;
  }

  std::string finish() {
    file_.reset();
    return std::move(bytes_);
  }

 private:
  static int append(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<std::string*>(file->UserData)->append(bytes, bytes + count);
    return count;
  }

  static void close(GifFileType* file) { EGifCloseFile(file, nullptr); }

  void check_status(int status) const {
    if (status == GIF_ERROR) {
      throw std::runtime_error("cannot make the GIF: giflib error " + std::to_string(file_->Error));
    }
  }

  void write_image(const Frame& frame, Pixel top_left, Pixel bottom_right, int delay) {
    const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, delay, kTransparentColour};
    std::array<GifByteType, 4> extension{};
    EGifGCBToExtension(&control, extension.data());
    check_status(
        EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));

    const int width = (bottom_right.x - top_left.x + 1) * kZoom;
    const int height = (bottom_right.y - top_left.y + 1) * kZoom;
    check_status(EGifPutImageDesc(file_.get(), top_left.x * kZoom, top_left.y * kZoom, width,
                                  height, false, nullptr));
    std::array<GifPixelType, kGifSide> line{};
    for (int y = top_left.y; y <= bottom_right.y; ++y) {
      for (int x = 0; x < width; ++x) line[x] = frame[y][top_left.x + x / kZoom];
      for (int repetition = 0; repetition < kZoom; ++repetition) {
        check_status(EGifPutLine(file_.get(), line.data(), width));
      }
    }
  }

  std::string bytes_;
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> file_;
  std::optional<Frame> previous_frame_;
};

}  // namespace

std::string encode_animation_gif(const Position& start, std::span<const Action> actions) {
  GifWriter writer;
  Position position = start;
  writer.add_frame(position.frame(), kFirstDelay);
  for (const Action& action : actions) {
    position.apply(action);
    writer.add_frame(position.frame(), &action == &actions.back() ? kLastDelay : kStepDelay);
  }
  return writer.finish();
}

}  // namespace arcsolve
