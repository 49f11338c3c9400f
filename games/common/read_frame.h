// Types common to the frame readers. A reader generates candidates, which draw() then verifies.
#pragma once

#include <cstdlib>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/level_file.h"

namespace arcsolve {

// A property that a frame does not determine, and the value assumed for it.
struct Assumption {
  std::string open;     // "which square is the direct one"
  std::string assumed;  // "the one at 9,3"
};

// A field of a state's JSON that a frame may not determine.
struct HiddenField {
  std::string_view key;
  std::string_view description;   // as Assumption::open
  bool holds_entity_ids = false;  // depends on the ids of visually identical entities
};

// A set of levels that may match an initial frame. In each list of alternatives, the first is the
// assumed one.
struct LevelHypothesis {
  int rows = 0;
  int cols = 0;
  std::map<Cell, std::string> terrain;    // the candidate glyphs of each cell
  std::vector<std::string> entity_lines;  // alternatives for the level file's other lines
  bool complete = true;                   // false if other levels also match
  bool is_border_significant = true;      // whether an extra wall border changes the level
  std::vector<Assumption> assumptions;
};

inline int get_manhattan_distance(Cell from, Cell to) {
  return std::abs(from.row - to.row) + std::abs(from.col - to.col);
}

// Format the level file entry `key` for one entity or for a list of entities.
inline std::string format_cell_line(std::string_view key, Cell cell) {
  return things_toml({.key = key, .max_count = 1}, {&cell, 1});
}
inline std::string format_cell_list_line(std::string_view key, std::span<const Cell> cells) {
  return things_toml({.key = key}, cells);
}

}  // namespace arcsolve
