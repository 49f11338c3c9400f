#include "app/cli/common_options.h"

#include <filesystem>
#include <functional>
#include <limits>
#include <utility>

#include "app/cli/interrupts.h"
#include "app/cli/progress_printer.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

constexpr std::size_t kMaxActionFileBytes = std::size_t{8} << 20;
constexpr int kMaxThreadCount = 1024;

// A value that parses as actions is never a path, even if such a file exists.
bool is_action_file(const std::string& value) {
  const bool path_like =
      value.find_first_of("./") < value.size() && value.find_first_of(" ,\n") > value.size();
  std::error_code error;
  return value == "-" ||
         ((path_like || std::filesystem::exists(value, error)) && !is_action_list(value));
}

std::optional<int> parse_budget(const std::string& text) {
  if (to_lower_case(text) == "none") return std::nullopt;
  return parse_integer("--budget", text, 1, kMaxBudget);
}

}  // namespace

ActionsOption::ActionsOption(std::string name, const std::string& value)
    : name_(std::move(name)), value_(value) {
  if (is_action_file(value)) file_ = resolve_input_path(value);
}

CLI::Option* ActionsOption::add_to(CLI::App& parser, const std::string& name,
                                   const std::string& help) {
  name_ = name;
  return add_text_option(parser, name, value_, "ACTIONS", help)
      ->each([this](const std::string& value) {
        if (is_action_file(value)) file_ = resolve_input_path(value);
      });
}

const std::string& ActionsOption::read_text() const {
  if (!text_) text_ = file_ ? read_file(*file_, kMaxActionFileBytes) : value_.value_or("");
  return *text_;
}

std::string ActionsOption::get_source_name() const {
  return escape_control_characters(file_.value_or(name_));
}

std::vector<Action> ActionsOption::parse(const Position& start) const {
  return parse_actions(start, read_text(), get_source_name());
}

void ActionsOption::register_input(PathGuard& guard) const {
  if (file_) guard.add_input(*file_);
}

void add_rules_option(CLI::App& parser, RuleSet& rules) {
  add_parsed_option(parser, "--rules", rules, std::bind_back(parse_rules, "--rules"), "NAME",
                    "official (the default) or model");
}

void LevelOptions::add_to(CLI::App& parser) {
  add_rules_option(parser, rules);
  after.add_to(parser, "--after", "Start from the state after these actions");
  add_parsed_option(parser, "--budget", budget, parse_budget, "N|none",
                    "Replace the level's step limit");
}

Position LevelOptions::load_start(const std::string& level) const {
  const Position start = load_level(level).with_rules(rules);
  return budget ? start.with_budget(*budget) : start;
}

Position LevelOptions::load_position(const std::string& level) const {
  const Position start = load_start(level);
  return start.after(after.parse(start));
}

PathGuard LevelOptions::make_guard(const std::vector<std::string>& levels) const {
  PathGuard guard;
  for (const std::string& level : levels) guard.add_input(level);
  after.register_input(guard);
  return guard;
}

void LimitOptions::add_to(CLI::App& parser) {
  add_integer_option(parser, "--threads", values.threads, 0, kMaxThreadCount,
                     "Default: every core");
  add_parsed_option(parser, "--time-limit", values.seconds,
                    std::bind_front(parse_seconds, "--time-limit"), "SECONDS",
                    "Default: 60 for each input. 0 lifts the limit");
  add_parsed_option(parser, "--memory-limit", values.memory,
                    std::bind_front(parse_memory_size, "--memory-limit"), "SIZE",
                    "Such as 512M. Default: two thirds of what is free");
}

Limits LimitOptions::make_limits() const {
  catch_interrupts();
  Limits limits = values;
  limits.interrupted = was_interrupted;
  return limits;
}

void SearchOptionGroup::add_to(CLI::App& parser) {
  limits.add_to(parser);
  add_seed_option(parser, seed, "Varies the search for plans");
  add_parsed_option(parser, "--heuristic", heuristic, to_lower_case, "NAME",
                    "The bound that prunes the search. Default: auto");
}

SearchOptions SearchOptionGroup::make_options(const std::string& progress_label) const {
  return {.limits = limits.make_limits(),
          .seed = seed,
          .heuristic = heuristic,
          .on_progress = ProgressPrinter(progress_label)};
}

void add_seed_option(CLI::App& parser, std::uint64_t& seed, const std::string& help) {
  add_integer_option(parser, "--seed", seed, 0, std::numeric_limits<std::int64_t>::max(), help);
}

std::vector<std::string> expand_level_names(const std::string& input) {
  const std::string name = to_lower_case(input);
  const std::vector<std::string> group = get_official_level_names(name == "all" ? "" : name + '-');
  return group.empty() ? std::vector{input} : group;
}

}  // namespace arcsolve::cli
