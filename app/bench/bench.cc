#include "app/bench/bench.h"

#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/json.h"

namespace arcsolve::bench {

std::vector<Position> make_default_levels(std::uint64_t seed) {
  return {
      load_level("wa30-1"), load_level("wa30-7"), generate_level("wa30", seed, LevelSize::kMedium),
      load_level("m0r0-3"), load_level("m0r0-6"), generate_level("m0r0", seed, LevelSize::kLarge)};
}

bool Measurement::is_proved() const {
  return solution.status == SolveStatus::kOptimal || solution.status == SolveStatus::kUnwinnable;
}

double Measurement::get_states_per_second() const {
  return static_cast<double>(solution.stats.expanded) / solution.stats.seconds;
}

std::optional<double> Measurement::get_bytes_per_state() const {
  if (solution.stats.stored == 0) return std::nullopt;
  return static_cast<double>(solution.stats.peak_bytes) /
         static_cast<double>(solution.stats.stored);
}

std::optional<double> Measurement::get_fraction_of_max_rate() const {
  if (!steps) return std::nullopt;
  return get_states_per_second() / compute_max_expansion_rate(*steps, probes);
}

Measurement measure_algorithm(const Position& position, Algorithm algorithm,
                              const SearchOptions& options, const ProbeRate& probes) {
  const Limits& limits = options.limits;
  const bool is_blind_search =
      algorithm == Algorithm::kBfs && (options.heuristic == "auto" || options.heuristic == "none");
  return {.algorithm = algorithm,
          .threads = limits.threads,
          .solution = solve(position, options, algorithm),
          .steps = is_blind_search ? measure_steps(position, limits) : std::nullopt,
          .probes = probes};
}

nlohmann::ordered_json to_json(const Position& position, const Measurement& measurement) {
  const auto to_json_or_null = [](std::optional<double> value) {
    return value ? OrderedJson(*value) : OrderedJson();
  };
  OrderedJson json = {{"game", position.game()},
                      {"algorithm", to_string(measurement.algorithm)},
                      {"threads", measurement.threads}};
  json.update(to_json(position, measurement.solution));
  json.erase("actions");
  json.erase("arc_actions");
  json["seconds_to_proof"] =
      measurement.is_proved() ? OrderedJson(measurement.solution.stats.seconds) : OrderedJson();
  json["states_per_second"] = measurement.get_states_per_second();
  json["bytes_per_state"] = to_json_or_null(measurement.get_bytes_per_state());
  if (measurement.steps) {
    json["machine"] = {
        {"probes_per_second", measurement.probes.per_second},
        {"probe_table_bytes", measurement.probes.table_bytes},
        {"steps_per_second", measurement.steps->per_second},
        {"steps_per_state", measurement.steps->per_state},
        {"ceiling", compute_max_expansion_rate(*measurement.steps, measurement.probes)},
        {"share", to_json_or_null(measurement.get_fraction_of_max_rate())}};
  }
  return json;
}

}  // namespace arcsolve::bench
