// An inadmissible heuristic that orders the beam in m0r0.
#pragma once

#include <cstdlib>

#include "checker/m0r0/meeting_bound.h"
#include "heuristics/core/evaluator_configuration.h"

namespace arcsolve::m0r0 {

class BeamEvaluator {
 public:
  BeamEvaluator(const State& start, const MeetingBound& bound) : start_(start), bound_(bound) {}

  void configure(const EvaluatorConfiguration& configuration) {
    const EvaluatorWeights& weights = configuration.weights;
    moved_mark_penalty_ = static_cast<int>(
        kScoreUnit *
        (configuration.satisficing ? 1000 : 8 * weights[kMovedMark] * weights[kMovedMark]));
    distance_penalty_ =
        static_cast<int>(kScoreUnit * weights[kSquareDistance] * weights[kSquareDistance]);
  }

  // Without a penalty per moved mark, the many mark placements would fill the beam.
  [[nodiscard]] int score(const State& state) const {
    int moved_count = state.selected != kNoCell;
    for (const CellIndex mark : state.get_marks()) moved_count += !start_.has_mark(mark);
    const Cell direct = to_cell(state.direct);
    const Cell mirror = to_cell(state.mirror);
    const int distance = 2 * std::abs(direct.row - mirror.row) + std::abs(direct.col - mirror.col);
    return kScoreUnit * std::min(bound_.compute_value(state), kMaxBudget) +
           moved_mark_penalty_ * moved_count + distance_penalty_ * distance;
  }

  static std::uint32_t niche(const State& state) {
    return state.direct * kCellCount + state.mirror;
  }

 private:
  enum Weight : std::uint8_t { kMovedMark, kSquareDistance };

  State start_;
  const MeetingBound& bound_;
  int moved_mark_penalty_ = 0;
  int distance_penalty_ = 0;
};

}  // namespace arcsolve::m0r0
