#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <print>
#include <ranges>

#include "app/api/solve.h"
#include "app/cli/certificate_option.h"
#include "app/cli/common_options.h"
#include "app/cli/constraint_options.h"
#include "app/cli/initial_plan_option.h"
#include "app/cli/interrupts.h"
#include "app/cli/mpi_job.h"
#include "app/cli/output.h"
#include "app/cli/output_options.h"
#include "app/cli/work_option.h"
#include "app/frames/frames.h"
#include "app/page/gif.h"
#include "app/page/pages.h"
#include "checker/constraints.h"
#include "games/action_list.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

std::string format_solution_summary(const Solution& solution) {
  std::string length = format_count(std::ssize(solution.actions), "action");
  switch (solution.status) {
    case SolveStatus::kOptimal:
      return length;
    case SolveStatus::kBounded:
      return std::format("{}; none takes fewer than {}; {}", length, solution.lower_bound,
                         solution.reason);
    case SolveStatus::kUnknown:
      return std::format("no plan found; none takes fewer than {}; {}",
                         format_count(solution.lower_bound, "action"), solution.reason);
    default:
      return solution.reason;
  }
}

void print_solution(const Position& position, const Solution& solution,
                    const std::vector<std::string>& notes) {
  std::println("{}: {}, {} ({} rules, {:.2f} s, {})", escape_control_characters(position.name()),
               append_constraints(to_string(solution.status), position),
               format_solution_summary(solution), to_string(position.rules()),
               solution.stats.seconds,
               format_count(static_cast<long long>(solution.stats.stored), "state"));
  if (!solution.actions.empty()) std::println("{}", to_words(solution.actions));
  for (const std::string& note : notes) std::println("Note: {}", note);
  flush_output();
}

struct SolveInput {
  Position position;  // for a frame, the assumed one
  std::optional<FrameReading> frame;
  std::vector<Action> initial_plan;
};

class SolveCommand final : public Command {
 public:
  void add_options(CLI::App& parser) override {
    parser_ = &parser;
    add_input_arguments(parser, "LEVEL", arguments_);
    add_parsed_option(parser, "--algorithm", algorithm_, parse_algorithm, "NAME",
                      "auto (the default), bfs, astar or beam");
    initial_plans_.add_to(parser, "A known win, which the search tries to shorten");
    certificate_.add_to(parser);
    work_directory_.add_to(parser);
    html_.add_to(parser);
    gif_.add_to(parser);
    level_.add_to(parser);
    constraints_.add_to(parser);
    add_json_flag(parser, json_);
    search_.add_to(parser);
  }

  ExitStatus run() override {
    for (const std::string& argument : arguments_) {
      reject_unquoted_action(argument);
      inputs_.append_range(expand_level_names(argument));
    }
    return run_job({*parser_, inputs_, level_.after.read_text(), work_directory_.is_set()},
                   search_.limits.values,
                   [&](Communicator* communicator) { return solve_inputs(communicator); });
  }

 private:
  // Otherwise `solve LEVEL --after up up` would solve the wrong position before it failed.
  void reject_unquoted_action(const std::string& argument) const {
    std::error_code error;
    if (level_.after.is_set() && is_action_list(argument) &&
        !std::filesystem::exists(argument, error)) {
      throw InputError(
          std::format("{} is an action, not a level; put quotes around a list of actions",
                      quote_truncated(argument)));
    }
  }

