#include "portfolio/schedule.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "games/common/level_file.h"
#include "solver/core/game.h"

namespace arcsolve {
namespace {

// The target size ratio of consecutive iterations. All earlier ones then add an eighth to the last.
constexpr double kTargetIterationGrowth = 9;
// Added to both state counts, since the growth of smaller iterations is mostly noise.
constexpr double kGrowthSmoothingStates = 5'000;
constexpr double kMinGrowthFactor = 1.01;
// Once table optimization starts, iterations stop growing briefly, then grow faster than before.
constexpr double kMinLargeIterationGrowth = 1.3;
// An iteration that skips bounds is aborted at this multiple of its expected size, unless it is
// small.
constexpr double kMaxIterationSizeRatio = 3;
constexpr double kMinLayerGrowth = 1.05;
constexpr double kSmallIterationStates = 100'000;
// The fraction of the remaining time for the last iteration. The rest covers earlier iterations and
// estimation errors.
constexpr double kLastIterationTimeFraction = 0.65;

// Scales the growth exponent: growth tends to slow down, and closing the gap justifies the risk of
// a timeout.
constexpr double kOptimisticGrowthExponent = 0.85;

double sum_layer_sizes(std::span<const std::uint64_t> sizes) {
  return static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
}

}  // namespace

void Schedule::measure_growth(int bound_gain, std::uint64_t state_count) {
  const double factor = (static_cast<double>(state_count) + kGrowthSmoothingStates) /
                        (static_cast<double>(last_state_count) + kGrowthSmoothingStates);
  const double latest_growth = std::max(std::pow(factor, 1. / bound_gain), kMinGrowthFactor);
  // Table optimization is randomized, so one measurement is noisy. An overestimate is safer.
  growth_factor = std::max(
      latest_growth,
      growth_factor == 0
          ? 0
          : std::pow(growth_factor * std::pow(latest_growth, bound_gain), 1. / (bound_gain + 1)));
}

void Schedule::abort_iteration(int cost_bound, std::uint64_t state_count) {
  aborted_cost_bound = cost_bound;
  aborted_state_count = state_count;
  bound_increment = get_conservative_increment();
  adaptive_increment = false;
}

// Fast growth starts somewhere between proven_bound and aborted_cost_bound.
int Schedule::get_conservative_increment() const {
  return std::max((aborted_cost_bound - proven_bound + 1) / 3, 1);
}

void Schedule::choose_bound_increment(int max_increment, double remaining_seconds) {
  if (growth_factor == 0) return;
  const double pessimistic_growth = std::max(
      growth_factor,
      static_cast<double>(last_state_count) > kSmallIterationStates ? kMinLargeIterationGrowth : 1);
  const auto count_steps = [&](double factor) {
    return std::log(factor) / std::log(pessimistic_growth);
  };
  const double time_ratio = remaining_seconds / std::max(last_seconds, 1e-4);
  const bool may_close_gap = max_increment * kOptimisticGrowthExponent <= count_steps(time_ratio);
  const double steps =
      may_close_gap
          ? max_increment
          : std::max(std::floor(count_steps(kLastIterationTimeFraction * time_ratio)), 1.);
  const double increment_limit = std::min(2 * bound_increment, kMaxBudget);
  const double iteration_count = std::max(
      std::round(steps / std::clamp(count_steps(kTargetIterationGrowth), 1., increment_limit)), 1.);
  // Rounding down leaves the larger increments for last, where they save the most time.
  bound_increment = static_cast<int>(steps / iteration_count);
  if (aborted_cost_bound >= proven_bound && last_state_count < aborted_state_count)
    bound_increment = std::min(bound_increment, get_conservative_increment());
}

bool Schedule::exceeds_size_estimate(int skipped_bound_count,
                                     std::span<const std::uint64_t> layers) const {
  // Once its layers have stopped growing, an iteration has done much of its work.
  if (layers.size() < 2 ||
      static_cast<double>(layers.back()) <
          kMinLayerGrowth * static_cast<double>(std::ranges::max(layers.first(layers.size() - 1))))
    return false;
  const double expected_ratio = std::clamp(std::pow(growth_factor, skipped_bound_count + 1), 2.,
                                           kTargetIterationGrowth * kTargetIterationGrowth);
  return sum_layer_sizes(layers) > kMaxIterationSizeRatio * expected_ratio *
                                       std::max(static_cast<double>(last_state_count),
                                                kSmallIterationStates / expected_ratio);
}

std::optional<double> Schedule::estimate_remaining_seconds(int cost_bound,
                                                           std::span<const std::uint64_t> layers,
                                                           double seconds) const {
  const std::size_t depth = layers.size() - 1;
  if (growth_factor > 0 && cost_bound != kForever && cost_bound >= proven_bound) {
    // The last iteration's layer sizes have a similar profile, though they begin to shrink sooner.
    const int bound_gain = cost_bound + 1 - proven_bound;
    const auto matching_layer_count =
        std::clamp<std::ptrdiff_t>(std::ssize(layers) - bound_gain, 0, std::ssize(layer_sizes));
    const double done_fraction =
        sum_layer_sizes(std::span(layer_sizes).first(matching_layer_count)) /
        sum_layer_sizes(layer_sizes);
    const double total_seconds =
        (1 - done_fraction) * last_seconds * std::pow(growth_factor, bound_gain) + seconds;
    return (1 - done_fraction) * total_seconds;
  }
  // Without a comparable iteration, there is no estimate until the layers shrink.
  if (depth < 2 || layers[depth] >= layers[depth - 1]) return std::nullopt;
  const auto size = static_cast<double>(layers[depth]);
  const double remaining_layer_count =
      std::min<double>(1 / (1 - size / static_cast<double>(layers[depth - 1])),
                       cost_bound - static_cast<int>(depth));
  return seconds * remaining_layer_count * size / sum_layer_sizes(layers);
}

}  // namespace arcsolve
