#include "app/grade/step_costs.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "app/grade/level_grader.h"

namespace arcsolve {
namespace {

// The remaining time is reserved for stopping the searches and writing the report.
constexpr double kGradingSearchFraction = 0.96;
constexpr double kGradeProgressIntervalSeconds = 1;

GradeProgress compute_grade_progress(const Report& report, double seconds) {
  GradeProgress progress = {.seconds = seconds};
  for (const GradedLevel& level : report.levels) {
    progress.steps += static_cast<int>(level.steps.size());
    for (const GradedStep& step : level.steps)
      progress.settled += !step.cost || step.cost->is_exact();
  }
  return progress;
}

// Small iterations use few threads, so each level gets one while there are enough levels.
Steps grade_levels(std::deque<LevelGrader>& graders, const SearchOptions& options, Effort& effort) {
  const auto unresolved_count =
      std::ranges::count_if(graders, std::not_fn(&LevelGrader::is_resolved));
  if (effort.get_thread_count() > 1 && unresolved_count >= 2 * effort.get_thread_count()) {
    std::deque<Effort> children;
    std::vector<Effort*> efforts;
    std::vector<Strategy> strategies;
    for (LevelGrader& grader : graders) {
      efforts.push_back(&children.emplace_back(effort, ChildLimits{.is_parallel_job = true}));
      strategies.push_back(grader.make_strategy(options, children.back()));
    }
    co_yield delegate_to(run_strategies_in_parallel(std::move(strategies), efforts, effort));
  }
  std::vector<Strategy> strategies;
  strategies.reserve(graders.size());
  for (LevelGrader& grader : graders) strategies.push_back(grader.make_strategy(options, effort));
  co_yield delegate_to(interleave_strategies(std::move(strategies), effort));
}

}  // namespace

void add_step_costs(Report& report, OraclePool& oracles, const SearchOptions& options,
                    Effort& parent, const GradeListener& listener) {
  std::vector<TableAttachment> table_attachments;
  oracles.attach_tables(parent, table_attachments);
  Effort effort(parent, {.time_fraction = kGradingSearchFraction});
  std::deque<LevelGrader> graders;
  for (GradedLevel& level : report.levels) {
    Oracle& oracle = oracles.get_oracle(level.start);
    if (options.work_dir) oracle.use_directory(*options.work_dir);
    graders.emplace_back(level, oracle);
  }
  const auto report_progress = [&] {
    if (listener) listener(compute_grade_progress(report, effort.get_elapsed_seconds()));
  };
  std::optional<Limit> stopped_by;
  Deadline next_report(kGradeProgressIntervalSeconds);
  for ([[maybe_unused]] const auto step :
       catch_limit(grade_levels(graders, options, effort), stopped_by)) {
    oracles.attach_tables(parent, table_attachments);  // the step may have built one
    if (!next_report.has_passed()) continue;
    report_progress();
    next_report = Deadline(kGradeProgressIntervalSeconds);
  }
  for (LevelGrader& grader : graders) grader.update_bounds();
  for (const GradedLevel& level : report.levels) oracles.get_oracle(level.start).save_changes();
  report_progress();
  report.searched = true;
}

}  // namespace arcsolve
