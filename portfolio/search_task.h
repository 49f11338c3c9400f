// The engine's entry point: every query is one or more tasks, and gets a SearchResult for each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "games/position.h"
#include "portfolio/solution.h"
#include "solver/core/scheduler.h"

namespace arcsolve {

struct SearchTask {
  // The goal is a state in which this expression is false, or by default a win. Only `cost_bound`
  // applies to it. If it is false in the initial state, the result's lower bound is 0.
  std::optional<std::string> safety_property;
  Algorithm algorithm = Algorithm::kAuto;
  std::optional<int> cost_bound;  // plans longer than this or the budget are ignored
  // Whether to stop at the first plan. If there is none and cost_bound is unset, the search then
  // tries to prove the position unsolvable on any budget.
  bool any_plan = false;
  std::vector<Action> initial_plan;  // must win, unless it is empty
  int initial_lower_bound = 1;       // only for a search without a certificate or a work directory
  // Above this key count, an iteration's layers move out of the hash table. The default depends on
  // the search.
  std::optional<std::uint64_t> max_table_keys;
};

// Throws InputError if `position` is already won, or `task` or `options` is invalid.
void validate_task(const Position& position, const SearchTask& task, const SearchOptions& options);

// Runs under `effort` instead of options.limits, and sets `result` when it ends, also at a limit.
// Throws InputError as validate_task() does.
Steps search_task(Position position, SearchTask task, SearchOptions options, Effort& effort,
                  SearchResult& result);

// Runs search_task() to its end, under `effort` or else under options.limits.
SearchResult run_task(const Position& position, const SearchTask& task,
                      const SearchOptions& options, Effort& effort);
SearchResult run_task(const Position& position, const SearchTask& task,
                      const SearchOptions& options);

// Like search_task(), but with `cost_bound` remaining actions instead of the position's budget.
// `cost_bound` may be 0 or kForever. If no plan is within it, the lower bound exceeds it.
Steps search_within(Position position, int cost_bound, SearchTask task, SearchOptions options,
                    Effort& effort, SearchResult& result);

// Returns a wa30 lower bound that holds for every assignment of doughnut ids.
int compute_id_independent_bound(const Position& position, int cost_bound,
                                 const SearchOptions& options, Effort& effort);

}  // namespace arcsolve
