// Random map construction for the level generators.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "games/common/grid.h"
#include "solver/core/random.h"

namespace arcsolve {

// A glyph map, initially all floor. Glyphs replace only floor, so the first placement always fits.
class RandomMap {
 public:
  struct Range {
    int low;
    int high;
  };

  RandomMap(Range rows, Range cols, std::uint64_t seed);

  int draw_integer(Range range) { return random_.draw_int(range.low, range.high); }
  bool draw_bool(int percent) { return random_.draw_bool(percent); }

  void place_cells(char glyph, int count);
  void place_percentage(char glyph, int max_percent);
  // Places up to `count` cells along a random walk.
  void place_region(char glyph, int count);
  // Places a line of `glyph` across the map, with up to `gap_count` cells of `gap_glyph`.
  void place_divider(char glyph, char gap_glyph, int gap_count);
  // Returns false, leaving the map unchanged, if no free rectangle with a floor margin is found.
  bool place_rectangle(char glyph, int height, int width);
  // Generates a perfect maze, then sets `gap_count` random cells to floor.
  void place_maze(char glyph, int gap_count);

  // Returns the `budget` and `map` entries of a level file.
  [[nodiscard]] std::string to_toml(int budget) const;

 private:
  [[nodiscard]] bool contains(Cell cell) const {
    return cell.row >= 0 && cell.row < rows_ && cell.col >= 0 && cell.col < cols_;
  }
  Cell draw_cell();
  bool try_place_glyph(Cell cell, char glyph);

  Random random_;
  int rows_;
  int cols_;
  std::vector<std::string> map_;
};

}  // namespace arcsolve
