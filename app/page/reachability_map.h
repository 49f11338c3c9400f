// The cells that each kind of entity can reach.
#pragma once

#include <cstdint>
#include <vector>

#include "games/position.h"

namespace arcsolve::page {

// `actions` is the minimum number of actions that brings an entity with `glyph` to `cell`.
struct ReachableCell {
  Cell cell;
  char glyph = 0;
  int actions = 0;
};

struct ReachabilityMap {
  int actions = 0;  // `cells` is complete up to this depth; kForever if at all depths
  std::vector<ReachableCell> cells;
};

// Enough for a visualization, and fast to search.
inline constexpr std::uint64_t kMaxReachabilityStates = 50'000;

// Searches to `max_depth`, or until about `max_states` states are stored.
ReachabilityMap compute_reachability_map(const Position& start, int max_depth,
                                         std::uint64_t max_states = kMaxReachabilityStates);

}  // namespace arcsolve::page
