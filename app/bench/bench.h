// Times each algorithm on a level, and compares blind search with the machine's limits.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "app/api/solve.h"
#include "app/bench/machine_limits.h"

namespace arcsolve::bench {

// Official levels of both games, and one of each that is generated from the seed.
std::vector<Position> make_default_levels(std::uint64_t seed);

struct Measurement {
  Algorithm algorithm = Algorithm::kAuto;
  int threads = 0;
  Solution solution;
  // For blind search, on a level that is large enough to time.
  std::optional<StepRate> steps;
  ProbeRate probes;

  [[nodiscard]] bool is_proved() const;
  [[nodiscard]] double get_states_per_second() const;  // expanded
  [[nodiscard]] std::optional<double> get_bytes_per_state() const;
  [[nodiscard]] std::optional<double> get_fraction_of_max_rate() const;
};

// `options.limits.threads` must be set, and `probes` measured with that thread count. May throw
// LimitReached on an interrupt.
Measurement measure_algorithm(const Position& position, Algorithm algorithm,
                              const SearchOptions& options, const ProbeRate& probes);

// With the fields that docs/benchmarks.md lists.
nlohmann::ordered_json to_json(const Position& position, const Measurement& measurement);

}  // namespace arcsolve::bench
