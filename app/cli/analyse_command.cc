#include <nlohmann/json.hpp>
#include <print>

#include "app/api/analyse.h"
#include "app/cli/common_options.h"
#include "app/cli/constraint_options.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "app/page/analysis_pages.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

void print_analysis(const Position& position, const Analysis& analysis) {
  const Solution& shortest = analysis.shortest;
  const DeadEnds& dead_ends = analysis.dead_ends;
  std::println("{} ({} rules)",
               append_constraints(escape_control_characters(position.name()), position),
               to_string(position.rules()));
  if (shortest.status == SolveStatus::kUnwinnable) {
    std::println("{}: none\n  Reason: {}", append_constraints("Shortest win", position),
                 shortest.reason);
  } else if (!shortest.actions.empty()) {
    std::println(
        "{}: {}\n  {}",
        append_constraints(
            shortest.status == SolveStatus::kOptimal ? "Shortest win" : "Best win found", position),
        format_count(std::ssize(shortest.actions), "action"), to_words(shortest.actions));
    if (!analysis.shortest_wins.empty()) {
      std::println("Number of shortest wins: {}", analysis.shortest_wins);
    }
  }
  if (dead_ends.can_get_stuck == false) {
    std::println("Can get stuck for good: no");
  } else if (dead_ends.can_get_stuck && dead_ends.actions.empty()) {
    std::println("Can get stuck for good: yes, from the start");
  } else if (dead_ends.can_get_stuck) {
    std::println("Can get stuck for good: yes, in {}{}\n  {}\n  Then {}",
                 format_count(std::ssize(dead_ends.actions), "action"),
                 dead_ends.is_shortest ? " and no fewer" : "", to_words(dead_ends.actions),
                 dead_ends.reason);
  }
  for (const std::string& question : analysis.unanswered) {
    std::println("Too large, within the limits, to tell {}", question);
  }
}

class AnalyseCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    html_.add_to(parser);
    level_.add_to(parser);
    constraints_.add_to(parser);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    const Position position = constraints_.apply_to(level_.load_position(input_));
    const SearchOptions options = search_.make_options(input_);
    PathGuard guard = level_.make_guard({input_});
    html_.resolve_paths({&input_, 1}, guard);
    const Analysis analysis = analyse(position, options);
    if (json_) {
      print_json(to_json(position, analysis));
    } else {
      print_analysis(position, analysis);
    }
    html_.write_output([&] { return render_analysis_page(position, analysis); });
    return analysis.unanswered.empty() ? kYes : kUndecided;
  }

 private:
  std::string input_;
  OutputOption html_ = make_html_option();
  LevelOptions level_;
  ConstraintOptionGroup constraints_;
  bool json_ = false;
  SearchOptionGroup search_;
};

const bool kAnalyseRegistered = register_command(
    {65, "analyse", "Count the shortest wins, and find the shortest way to get stuck",
     std::make_unique<AnalyseCommand>()});

}  // namespace
}  // namespace arcsolve::cli
