// The 64x64 frame, its palette and drawing primitives.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "games/common/grid.h"

namespace arcsolve {

inline constexpr int kScreenSide = 64;

using Colour = std::uint8_t;
using Frame = std::array<std::array<Colour, kScreenSide>, kScreenSide>;  // [y][x]

inline constexpr std::array<std::uint32_t, 16> kPaletteRgb = {
    0xFFFFFF, 0xCCCCCC, 0x999999, 0x666666, 0x333333, 0x000000, 0xE53AA3, 0xFF7BCC,
    0xF93C31, 0x1E93FF, 0x88D8F1, 0xFFDC00, 0xFF851B, 0x921231, 0x4FCC30, 0xA356D6};

struct Pixel {
  int x = 0;
  int y = 0;
};

// Maps cells to pixels.
struct Viewport {
  Pixel origin;
  int scale = 1;  // cell side length in pixels

  // Returns the viewport with the largest scale that fits the map, centred in the frame.
  static constexpr Viewport make_centred(int rows, int cols) {
    const int side = kScreenSide / std::max(rows, cols);
    return {{(kScreenSide - cols * side) / 2, (kScreenSide - rows * side) / 2}, side};
  }

  [[nodiscard]] constexpr Pixel get_corner(Cell cell) const {
    return {origin.x + cell.col * scale, origin.y + cell.row * scale};
  }
  [[nodiscard]] constexpr Pixel get_centre(Cell cell) const {
    return {get_corner(cell).x + scale / 2, get_corner(cell).y + scale / 2};
  }
};

// The terminal style of a cell. The default colour is that of the cell's centre pixel.
struct CellText {
  char detail = ' ';         // printed after the glyph
  bool hides_glyph = false;  // draw the glyph in the background colour
  std::optional<Colour> foreground;
  std::optional<Colour> background;
};

inline void fill_square(Frame& frame, Pixel corner, int side, Colour colour) {
  if (side <= 0) return;
  for (int y = corner.y; y < corner.y + side; ++y) std::fill_n(&frame[y][corner.x], side, colour);
}

inline void fill_bordered(Frame& frame, Pixel corner, int side, Colour inside, Colour border) {
  fill_square(frame, corner, side, border);
  fill_square(frame, {corner.x + 1, corner.y + 1}, side - 2, inside);
}

// Returns the length in pixels of the remaining-budget bar, rounded half to even.
constexpr int compute_budget_bar_length(std::optional<int> budget, int used) {
  if (!budget) return kScreenSide;
  const int scaled_length = kScreenSide * std::max(*budget - used, 0);
  const int quotient = scaled_length / *budget;
  return quotient + (2 * (scaled_length % *budget) + quotient % 2 > *budget);
}

}  // namespace arcsolve
