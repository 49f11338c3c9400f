#include <nlohmann/json.hpp>
#include <print>

#include "app/cli/common_options.h"
#include "app/cli/initial_plan_option.h"
#include "app/cli/output.h"
#include "app/grade/game_export.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

class ExportCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_arguments(parser, "LEVEL", inputs_);
    add_path_option(parser, "--output", output_directory_, "DIR",
                    "The game's directory, such as environment_files/custom")
        ->required();
    parser.add_option("--name", name_, "What Arcade.make() calls it. Default: custom")
        ->type_name("NAME");
    initial_plans_.add_to(parser, "A known win, which the level's baseline will not exceed");
    add_json_flag(parser, json_);
    limits_.add_to(parser);
  }

  ExitStatus run() override {
    const std::string& directory = output_directory_.value();
    CustomGame game = CustomGame::load(inputs_);
    validate_export(game, name_, directory);
    add_initial_plans(game);
    game.find_baselines({.limits = limits_.make_limits()});
    const std::string game_id = export_game(game, name_, directory);
    if (json_) {
      print_json({{"game_id", game_id}, {"baselines", game.baselines}, {"doubts", game.warnings}});
    } else {
      std::println("{}: {}, with the baselines {}", escape_control_characters(directory), game_id,
                   join_items(game.baselines, ", "));
      for (const std::string& warning : game.warnings) std::println("  {}", warning);
    }
    return game.warnings.empty() ? kYes : kUndecided;
  }

 private:
  void add_initial_plans(CustomGame& game) const {
    // An exported directory is one argument for all of its levels.
    const auto arguments = game.game_id.empty() ? inputs_ : std::vector<std::string>();
    PathGuard guard;
    const auto plans = initial_plans_.read_plans(game.levels, arguments, guard);
    for (std::size_t index = 0; index < plans.size(); ++index) {
      if (!plans[index].empty()) game.add_plan(index, plans[index]);
    }
  }

  std::vector<std::string> inputs_;
  std::optional<std::string> output_directory_;
  std::string name_ = "custom";
  InitialPlanOption initial_plans_;
  bool json_ = false;
  LimitOptions limits_;
};

const bool kExportRegistered = register_command(
    {105, "export", "Write levels as a game that the ARC-AGI-3 toolkit plays and scores",
     std::make_unique<ExportCommand>()});

}  // namespace
}  // namespace arcsolve::cli
