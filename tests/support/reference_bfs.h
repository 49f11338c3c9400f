// The reference that every fast path and pruning rule is compared with. It uses only the rules:
// no packing, no bounds, no threads.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "games/position.h"

namespace arcsolve::testing {

// The states that are reachable without winning, ignoring the budget.
struct ReferenceGraph {
  bool complete = false;                     // if false, the other members are empty
  std::vector<Position> positions;           // the start first, with no budget
  std::vector<int> goal_distances;           // per state, kForever if unsolvable
  std::vector<std::vector<int>> successors;  // state IDs, excluding goal states

  // Returns the optimal plan length, or nullopt if no plan costs at most `cost_bound`.
  [[nodiscard]] std::optional<int> get_optimal_cost(int cost_bound = kForever) const {
    return goal_distances[0] < kForever && goal_distances[0] <= cost_bound
               ? std::optional(goal_distances[0])
               : std::nullopt;
  }
};

using ActionFilter = std::function<bool(const Position&, Action)>;

// If `is_permitted` is set, only the actions for which it returns true are applied.
ReferenceGraph run_reference_bfs(const Position& start, std::size_t max_states = 20'000,
                                 const ActionFilter& is_permitted = {});

}  // namespace arcsolve::testing
