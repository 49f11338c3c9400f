#include "games/common/random_map.h"

#include <algorithm>
#include <format>
#include <span>

#include "solver/core/text.h"

namespace arcsolve {

RandomMap::RandomMap(Range rows, Range cols, std::uint64_t seed)
    : random_(seed),
      rows_(draw_integer(rows)),
      cols_(draw_integer(cols)),
      map_(rows_, std::string(cols_, '.')) {}

void RandomMap::place_cells(char glyph, int count) {
  for (int attempt = 0; count > 0 && attempt < 50 * rows_ * cols_; ++attempt) {
    count -= try_place_glyph(draw_cell(), glyph);
  }
}

void RandomMap::place_percentage(char glyph, int max_percent) {
  place_cells(glyph, rows_ * cols_ * draw_integer({0, max_percent}) / 100);
}

void RandomMap::place_region(char glyph, int count) {
  Cell cell = draw_cell();
  for (int attempt = 0; count > 0 && attempt < 50 * rows_ * cols_; ++attempt) {
    count -= try_place_glyph(cell, glyph);
    const Cell next = cell + kDirections[draw_integer({0, 3})];
    if (contains(next)) cell = next;
  }
}

void RandomMap::place_divider(char glyph, char gap_glyph, int gap_count) {
  const bool is_vertical = rows_ < 3 || draw_bool(60);
  const int line_index = draw_integer({1, (is_vertical ? cols_ : rows_) - 2});
  const int length = is_vertical ? rows_ : cols_;
  std::string line(length, glyph);
  for (int gap_index = 0; gap_index < gap_count; ++gap_index)
    line[draw_integer({0, length - 1})] = gap_glyph;
  for (int offset = 0; offset < length; ++offset) {
    try_place_glyph(is_vertical ? Cell{offset, line_index} : Cell{line_index, offset},
                    line[offset]);
  }
}

bool RandomMap::place_rectangle(char glyph, int height, int width) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const int top = draw_integer({1, rows_ - height - 1});
    const int left = draw_integer({1, cols_ - width - 1});
    const std::string floor_row(width + 2, '.');
    if (!std::ranges::all_of(std::span(map_).subspan(top - 1, height + 2),
                             [&](const std::string& row) {
                               return row.compare(left - 1, floor_row.size(), floor_row) == 0;
                             })) {
      continue;
    }
    for (int row = top; row < top + height; ++row) map_[row].replace(left, width, width, glyph);
    return true;
  }
  return false;
}

void RandomMap::place_maze(char glyph, int gap_count) {
  map_.assign(rows_, std::string(cols_, glyph));
  map_[0][0] = '.';
  for (std::vector<Cell> stack = {{0, 0}}; !stack.empty();) {
    std::vector<Direction> unvisited_directions;
    for (const Direction direction : kDirections) {
      const Cell next = stack.back() + direction + direction;
      if (contains(next) && map_[next.row][next.col] == glyph)
        unvisited_directions.push_back(direction);
    }
    if (unvisited_directions.empty()) {
      stack.pop_back();
      continue;
    }
    const Direction chosen_direction =
        unvisited_directions[draw_integer({0, static_cast<int>(unvisited_directions.size()) - 1})];
    const Cell passage = stack.back() + chosen_direction;
    stack.push_back(passage + chosen_direction);
    map_[passage.row][passage.col] = map_[stack.back().row][stack.back().col] = '.';
  }
  for (; gap_count > 0; --gap_count) {
    const Cell cell = draw_cell();
    map_[cell.row][cell.col] = '.';
  }
}

std::string RandomMap::to_toml(int budget) const {
  return std::format("budget = {}\nmap = '''\n{}'''\n", budget, join_items(map_, "\n"));
}

Cell RandomMap::draw_cell() {
  const int row = draw_integer({0, rows_ - 1});
  return {row, draw_integer({0, cols_ - 1})};
}

bool RandomMap::try_place_glyph(Cell cell, char glyph) {
  char& terrain = map_[cell.row][cell.col];
  if (terrain != '.') return false;
  terrain = glyph;
  return true;
}

}  // namespace arcsolve
