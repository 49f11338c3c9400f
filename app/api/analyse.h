// Level analysis: an optimal plan, the number of optimal plans, and the nearest dead end.
#pragma once

#include <string>
#include <vector>

#include "app/analysis/dead_ends.h"
#include "portfolio/solution.h"

namespace arcsolve {

struct Analysis {
  Solution shortest;
  // The number of optimal plans within the budget, in decimal. Empty if a limit was reached.
  std::string shortest_wins;
  DeadEnds dead_ends;
  // A clause for each result that is undecided at the limits, with its known bound.
  std::vector<std::string> unanswered;
  double seconds = 0;
};

// The time limit covers all three tasks. Throws InputError as solve() does.
Analysis analyse(const Position& position, const SearchOptions& options = {});

nlohmann::ordered_json to_json(const Position& position, const Analysis& analysis);

}  // namespace arcsolve
