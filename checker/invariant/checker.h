// The three obligations of an invariant, checked as docs/invariants.md describes.
#pragma once

#include "checker/core/verdict.h"
#include "checker/invariant/expression.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::invariant {

inline constexpr double kMaxPlacements = 4'000'000;

// Leaves the verdict's claim empty. An unconfirmed counterexample to induction is decided by
// enumerating all well-formed states, if count_placements() is at most `max_placements`. Throws
// InputError if `position` is won or ill-formed, and may throw LimitReached.
Verdict check(const Position& position, const Expression& invariant, Effort& effort,
              double max_placements = kMaxPlacements);

}  // namespace arcsolve::invariant
