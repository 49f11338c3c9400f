#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <format>
#include <optional>
#include <string>
#include <string_view>

#include "games/common/grid.h"

namespace arcsolve {

// Validates entities one at a time and records the first violation.
class StateValidator {
 public:
  void check_condition(bool condition, std::string_view noun, Cell cell, std::string_view message) {
    if (!condition && !violation_) {
      violation_ = std::format("the {} at {},{} {}", noun, cell.row, cell.col, message);
    }
  }

  void check_placement(std::string_view noun, Cell cell, bool may_enter) {
    check_condition(may_enter, noun, cell, "is on terrain that it cannot enter");
    check_condition(std::ranges::count(occupied_cells_, cell) == 0, noun, cell, "shares its cell");
    occupied_cells_.push_back(cell);
  }

  [[nodiscard]] const std::optional<std::string>& get_violation() const { return violation_; }

 private:
  boost::container::small_vector<Cell, 48> occupied_cells_;
  std::optional<std::string> violation_;
};

}  // namespace arcsolve
