// An estimate of a state's remaining cost, for wide beams. It keeps a few price tables optimized
// for the beam's current layer, and finds the action count at which a state's slack crosses 0.
// Unlike a sum of distances, that accounts for the division of work among the agents. It omits the
// thieves, which would count as carriers, so it is inadmissible.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "heuristics/wa30/price_optimizer.h"

namespace arcsolve::wa30 {

class PriceEstimate {
 public:
  PriceEstimate(Level level, RuleSet rules, Effort& effort);

  // If `width` is too small to justify the optimization, every estimate is 0.
  void begin_beam(const State& start, std::size_t width);
  void advance_layer(StateSampler sample);

  [[nodiscard]] float estimate_remaining_cost(const State& state) const {
    if (!is_active_) return 0;
    const StateTerms terms(term_indexer_, state);
    const auto sum_slacks = [&](int actions) {
      return matrix_.sum_terms(actions, terms.get_terms());
    };
    int min_actions = std::clamp(median_estimate_ + 1, 1, horizon_);
    SlackVector upper_slacks = sum_slacks(min_actions);
    SlackVector lower_slacks = sum_slacks(min_actions - 1);
    while (upper_slacks.has_negative_lane()) {
      if (min_actions == horizon_) return static_cast<float>(horizon_);
      lower_slacks = std::exchange(upper_slacks, sum_slacks(++min_actions));
    }
    while (!lower_slacks.has_negative_lane()) {
      if (min_actions == 1) return 0;
      upper_slacks = std::exchange(lower_slacks, sum_slacks(--min_actions - 1));
    }
    float fraction = 0;
    for (int lane = 0; lane < kTableCount; ++lane) {
      const auto deficit = static_cast<float>(std::max(-lower_slacks.lanes[lane], 0));
      fraction = std::max(fraction,
                          deficit / (deficit + static_cast<float>(upper_slacks.lanes[lane]) + 1));
    }
    return static_cast<float>(min_actions - 1) + fraction;
  }

 private:
  static constexpr int kTableCount = 8;

  // Returns whether that raised some of the estimates to more than `actions`.
  bool optimize(std::span<const State> samples, int actions);
  void insert_table(const PriceTable& table);

  Level level_;
  RuleSet rules_;
  Effort& effort_;
  TermIndexer term_indexer_;
  SlackMatrix matrix_;  // by remaining turns
  std::optional<SlackContributions> contributions_;
  PriceTable start_table_;  // for the level's start, so later beams need not recompute it
  PriceTable table_;
  bool is_active_ = false;
  int median_estimate_ = 0;  // in the beam's last layer
  int horizon_ = 0;
  int next_lane_ = 0;
  int optimization_interval_ = 0;
  int layer_count_ = 0;
};

}  // namespace arcsolve::wa30
