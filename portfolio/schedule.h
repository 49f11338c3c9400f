// Chooses the cost bound of the prover's next iteration. Iterations grow by a roughly constant
// factor per action, so the schedule targets the highest bound that the time limit allows, with
// increments that keep all but the last iteration cheap.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace arcsolve {

struct Schedule {
  int proven_bound = 0;
  int bound_increment = 1;
  bool relaxed = true;
  bool skips_bounds_by_choice = false;  // of the active iteration
  bool adaptive_increment = true;       // false after an aborted iteration
  bool compared_spaces = false;         // the relaxed and the exact state space
  double growth_factor = 0;             // of an iteration's size per action; 0 if unknown
  // Of the last aborted iteration.
  int aborted_cost_bound = 0;
  std::uint64_t aborted_state_count = 0;
  // Of the last finished iteration.
  std::uint64_t last_state_count = 0;
  double last_seconds = 0;
  std::vector<std::uint64_t> layer_sizes;  // of the iteration that proved proven_bound

  // Updates growth_factor after an iteration with a heuristic that raised proven_bound by
  // `bound_gain`.
  void measure_growth(int bound_gain, std::uint64_t state_count);

  void abort_iteration(int cost_bound, std::uint64_t state_count);

  // Sets bound_increment for the next iteration. `max_increment` would close the optimality gap,
  // and `remaining_seconds` is the prover's time.
  void choose_bound_increment(int max_increment, double remaining_seconds);

  // Whether an iteration that skips `skipped_bound_count` bounds is so large that a smaller
  // increment is better.
  [[nodiscard]] bool exceeds_size_estimate(int skipped_bound_count,
                                           std::span<const std::uint64_t> layers) const;

  // For an iteration with `cost_bound` that has taken `seconds` to build layers of the sizes
  // `layers`.
  [[nodiscard]] std::optional<double> estimate_remaining_seconds(
      int cost_bound, std::span<const std::uint64_t> layers, double seconds) const;

 private:
  [[nodiscard]] int get_conservative_increment() const;
};

}  // namespace arcsolve
