#include "app/page/gif.h"

#include <doctest/doctest.h>
#include <gif_lib.h>

#include <memory>

#include "games/generate.h"
#include "solver/core/files.h"
#include "solver/core/random.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {
namespace {

constexpr int kZoom = 8;

// Returns the composited frame after each image. Each game pixel must be a uniform block of kZoom x
// kZoom image pixels.
std::vector<Frame> decode_gif(const std::string& path) {
  const std::unique_ptr<GifFileType, void (*)(GifFileType*)> file(
      DGifOpenFileName(path.c_str(), nullptr),
      [](GifFileType* handle) { DGifCloseFile(handle, nullptr); });
  REQUIRE(file != nullptr);
  REQUIRE(DGifSlurp(file.get()) == GIF_OK);
  REQUIRE(file->SWidth == kScreenSide * kZoom);
  for (std::size_t colour = 0; colour < kPaletteRgb.size(); ++colour) {
    const auto [red, green, blue] = file->SColorMap->Colors[colour];
    CHECK(static_cast<std::uint32_t>(red << 16 | green << 8 | blue) == kPaletteRgb[colour]);
  }
  std::vector<Frame> frames;
  Frame canvas{};
  for (int index = 0; index < file->ImageCount; ++index) {
    GraphicsControlBlock control{};
    REQUIRE(DGifSavedExtensionToGCB(file.get(), index, &control) == GIF_OK);
    CHECK(control.DisposalMode == DISPOSE_DO_NOT);
    const GifImageDesc& area = file->SavedImages[index].ImageDesc;
    const GifByteType* const raster = file->SavedImages[index].RasterBits;
    bool is_block_uniform = true;
    for (int y = 0; y < area.Height; ++y) {
      for (int x = 0; x < area.Width; ++x) {
        const Colour colour = raster[y * area.Width + x];
        is_block_uniform &= colour == raster[(y - y % kZoom) * area.Width + x - x % kZoom];
        if (colour == control.TransparentColor) continue;
        canvas.at((area.Top + y) / kZoom).at((area.Left + x) / kZoom) = colour;
      }
    }
    CHECK(is_block_uniform);
    frames.push_back(canvas);
  }
  return frames;
}

TEST_CASE("a GIF shows the game's screen after each action") {
  const TemporaryDirectory directory;
  for (const std::string_view game : kGames) {
    for (int seed = 0; seed < 4; ++seed) {
      // Without a budget, some actions change no pixel.
      const Position start = generate_level(game, seed, LevelSize::kLarge)
                                 .with_budget(seed % 2 == 0 ? std::optional(15) : std::nullopt);
      Random random(seed);
      Position position = start;
      std::vector<Action> actions;
      std::vector<Frame> frames = {start.frame()};
      while (position.outcome() == Outcome::kPlaying && actions.size() < 20) {
        const std::vector<Action> legal_actions = position.actions();
        position.apply(
            actions.emplace_back(legal_actions[random.draw_int(0, std::ssize(legal_actions) - 1)]));
        frames.push_back(position.frame());
      }
      CHECK(decode_gif(directory.write("play.gif", encode_animation_gif(start, actions))) ==
            frames);
    }
  }
}

TEST_CASE("replay and solve write a GIF, and solve a directory of them") {
  const TemporaryDirectory directory;
  CHECK(run_arcsolve({"replay", "wa30-1", "--actions", "up up", "--gif", directory / "a.gif"})
            .status == 0);
  CHECK(decode_gif(directory / "a.gif").size() == 3);

  const std::string solvable = directory.write("won.toml", "game = 'm0r0'\nmap = 'A..B'");
  const std::string unsolvable = directory.write("stuck.toml", "game = 'm0r0'\nmap = 'A#B'");
  CHECK(run_arcsolve({"solve", solvable, unsolvable, "--gif", directory / "all", "--html",
                      directory / "all"})
            .status == 1);
  CHECK(decode_gif(directory / "all/won.gif").size() == 3);
  CHECK(decode_gif(directory / "all/stuck.gif").size() == 1);
  CHECK(std::filesystem::exists(directory / "all/stuck.html"));
}

TEST_CASE("a page or a GIF overwrites no input and no other output") {
  const TemporaryDirectory directory;
  const std::string text = "game = 'm0r0'\nmap = 'A#B'";
  const std::string level = directory.write("level.toml", text);
  const std::string proof = directory.write("proof", text);
  for (const std::vector<std::string>& arguments : std::vector<std::vector<std::string>>{
           {"replay", level, "--actions", "up", "--gif", level},
           {"solve", level, "--gif", proof, "--html", directory / "./proof"},
           {"prove", level, "--certificate", proof, "--html", proof},
           {"check", level, "--certificate", proof, "--html", proof}}) {
    const CommandResult result = run_arcsolve(arguments);
    CHECK(result.status == 2);
    CHECK((contains(result.err, "the same file") || contains(result.err, "would overwrite")));
    CHECK(read_file(level, 100) == text);
    CHECK(read_file(proof, 100) == text);
  }
}

}  // namespace
}  // namespace arcsolve::testing
