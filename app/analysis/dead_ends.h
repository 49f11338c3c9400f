// Finds reachable dead ends: states that are unsolvable with any budget.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/core/verdict.h"
#include "games/position.h"
#include "portfolio/search_options.h"

namespace arcsolve {

struct DeadEnds {
  // Empty if undecided within the limits. Only action sequences shorter than the budget count.
  std::optional<bool> can_get_stuck;
  std::vector<Action> actions;  // a path to a dead end; empty if the start is unsolvable
  bool is_shortest = false;
  int safe_depth = -1;  // no dead end is reachable within this depth; kForever if none is
  std::string reason;   // why the state after `actions` is unsolvable
  Highlights highlights;
  std::uint64_t state_count = 0;  // in the graph that was searched
};

// `known_plan` is any plan from `position`, or empty. At a limit, the partial result is returned.
DeadEnds find_dead_ends(const Position& position, std::span<const Action> known_plan,
                        const SearchOptions& options, Effort& effort);

}  // namespace arcsolve
