// The parameterization in which prices are optimized. An unheld price is its final value, minus a
// decrement for each earlier turn. Decrements are never negative, so prices stay monotonic in time,
// and a decrement's gradient is the shortage of doughnuts on its cell. The other planes hold a
// premium over the unheld price.
#pragma once

#include "checker/wa30/slack.h"
#include "heuristics/wa30/distances.h"

namespace arcsolve::wa30 {

// A price of `handling`, plus `per_step` for each step to a container.
PriceTable make_distance_prices(const Level& level, RuleSet rules, float per_step, float handling);

// Optimization is memory-bound, so it computes the agents' values in 16 bits. An overflow only
// degrades the prices.
using ShortPrice = std::int16_t;

class PriceTerms {
 public:
  PriceTerms(const Level& level, RuleSet rules, int horizon);

  void load(const PriceTable& table);
  // Clears the moving averages of the gradient.
  void reset_momentum();
  void save_snapshot() { snapshot_ = terms_; }

  void restore_snapshot() { terms_ = snapshot_; }

  // Returns the ShortPrice value of one action.
  [[nodiscard]] float get_action_unit() const { return unit_; }
  void write_prices(Slices<ShortPrice>& prices) const;
  [[nodiscard]] PriceTable to_table(const Slices<ShortPrice>& prices) const;

  // One step of gradient ascent with momentum, scaled for each term by its average gradient
  // magnitude. It clears the gradient.
  void apply_gradient(Slices<float>& gradient, float step_size);

 private:
  void update_plane(int remaining_turns, int plane, const float* gradient, float rate,
                    float min_value);

  // By direction: 1 where a doughnut may lie on the cell and on its neighbour.
  alignas(64) std::array<std::array<float, kCellCount>, 4> linked_{};
  int horizon_;
  float unit_;
  int cell_count_;
  int plane_count_;  // before kSkip, that the level's agents use
  bool has_skips_;
  Distances delivery_turns_;  // by cell; with fewer turns the price is prohibitive
  Slices<float> terms_;
  Slices<float> snapshot_;
  Slices<float> momentum_;
  Slices<float> magnitude_;
  float magnitude_weight_ = 0;  // of the gradients so far in that average
};

}  // namespace arcsolve::wa30
