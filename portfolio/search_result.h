// The result of every search task. Solution, Proof, AlwaysProof and Comparison add the status and
// the terms of their query. Lengths and bounds count the actions from the given position.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/core/verdict.h"
#include "games/common/action.h"
#include "portfolio/search_options.h"
#include "solver/core/game.h"

namespace arcsolve {

struct SearchResult : CertificateOutcome {
  std::vector<Action> actions;  // the best plan to the goal, replayed on the rules; or empty
  int lower_bound = 1;          // no plan is shorter; kForever if there is none on any budget
  // Whether `actions` is optimal or, if it is empty, no plan is within the task's cost bound.
  bool is_gap_closed = false;
  std::string reason;  // a sentence: why there is no plan, or what stopped the search
  Highlights highlights;
  std::string invariant;  // with SearchTask::any_plan: the reason as a short invariant, if any
  std::vector<std::uint64_t> layers;  // state counts by depth, of the strongest proof by search
  std::optional<Limit> stopped_by;
  SearchStats stats;

  // The largest cost that no plan is within; kForever if there is no plan.
  [[nodiscard]] int get_refuted_cost() const {
    return lower_bound == kForever ? kForever : lower_bound - 1;
  }
};

}  // namespace arcsolve
