// Checks states by depth as a proof that no win takes cost_bound actions or fewer:
//   1. The start is listed at depth 0.
//   2. No state at a depth below cost_bound has a winning action.
//   3. Each successor of a state at a depth d < cost_bound - 1 is listed at depth d + 1 or less, or
//      the heuristic rules out a win from it in pruned_at - d - 1 actions, where
//      pruned_at >= cost_bound.
// By induction, each state on a win within cost_bound is listed no deeper than the win reaches it,
// and the last of them would violate 2. If cost_bound is kForever, depths are ignored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "checker/core/level_space.h"

namespace arcsolve {

// Thrown when a certificate's evidence does not support its claim.
struct Refutation {
  std::string obligation;
  std::string reason;
  std::optional<AnyKey> state;
  std::optional<AnyKey> next;  // empty if `state` has a winning action
};

// Returns the number of states. Throws Refutation.
std::uint64_t check_layers(const Certificate& certificate, LevelSpace& space, Effort& effort);

}  // namespace arcsolve
