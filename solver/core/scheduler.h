// Divides an Effort among strategies. A strategy is a coroutine that suspends after each short
// step, such as one layer of a search. The scheduler measures steps in Work and never reads the
// clock, so without a time limit the same steps run in the same order on any machine.
#pragma once

#include <cstddef>
#include <functional>
#include <generator>
#include <optional>
#include <variant>
#include <vector>

#include "solver/core/effort.h"

namespace arcsolve {

// `co_yield {}` ends a step, and `co_yield delegate_to(steps)` runs another coroutine's steps.
// Destroying a suspended coroutine cancels it.
using Steps = std::generator<std::monostate>;

inline auto delegate_to(Steps&& steps) { return std::ranges::elements_of(std::move(steps)); }

struct Strategy {
  Steps steps;
  // The strategy's relative part of the work, read before each step. At 0 it is suspended.
  std::function<double()> get_weight = [] { return 1.0; };
};

// Runs `steps` until it ends, and returns true, or until it has added `max_work` to `effort`.
bool run_steps(Steps steps, Effort& effort, Work max_work = kUnlimitedWork);

// Weighted fair scheduling. It ends when every strategy has ended or has weight 0.
Steps interleave_strategies(std::vector<Strategy> strategies, Effort& effort);

// Like interleave_strategies(), but each thread runs a strategy of its own, which suits strategies
// whose steps are too small for all threads. They must be independent, and `efforts` has each one's
// child of `effort`, with is_parallel_job. It ends when fewer strategies than threads remain.
Steps run_strategies_in_parallel(std::vector<Strategy> strategies, std::vector<Effort*> efforts,
                                 Effort& effort);

// Runs `steps`. If a limit stops it, sets `stopped_by` and ends.
Steps catch_limit(Steps steps, std::optional<Limit>& stopped_by);

// Runs independent jobs that save their own progress. Each first gets a small amount of work on a
// thread of its own. Those that need more restart in turn on all threads, with growing work limits,
// so cheap jobs end first and only one large job uses memory. A job ends at the memory limit.
using JobFactory = std::function<Steps(std::size_t job, Effort& effort)>;
Steps run_jobs(std::size_t job_count, JobFactory make_job, Effort& effort);

}  // namespace arcsolve
