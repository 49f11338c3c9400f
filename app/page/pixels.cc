#include "app/page/pixels.h"

#include <algorithm>

namespace arcsolve::page {

Frame draw_board_frame(const Position& position) { return position.draw_frame(kScreenSide); }

std::vector<Cell> find_changed_cells(const Position& before, const Position& after) {
  const Frame old_frame = draw_board_frame(before);
  const Frame new_frame = draw_board_frame(after);
  // On the largest maps some entities are too small to be drawn, so the glyphs are compared too.
  const std::vector<std::string> old_rows = before.rows();
  const std::vector<std::string> new_rows = after.rows();
  const Viewport viewport = after.get_viewport();
  std::vector<Cell> cells;
  for (int row = 0; row < after.level().rows; ++row) {
    for (int col = 0; col < after.level().cols; ++col) {
      bool is_unchanged = old_rows[row][col] == new_rows[row][col];
      const int left = viewport.origin.x + col * viewport.scale;
      const int top = viewport.origin.y + row * viewport.scale;
      for (int y = top; is_unchanged && y < top + viewport.scale; ++y) {
        is_unchanged = std::ranges::equal(std::span(old_frame[y]).subspan(left, viewport.scale),
                                          std::span(new_frame[y]).subspan(left, viewport.scale));
      }
      if (!is_unchanged) cells.push_back({row, col});
    }
  }
  return cells;
}

std::string encode_frame_patch(const Frame& before, const Frame& after) {
  std::string patch;
  int skipped_count = 0;
  for (int y = 0; y < kScreenSide; ++y) {
    for (int x = 0; x < kScreenSide; ++x) {
      const int difference = before[y][x] ^ after[y][x];
      if (difference == 0) {
        ++skipped_count;
        continue;
      }
      if (skipped_count > 0) patch += std::to_string(skipped_count);
      patch += static_cast<char>('a' + difference);
      skipped_count = 0;
    }
  }
  return patch;
}

}  // namespace arcsolve::page
