#include <format>
#include <map>
#include <nlohmann/json.hpp>
#include <print>
#include <sstream>

#include "app/bench/bench.h"
#include "app/cli/common_options.h"
#include "app/cli/interrupts.h"
#include "app/cli/output.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "solver/core/machine.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

constexpr double kDefaultSecondsPerRun = 1;

// Returns the level's name, escaped for a cell of a Markdown table.
std::string format_level_cell(const Position& level) {
  std::string cell;
  for (const char character : escape_control_characters(level.name())) {
    if (std::string_view("|\\<[*_`").find(character) != std::string_view::npos) cell += '\\';
    cell += character;
  }
  return cell;
}

std::string format_length_bounds(const Solution& solution) {
  switch (solution.status) {
    case SolveStatus::kOptimal:
      return std::to_string(solution.actions.size());
    case SolveStatus::kBounded:
      return std::format("{} to {}", solution.lower_bound, solution.actions.size());
    case SolveStatus::kUnknown:
      return std::format("{} or more", solution.lower_bound);
    default:
      return "no win";
  }
}

class BenchTables {
 public:
  void print_row(const Position& level, const bench::Measurement& measurement) {
    constexpr std::string_view kRowFormat =
        "| {:<14} | {:<9} | {:>7} | {:>11} | {:>8} | {:>11} | {:>10} | {:>11} |\n";
    if (row_count_++ == 0) {
      std::print(kRowFormat, "level", "algorithm", "threads", "shortest", "proof, s", "stored",
                 "M states/s", "bytes/state");
      std::print(kRowFormat, "---", "---", "--:", "--:", "--:", "--:", "--:", "--:");
    }
    const SearchStats& stats = measurement.solution.stats;
    const std::optional<double> bytes_per_state = measurement.get_bytes_per_state();
    std::print(kRowFormat, format_level_cell(level), to_string(measurement.algorithm),
               measurement.threads, format_length_bounds(measurement.solution),
               measurement.is_proved() ? std::format("{:.3f}", stats.seconds) : "-", stats.stored,
               std::format("{:.2f}", measurement.get_states_per_second() / 1e6),
               bytes_per_state ? std::format("{:.1f}", *bytes_per_state) : "-");
    flush_output();
    if (measurement.steps) add_limit_row(level, measurement);
  }

  void print_limit_table() const {
    if (limit_rows_.empty()) return;
    std::println();
    std::print(kLimitRowFormat, "level", "threads", "M probes/s", "M steps/s",
               "ceiling, M states/s", "bfs, M states/s", "share");
    std::print(kLimitRowFormat, "---", "--:", "--:", "--:", "--:", "--:", "--:");
    std::print("{}", limit_rows_);
  }

 private:
  static constexpr std::string_view kLimitRowFormat =
      "| {:<14} | {:>7} | {:>10} | {:>9} | {:>19} | {:>15} | {:>5} |\n";

  void add_limit_row(const Position& level, const bench::Measurement& measurement) {
    const auto format_millions = [](double rate) { return std::format("{:.1f}", rate / 1e6); };
    limit_rows_ += std::format(
        kLimitRowFormat, format_level_cell(level), measurement.threads,
        format_millions(measurement.probes.per_second),
        format_millions(measurement.steps->per_second),
        format_millions(compute_max_expansion_rate(*measurement.steps, measurement.probes)),
        format_millions(measurement.get_states_per_second()),
        std::format("{:.0f}%", 100 * *measurement.get_fraction_of_max_rate()));
  }

  int row_count_ = 0;
  std::string limit_rows_;
};

class BenchCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_text_option(parser, "--levels", level_list_, "LEVEL,...",
                    "Default: four official levels and two generated ones");
    add_seed_option(parser, seed_, "Picks the generated levels. Default: 0");
    add_parsed_option(
        parser, "--algorithm", algorithms_,
        [](const std::string& name) { return std::vector{parse_algorithm(name)}; }, "NAME",
        "Only this one of bfs, astar, beam and auto");
    add_parsed_option(parser, "--heuristic", heuristic_, to_lower_case, "NAME",
                      "The bound, which all the levels must have. Default: auto");
    limits_.add_to(parser);
    parser.get_option("--threads")
        ->description("Compare 1 thread with this many. Default: every core");
    parser.get_option("--time-limit")->description("Default: 1 for each run. 0 lifts the limit");
    parser.get_option("--memory-limit")->description("For each run, such as 512M");
    add_rules_option(parser, rules_);
    parser.add_flag("--json", json_, "Print one line of JSON for each run");
  }

  ExitStatus run() override {
    const std::vector<Position> levels = load_levels();
    ExitStatus status = kYes;
    try {
      measure_levels(levels);
    } catch (const LimitReached& error) {
      report_error(std::format("the benchmark was stopped by the {}", error.what()));
      status = kUndecided;
    }
    tables_.print_limit_table();
    return status;
  }

 private:
  [[nodiscard]] std::vector<Position> load_levels() const {
    std::vector<Position> levels;
    if (level_list_) {
      std::istringstream list(*level_list_);
      for (std::string name; std::getline(list >> std::ws, name, ',');) {
        levels.push_back(load_level(name));
      }
      if (levels.empty()) throw InputError("--levels: the list is empty");
    } else {
      levels = bench::make_default_levels(seed_);
    }
    for (Position& level : levels) level = level.with_rules(rules_);
    return levels;
  }

  void measure_levels(const std::vector<Position>& levels) {
    Limits limits = limits_.make_limits();
    std::map<int, bench::ProbeRate> probes_by_threads = {
        {1, {}}, {limits.threads > 0 ? limits.threads : count_usable_cores(), {}}};
    for (auto& [threads, probes] : probes_by_threads) {
      limits.threads = threads;
      probes = bench::measure_probes(limits);
    }
    for (const Position& level : levels) {
      for (const Algorithm algorithm : algorithms_) {
        for (const auto& [threads, probes] : probes_by_threads) {
          limits.threads = threads;
          const bench::Measurement result = bench::measure_algorithm(
              level, algorithm, {.limits = limits, .heuristic = heuristic_}, probes);
          if (was_interrupted()) throw LimitReached(Limit::kInterrupt);
          json_ ? print_json(to_json(level, result)) : tables_.print_row(level, result);
        }
      }
    }
  }

  std::optional<std::string> level_list_;
  std::uint64_t seed_ = 0;
  std::vector<Algorithm> algorithms_ = {Algorithm::kBfs, Algorithm::kAstar, Algorithm::kBeam,
                                        Algorithm::kAuto};
  std::string heuristic_ = "auto";
  LimitOptions limits_ = {{.seconds = kDefaultSecondsPerRun}};
  RuleSet rules_ = RuleSet::kOfficial;
  bool json_ = false;
  BenchTables tables_;
};

const bool kBenchRegistered =
    register_command({120, "bench", "Time each algorithm, and measure what this machine allows",
                      std::make_unique<BenchCommand>()});

}  // namespace
}  // namespace arcsolve::cli
