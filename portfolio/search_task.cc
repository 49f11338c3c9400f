#include "portfolio/search_task.h"

#include <algorithm>
#include <format>
#include <utility>

#include "heuristics/make_domain.h"
#include "portfolio/portfolio.h"
#include "portfolio/prover.h"
#include "portfolio/safety_search.h"
#include "portfolio/search_paths.h"
#include "solver/core/text.h"

namespace arcsolve {

void validate_task(const Position& position, const SearchTask& task, const SearchOptions& options) {
  if (task.cost_bound && (*task.cost_bound < 0 || *task.cost_bound > kMaxBudget)) {
    throw InputError(std::format("cannot prove within {} actions: the range is 0 to {}",
                                 *task.cost_bound, kMaxBudget));
  }
  if (options.work_dir && task.algorithm == Algorithm::kAstar) {
    throw InputError(
        "astar runs only in one process's memory; for a work directory or mpirun, use auto or bfs");
  }
  if (position.outcome() == Outcome::kWon) {
    throw InputError(std::format("{}: the level is already won, by action {}",
                                 escape_control_characters(position.name()), position.used()));
  }
  if (options.certificate || options.work_dir) guard_search_paths(position, options);
  if (options.certificate) {
    validate_certificate_path(*options.certificate, position, task.safety_property);
  }
}

Steps search_task(Position position, SearchTask task, SearchOptions options, Effort& effort,
                  SearchResult& result) {
  validate_task(position, task, options);
  result = {};
  const auto search = task.safety_property ? search_violation : search_win;
  co_yield delegate_to(search(position, task, options, effort, result));
  result.stats.seconds = effort.get_elapsed_seconds();
  result.stats.peak_bytes = effort.peak_memory();
}

SearchResult run_task(const Position& position, const SearchTask& task,
                      const SearchOptions& options, Effort& effort) {
  SearchResult result;
  run_steps(search_task(position, task, options, effort, result), effort);
  return result;
}

SearchResult run_task(const Position& position, const SearchTask& task,
                      const SearchOptions& options) {
  Effort effort(options.limits);
  return run_task(position, task, options, effort);
}

Steps search_within(Position position, int cost_bound, SearchTask task, SearchOptions options,
                    Effort& effort, SearchResult& result) {
  if (cost_bound == 0) {
    result = {.is_gap_closed = true};
    co_return;
  }
  const Position start =
      position.visit([&]<class Level>(const Level& /*level*/, const auto& state) {
        return position.with_state<Level>(state, 0);
      });
  const auto budget = cost_bound <= kMaxBudget ? std::optional(cost_bound) : std::nullopt;
  co_yield delegate_to(
      search_task(start.with_budget(budget), std::move(task), std::move(options), effort, result));
  if (result.is_gap_closed && result.actions.empty()) {
    result.lower_bound = std::max(result.lower_bound, budget ? *budget + 1 : kForever);
  }
}

int compute_id_independent_bound(const Position& position, int cost_bound,
                                 const SearchOptions& options, Effort& effort) {
  if (cost_bound == 0) return 1;
  Incumbent incumbent = {.cost_bound = cost_bound};
  try {
    const std::unique_ptr<Domain> domain = make_domain(position, options.heuristic, effort);
    Prover prover(position, *domain, incumbent, effort);
    prover.begin_iteration({cost_bound, {.bounded = true, .relaxed = true}});
    while (prover.is_iteration_active()) prover.step();
  } catch (const LimitReached&) {
    return incumbent.lower_bound;  // from the completed layers
  }
  return incumbent.lower_bound;
}

}  // namespace arcsolve
