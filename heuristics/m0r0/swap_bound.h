// A lower bound on the number of actions before the official rules and the model can diverge.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include "heuristics/m0r0/meeting_tables.h"

namespace arcsolve::m0r0 {

// Without switches no door opens and no mark reaches a switch, so the rule sets can diverge only by
// a swap. A swap is an official win, so a lower bound on official wins also bounds divergence.
class SwapBound {
 public:
  // Without marks the state space is small, and on a large map the tables take too long to compute.
  static bool is_applicable(const Level& level) {
    constexpr std::size_t kMaxStandableCells = 200;
    return level.start.mark_count > 0 && level.standable_cells.size() <= kMaxStandableCells &&
           std::ranges::count(level.terrain, Terrain::kSwitch, &Terrain::kind) == 0;
  }

  SwapBound(const Level& level, Effort& effort)
      : win_bound_(level, RuleSet::kOfficial), memory_(effort) {
    const RelaxedSquares& relaxed = win_bound_.get_relaxed();
    memory_.set_bytes(relaxed.count_pairs() + relaxed.count_triples());
    win_bound_.set_tables(compute_square_pdb(relaxed, effort), compute_push_pdb(relaxed, effort));
  }

  [[nodiscard]] bool rules_out(const State& official_state, int remaining_cost) const {
    return win_bound_.rules_out(official_state, remaining_cost);
  }

 private:
  MeetingBound win_bound_;
  MemoryReservation memory_;
};

// Returns null unless SwapBound::is_applicable(level).
inline std::unique_ptr<SwapBound> make_divergence_bound(const Level& level, Effort& effort) {
  return SwapBound::is_applicable(level) ? std::make_unique<SwapBound>(level, effort) : nullptr;
}

}  // namespace arcsolve::m0r0
