#include <nlohmann/json.hpp>
#include <print>

#include "app/api/compare_rules.h"
#include "app/cli/board_text.h"
#include "app/cli/common_options.h"
#include "app/cli/output.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

// Also prints the state's JSON, because the board shows neither holds nor overlapping entities.
void print_board_and_state(const Position& position) {
  std::println("\n{}: {}\n{}{}", to_string(position.rules()), to_string(position.outcome()),
               format_board(position), position.to_state_json().dump());
}

class CompareRulesCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    level_.add_to(parser);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    level_.rules = RuleSet::kOfficial;  // --rules is accepted, but both rule sets are searched
    const Position start = level_.load_start(input_);
    const Comparison comparison =
        compare_rules(start, search_.make_options(start.name()), level_.after.parse(start));
    if (json_) {
      print_json(to_json(comparison));
    } else {
      std::println("{}: {}", escape_control_characters(start.name()), comparison.reason);
      if (!comparison.actions.empty()) std::println("{}", to_words(comparison.actions));
      if (comparison.status == Agreement::kDifferent) {
        print_board_and_state(comparison.official);
        print_board_and_state(comparison.model);
      }
    }
    if (comparison.status == Agreement::kUnknown) return kUndecided;
    return comparison.status == Agreement::kSame ? kYes : kNo;
  }

 private:
  std::string input_;
  LevelOptions level_;
  bool json_ = false;
  SearchOptionGroup search_;
};

const bool kCompareRulesRegistered =
    register_command({90, "compare-rules", "Find where the learned model and the real game differ",
                      std::make_unique<CompareRulesCommand>()});

}  // namespace
}  // namespace arcsolve::cli
