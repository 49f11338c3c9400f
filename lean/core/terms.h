// Values as terms of the Lean theory.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/action.h"
#include "games/common/level_file.h"
#include "lean/core/cells.h"

namespace arcsolve::lean {

// A cell's width in a key.
inline constexpr int kCellBits = 13;

std::string format_cell_term(Cell cell);
std::string format_cells_term(const CellBitset& cells);
std::string format_action_term(Action action);
std::string format_map_term(std::string_view macro, const std::vector<std::string>& rows);

template <class CellIndices, class ToCell>
std::string format_cell_list_term(const CellIndices& cell_indices, ToCell to_cell) {
  std::string terms;
  for (const auto cell_index : cell_indices)
    terms += (terms.empty() ? "" : ", ") + format_cell_term(to_cell(cell_index));
  return "[" + terms + "]";
}

// A map in which the cells that satisfy `contains` are marked.
std::string format_region_term(const LevelBase& level, const std::function<bool(Cell)>& contains);

// A natural number of any size, built from its lowest bits up.
class Numeral {
 public:
  void append_bits(unsigned value, int width);
  void append_bits(const Numeral& other);

  [[nodiscard]] std::size_t get_bit_count() const { return bits_.size(); }
  [[nodiscard]] std::string to_term() const;
  [[nodiscard]] const std::vector<bool>& get_bits() const { return bits_; }

 private:
  std::vector<bool> bits_;
};

// The parameters with which a game's Lean module lists a level's states.
struct Coding {
  int entity_count = 0;  // the last argument of the module's `coding`
  // The kernel's estimated time to check all actions of one state. docs/lean.md has the formulas.
  int milliseconds = 0;
};

}  // namespace arcsolve::lean
