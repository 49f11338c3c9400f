// The groups of options that several commands share. add_to() binds a group to a command's parser.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "app/cli/option_types.h"
#include "games/position.h"
#include "portfolio/search_options.h"
#include "solver/core/path_guard.h"

namespace arcsolve::cli {

// --after, --actions or --initial-plan: a list of actions, or the path of a file that holds one.
class ActionsOption {
 public:
  ActionsOption() = default;
  // For one `value` of the repeatable option `name`.
  ActionsOption(std::string name, const std::string& value);

  CLI::Option* add_to(CLI::App& parser, const std::string& name, const std::string& help);

  [[nodiscard]] bool is_set() const { return value_.has_value(); }
  [[nodiscard]] const std::optional<std::string>& get_file() const { return file_; }
  // Returns the action list, or "" if the option is not set. The first call reads the file.
  [[nodiscard]] const std::string& read_text() const;
  // The file's path or the option's name, for error messages.
  [[nodiscard]] std::string get_source_name() const;
  [[nodiscard]] std::vector<Action> parse(const Position& start) const;
  void register_input(PathGuard& guard) const;

 private:
  std::string name_;
  std::optional<std::string> value_;
  std::optional<std::string> file_;
  mutable std::optional<std::string> text_;
};

void add_rules_option(CLI::App& parser, RuleSet& rules);

// --rules, --after and --budget
struct LevelOptions {
  void add_to(CLI::App& parser);

  // Loads `level`, and applies `rules` and `budget`.
  [[nodiscard]] Position load_start(const std::string& level) const;
  // As load_start(), and then plays `after`.
  [[nodiscard]] Position load_position(const std::string& level) const;
  // Returns a guard with `levels` and the file of `after` as its inputs.
  [[nodiscard]] PathGuard make_guard(const std::vector<std::string>& levels) const;

  RuleSet rules = RuleSet::kOfficial;
  ActionsOption after;
  std::optional<std::optional<int>> budget;  // the inner value is empty for "none"
};

// --threads, --time-limit and --memory-limit
struct LimitOptions {
  void add_to(CLI::App& parser);

  // Also calls catch_interrupts().
  [[nodiscard]] Limits make_limits() const;

  Limits values;
};

// The limits, --seed and --heuristic
struct SearchOptionGroup {
  void add_to(CLI::App& parser);

  // Long searches print their progress under `progress_label`.
  [[nodiscard]] SearchOptions make_options(const std::string& progress_label) const;

  LimitOptions limits;
  std::uint64_t seed = 0;
  std::string heuristic = "auto";
};

void add_seed_option(CLI::App& parser, std::uint64_t& seed, const std::string& help);

// Returns the built-in level names if `input` is a game's name or "all", and otherwise {input}.
std::vector<std::string> expand_level_names(const std::string& input);

}  // namespace arcsolve::cli
