#include "heuristics/wa30/table_growth.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace arcsolve::wa30 {
namespace {

constexpr int kMaxGrowthStages = 32;

// A stage's window is the samples of lowest slack: this many times the count pruned so far, and
// more than in the previous stage.
constexpr double kWindowPerPrunedSample = 5;
constexpr double kMinWindowGrowth = 1.45;
constexpr double kInitialWindowFraction = 0.002;
constexpr double kMinSampleWindow = 8;
// The window's slack threshold is estimated from this many of its samples.
constexpr double kRankedInWindow = 32;
// Iterations cost more with more samples, and gain nothing from more than this.
constexpr std::size_t kMaxOptimizedSamples = 512;

constexpr OptimizerOptions kGrowthStageOptions = {.iteration_count = kIterationsPerStage,
                                                  .quantile = 0.85F,
                                                  .kernel_width = 0.58F,
                                                  .min_flow = 7e-4F,
                                                  .temperature = 0.42F};
constexpr int kAllSamplesStageCount = 6;

std::vector<std::uint32_t> find_negative_indices(const std::vector<float>& slacks) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t index = 0; index < slacks.size(); ++index) {
    if (slacks[index] < 0) indices.push_back(index);
  }
  return indices;
}

}  // namespace

GrownTable optimize_for_all_samples(PriceOptimizer& optimizer, const Samples& samples) {
  Samples subset = samples.make_empty();
  while (subset.size() < std::min(samples.size(), kMaxOptimizedSamples))
    subset.add(samples[subset.size()]);
  optimizer.optimize(subset, {.iteration_count = kAllSamplesStageCount * kIterationsPerStage});
  std::vector<float> slacks;
  optimizer.compute_slacks(samples, slacks);
  return {optimizer.make_table(), find_negative_indices(slacks), kAllSamplesStageCount};
}

GrownTable grow_table(PriceOptimizer& optimizer, const Samples& samples, std::size_t seed,
                      double min_gain) {
  const auto sample_count = static_cast<double>(samples.size());
  Samples nearest = samples.make_empty();
  nearest.add(samples[seed]);
  GrownTable grown;
  std::vector<float> slacks;
  for (double window_size = std::max(kInitialWindowFraction * sample_count, kMinSampleWindow);;
       window_size *= kMinWindowGrowth) {
    optimizer.optimize(nearest, kGrowthStageOptions);
    optimizer.compute_slacks(samples, slacks);
    std::vector<std::uint32_t> pruned = find_negative_indices(slacks);
    const auto pruned_count = static_cast<double>(pruned.size());
    const double gain = pruned_count - static_cast<double>(grown.pruned_samples.size());
    if (gain > 0) {
      grown.pruned_samples = std::move(pruned);
      grown.table = optimizer.make_table();
    }
    const bool has_enough_gain = gain > std::min(min_gain, pruned_count / 4);
    if (++grown.stage_count == kMaxGrowthStages ||
        (grown.stage_count >= kMinStages && !has_enough_gain))
      return grown;

    window_size = std::clamp(kWindowPerPrunedSample * pruned_count,
                             std::min(window_size, sample_count), sample_count);
    // Samples come in random order, so a prefix is unbiased.
    const double ranked_fraction = std::min(kRankedInWindow / window_size, 1.);
    std::vector<float> ranked(slacks.begin(),
                              slacks.begin() + std::lround(ranked_fraction * sample_count));
    const auto threshold = ranked.begin() + std::lround(ranked_fraction * window_size) - 1;
    std::ranges::nth_element(ranked, threshold);
    nearest = samples.make_empty();
    for (std::size_t index = 0; index < samples.size() && nearest.size() < kMaxOptimizedSamples;
         ++index) {
      if (slacks[index] <= *threshold) nearest.add(samples[index]);
    }
  }
}

}  // namespace arcsolve::wa30
