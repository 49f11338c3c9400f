#include <nlohmann/json.hpp>
#include <print>

#include "app/api/check.h"
#include "app/cli/board_text.h"
#include "app/cli/common_options.h"
#include "app/cli/constraint_options.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "app/page/pages.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

void print_counterexample(const Counterexample& counterexample) {
  const auto& [obligation, before, action] = counterexample;
  std::print("This state breaks the obligation \"{}\":\n{}", obligation, format_board(before));
  if (!action) return;
  const Position after = before.with_budget(std::nullopt).after({&*action, 1});
  std::print("{} {}:\n{}", to_word(*action), after.outcome() == Outcome::kWon ? "wins" : "leads to",
             format_board(after));
}

class CheckCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    add_input_argument(parser, "LEVEL", input_);
    add_path_option(parser, "--certificate", certificate_, "FILE", "From solve or prove");
    add_text_option(parser, "--invariant", invariant_, "EXPR",
                    "Such as \"any(d in doughnuts: d.col < 3)\"");
    html_.add_to(parser);
    level_.add_to(parser);
    constraints_.add_to(parser);
    add_json_flag(parser, json_);
    limits_.add_to(parser);
  }

  ExitStatus run() override {
    if (certificate_.has_value() == invariant_.has_value()) {
      throw InputError("check needs either --certificate or --invariant");
    }
    const Position position = constraints_.apply_to(level_.load_position(input_));
    const Limits limits = limits_.make_limits();
    PathGuard guard = level_.make_guard({input_, certificate_.value_or("")});
    html_.resolve_paths({&input_, 1}, guard);
    const Verdict verdict = certificate_ ? check_certificate(position, *certificate_, limits)
                                         : check_invariant(position, *invariant_, limits);
    if (json_) {
      print_json(to_json(position, verdict));
    } else {
      std::println("{}: {}\nClaim: {}\nReason: {}", escape_control_characters(position.name()),
                   append_constraints(to_string(verdict.status), position), verdict.claim,
                   verdict.reason);
      if (verdict.counterexample) print_counterexample(*verdict.counterexample);
    }
    html_.write_output([&] { return render_verdict_page(position, verdict); });
    return verdict.status == Validity::kValid     ? kYes
           : verdict.status == Validity::kInvalid ? kNo
                                                  : kUndecided;
  }

 private:
  std::string input_;
  std::optional<std::string> certificate_;
  std::optional<std::string> invariant_;
  OutputOption html_ = make_html_option();
  LevelOptions level_;
  ConstraintOptionGroup constraints_;
  bool json_ = false;
  LimitOptions limits_;
};

const bool kCheckRegistered = register_command(
    {70, "check", "Verify a certificate, or an invariant that makes a level unwinnable",
     std::make_unique<CheckCommand>()});

}  // namespace
}  // namespace arcsolve::cli
