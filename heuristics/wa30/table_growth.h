// Grows one price table: optimizes it for a single state, and then in stages for an increasing
// number of the states that it is closest to pruning.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "heuristics/wa30/price_optimizer.h"

namespace arcsolve::wa30 {

inline constexpr int kIterationsPerStage = 16;
inline constexpr int kMinStages = 3;

struct GrownTable {
  PriceTable table;
  std::vector<std::uint32_t> pruned_samples;  // indices into the samples
  int stage_count = 0;
};

// `optimizer` holds the initial prices. Stages continue while each prunes `min_gain` more samples.
GrownTable grow_table(PriceOptimizer& optimizer, const Samples& samples, std::size_t seed,
                      double min_gain);

// Optimizes the prices for a random subset of `samples`, and returns them even if they prune
// nothing yet.
GrownTable optimize_for_all_samples(PriceOptimizer& optimizer, const Samples& samples);

}  // namespace arcsolve::wa30