  ExitStatus solve_inputs(Communicator* communicator) {
    PathGuard guard = level_.make_guard(inputs_);
    // Constraints and plans are validated against all inputs before any search starts.
    const std::vector<SolveInput> loaded_inputs = constraints_.is_set() || initial_plans_.is_set()
                                                      ? load_all_inputs(guard)
                                                      : std::vector<SolveInput>();
    work_directory_.resolve_paths(inputs_, communicator, guard);
    certificate_.resolve_paths(inputs_, guard);
    html_.resolve_paths(inputs_, guard);
    gif_.resolve_paths(inputs_, guard);
    ExitStatus status = kYes;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      if (was_interrupted()) return combine_statuses(status, kUndecided);
      try {
        const SolveInput input =
            loaded_inputs.empty() ? load_input(inputs_[index]) : loaded_inputs[index];
        status = combine_statuses(status, solve_input(index, input));
      } catch (const InputError& error) {
        report_error(error.what());
        status = combine_statuses(status, get_failure_status());
      }
    }
    return status;
  }

  ExitStatus solve_input(std::size_t index, const SolveInput& input) {
    SearchOptions options = search_.make_options(inputs_[index]);
    options.certificate = certificate_.get_path(index);
    work_directory_.configure_search(index, options);
    if (input.frame) {
      const FrameSolution frame_solution =
          solve_frame(*input.frame, options, algorithm_, input.initial_plan);
      return report_solution(index, options, frame_solution.get_position(), frame_solution.solution,
                             to_json(frame_solution), frame_solution.reading.format_notes());
    }
    const Position& position = input.position;
    options.certificate = certificate_.choose_path(position, index);
    const Solution solution = run_despite_write_error(
        [&] { return solve(position, options, algorithm_, input.initial_plan); });
    return report_solution(index, options, position, solution, to_json(position, solution), {});
  }

  [[nodiscard]] SolveInput load_input(const std::string& input) const {
    const Limits limits = search_.limits.make_limits();  // also lets Ctrl-C end a wait on a pipe
    if (!is_frame_file(input)) return {level_.load_position(input)};
    FrameReading reading = read_frame_file(input, level_.rules, limits);
    if (level_.budget) reading.set_budget(*level_.budget);
    reading.play(level_.after.read_text());
    return {reading.get_assumed_position(), std::move(reading)};
  }

  // Loads each input, and applies its constraints and its initial plan.
  [[nodiscard]] std::vector<SolveInput> load_all_inputs(PathGuard& guard) const {
    std::vector<SolveInput> inputs;
    inputs.reserve(inputs_.size());
    for (const std::string& input : inputs_) inputs.push_back(load_input(input));
    const auto get_positions = [&] {
      return std::ranges::to<std::vector>(inputs | std::views::transform(&SolveInput::position));
    };
    const std::vector<ConstraintOptions> constraints = constraints_.select_options(get_positions());
    for (const auto [input, options] : std::views::zip(inputs, constraints)) {
      try {
        input.position = constrain(input.position, options);
        if (input.frame) input.frame->set_constraints(options);
      } catch (const InputError& error) {
        if (inputs.size() == 1) throw;
        throw InputError(
            std::format("{}: {}", escape_control_characters(input.position.name()), error.what()));
      }
    }
    const auto plans = initial_plans_.read_plans(get_positions(), inputs_, guard);
    for (const auto [input, plan] : std::views::zip(inputs, plans)) input.initial_plan = plan;
    return inputs;
  }

  ExitStatus report_solution(std::size_t index, const SearchOptions& options,
                             const Position& position, const Solution& solution,
                             const nlohmann::ordered_json& json,
                             const std::vector<std::string>& notes) {
    json_ ? print_json(json) : print_solution(position, solution, notes);
    html_.write_output([&] { return render_solution_page(position, solution, notes); }, index);
    gif_.write_output([&] { return encode_animation_gif(position, solution.actions); }, index);
    if (!certificate_.report_outcome(options, solution, solution.lower_bound, index))
      return kUndecided;
    return solution.status == SolveStatus::kOptimal      ? kYes
           : solution.status == SolveStatus::kUnwinnable ? kNo
                                                         : kUndecided;
  }

  const CLI::App* parser_ = nullptr;
  std::vector<std::string> arguments_;
  std::vector<std::string> inputs_;  // arguments_, with each game's name expanded to its levels
  Algorithm algorithm_ = Algorithm::kAuto;
  InitialPlanOption initial_plans_;
  CertificateOption certificate_;
  WorkDirectoryOption work_directory_;
  OutputOption html_ = make_html_option();
  OutputOption gif_ = make_gif_option();
  LevelOptions level_;
  ConstraintOptionGroup constraints_;
  bool json_ = false;
  SearchOptionGroup search_;
};

const bool kSolveRegistered = register_command(
    {40, "solve", "Find a shortest win. Also takes wa30, m0r0, all, and a frame in a .json file",
     std::make_unique<SolveCommand>()});

}  // namespace
}  // namespace arcsolve::cli
