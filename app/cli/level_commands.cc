// levels, show and generate

#include <format>
#include <nlohmann/json.hpp>
#include <print>

#include "app/api/generate.h"
#include "app/cli/board_text.h"
#include "app/cli/common_options.h"
#include "app/cli/output.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

nlohmann::ordered_json make_level_summary(const Position& position) {
  return {{"level", position.name()},
          {"game", position.game()},
          {"rules", to_string(position.rules())},
          {"rows", position.level().rows},
          {"cols", position.level().cols},
          {"budget", position.budget() ? nlohmann::ordered_json(*position.budget()) : nullptr}};
}

void print_heading(const Position& position) {
  std::print("{}: {}x{}, {}", escape_control_characters(position.name()), position.level().rows,
             position.level().cols,
             position.budget() ? std::format("budget {}", *position.budget()) : "no budget");
  if (position.used() > 0) {
    std::print(", {} after {}", to_string(position.outcome()),
               format_count(position.used(), "action"));
  }
  std::println();
}

void print_level_json(const Position& position) {
  nlohmann::ordered_json json = make_level_summary(position);
  json.update({{"used", position.used()},
               {"outcome", to_string(position.outcome())},
               {"map", position.level().map},
               {"state", position.to_state_json()},
               {"toml", position.to_level_toml()}});
  print_json(json);
}

class LevelsCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override { add_json_flag(parser, json_); }

  ExitStatus run() override {
    for (const std::string& name : get_official_level_names()) {
      json_ ? print_json(make_level_summary(load_level(name))) : print_heading(load_level(name));
    }
    return kYes;
  }

 private:
  bool json_ = false;
};

class ShowCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    parser.add_flag("--toml", toml_, "Print it as a level file");
    level_.add_to(parser);
    add_json_flag(parser, json_);
  }

  ExitStatus run() override {
    const Position position = level_.load_position(input_);
    if (toml_ && position.used() > 0) {
      throw InputError(
          "--toml cannot be combined with --after: a level file stores only the initial state");
    }
    const std::string toml = toml_ ? position.to_exact_level_toml() : "";
    if (json_) {
      print_level_json(position);
    } else if (toml_) {
      std::print("{}", toml);
    } else {
      print_heading(position);
      std::print("{}", format_board(position));
    }
    return kYes;
  }

 private:
  std::string input_;
  bool toml_ = false;
  LevelOptions level_;
  bool json_ = false;
};

class GenerateCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    parser.add_option("GAME", game_)->required()->type_name("");
    add_seed_option(parser, options_.seed, "The same seed gives the same level. Default: 0");
    add_parsed_option(parser, "--size", options_.size, parse_level_size, "NAME",
                      "tiny, small (the default), medium or large");
    add_parsed_option(parser, "--shortest", options_.shortest, parse_length_range, "A..B",
                      "A level like the official ones, whose shortest win takes A to B actions");
    add_json_flag(parser, json_);
    limits_.add_to(parser);
  }

  ExitStatus run() override {
    options_.limits = limits_.make_limits();
    try {
      const Position level = generate(game_, options_);
      json_ ? print_level_json(level) : std::print("{}", level.to_level_toml());
      return kYes;
    } catch (const LimitReached& error) {
      report_error(std::format("no level yet: stopped by the {}", error.what()));
      return kUndecided;
    }
  }

 private:
  std::string game_;
  GenerateOptions options_;
  bool json_ = false;
  LimitOptions limits_;
};

const bool kLevelsRegistered =
    register_command({10, "levels", "List the built-in levels", std::make_unique<LevelsCommand>()});
const bool kShowRegistered =
    register_command({20, "show", "Draw a level", std::make_unique<ShowCommand>()});
const bool kGenerateRegistered = register_command(
    {30, "generate", "Print a random level of wa30 or m0r0", std::make_unique<GenerateCommand>()});

}  // namespace
}  // namespace arcsolve::cli
