// Explains to a level designer why a closed set has no goal state.
#pragma once

#include "checker/wa30/abstraction.h"
#include "heuristics/core/refinement.h"

namespace arcsolve::wa30 {

// add() takes each node of a closed set, the start node first. The explanation states only what
// holds for all of them.
class ReachabilitySummary {
 public:
  ReachabilitySummary(const Position& position, const DoughnutAbstraction& abstraction);

  void add(Node node);
  [[nodiscard]] Explanation explain_closed_set() const;

 private:
  [[nodiscard]] std::string format_mole_list(unsigned mole_mask) const;
  [[nodiscard]] std::string describe_outcome() const;
  [[nodiscard]] std::string describe_mole_holders() const;
  [[nodiscard]] std::string describe_blocked_doughnuts() const;
  [[nodiscard]] std::string describe_unfilled_containers() const;

  const Level& level_;
  const State& state_;
  RuleSet rules_;
  const DoughnutAbstraction& abstraction_;
  Board tracked_start_cells_;  // of the tracked doughnuts
  Board tracked_cells_;        // all that they reach
  Board player_cells_;
  Board filled_;          // the containers in which a doughnut may be released
  unsigned holders_ = 0;  // of tracked doughnuts: a bit for each value of AbstractDoughnut::holder
  unsigned moved_moles_ = 0;           // bit mask by mole id
  bool is_tracked_delivered_ = false;  // any of them, at the end of a turn
  int max_delivered_ = 0;
  bool is_start_ = true;
};

}  // namespace arcsolve::wa30
