// The machine's throughput limits for blind search. Each successor requires one step and one table
// probe, so the two rates, measured separately, give an upper bound on the expansion rate.
#pragma once

#include <cstddef>
#include <optional>

#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::bench {

struct ProbeRate {
  std::size_t table_bytes = 0;
  double per_second = 0;
};

struct StepRate {
  double per_second = 0;  // steps that change the state, with unpacking and packing
  double per_state = 0;   // the mean number of such steps per state
};

// Prefetched reads of random cache lines. The memory limit can make the table smaller.
ProbeRate measure_probes(const Limits& limits);

// On a sample of the level's states, with no table. Empty if the level has too few to time, or the
// sample does not fit the memory limit.
std::optional<StepRate> measure_steps(const Position& position, const Limits& limits);

// In expanded states per second.
inline double compute_max_expansion_rate(const StepRate& steps, const ProbeRate& probes) {
  return 1 / (steps.per_state * (1 / steps.per_second + 1 / probes.per_second));
}

}  // namespace arcsolve::bench
