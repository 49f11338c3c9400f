// Mirrors the interval evaluation of expressions in theory/Outline.lean, so that no file is written
// that Lean would reject or take too long to check.
#pragma once

#include <optional>
#include <vector>

#include "checker/invariant/expression.h"
#include "lean/core/cells.h"

namespace arcsolve::lean {

struct Box {
  CellBitset cells;
  std::optional<bool> flag;
  std::optional<Direction> facing;
};

struct CartesianState {
  struct Part {
    invariant::Kind kind;
    int min_count = 1;
    int max_count = 1;
    std::vector<Box> boxes;
  };

  std::vector<Part> parts;
  unsigned open_doors = 0;
};

// Returns whether `expression` provably holds in every concretization of `state`. Subtracts the
// evaluated terms from `work_budget`, and returns false once that is exhausted.
bool must_hold(const invariant::Expression& expression, const CartesianState& state,
               long long& work_budget);

}  // namespace arcsolve::lean
