#pragma once

#include <optional>
#include <vector>

#include "checker/invariant/entities.h"

namespace arcsolve::invariant {

// Where the level's state predicate is known to hold in every permitted step that has a local move.
// It need not hold in the middle of a step.
struct ConstraintScope {
  bool before = false;
  bool after = false;
};

// A part of a turn, restricted to the entities that it involves. The level's other entities are
// unaffected: they do not change, and they occupy no cell that these occupy before or after.
struct LocalMove {
  Entities before;
  // The same entities in the same order. Empty if the invariant must be false in `before`.
  std::optional<Entities> after;
  std::vector<Cell> vacant;  // additional cells that no unaffected entity occupies
  bool wins = false;         // if so, the invariant must be false in `before`, even with `after`
  ConstraintScope constraint_scope;
};

// Returns the distinct cells that no unaffected entity may occupy.
std::vector<Cell> get_reserved_cells(const LocalMove& move);

}  // namespace arcsolve::invariant
