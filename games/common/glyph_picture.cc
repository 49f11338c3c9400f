#include "games/common/glyph_picture.h"

namespace arcsolve {
namespace {

constexpr Colour kFloor = 1;
constexpr Colour kWall = 5;
constexpr int kFirstHue = 6;  // lower palette indices are greys

Colour get_glyph_colour(unsigned char glyph) {
  if (glyph == '.') return kFloor;
  if (glyph == '#') return kWall;
  return static_cast<Colour>(kFirstHue + glyph % (kPaletteRgb.size() - kFirstHue));
}

}  // namespace

Frame draw_glyphs(std::span<const std::string> rows, Viewport view) {
  Frame frame;
  fill_square(frame, {}, kScreenSide, kWall);
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int col = 0; col < std::ssize(rows[row]); ++col) {
      fill_square(frame, view.get_corner({row, col}), view.scale, get_glyph_colour(rows[row][col]));
    }
  }
  return frame;
}

}  // namespace arcsolve
