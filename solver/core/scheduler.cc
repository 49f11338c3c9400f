#include "solver/core/scheduler.h"

#include <algorithm>
#include <mutex>
#include <new>
#include <ranges>
#include <utility>

#include "solver/core/files.h"

namespace arcsolve {
namespace {

// Charged for each step, so that a strategy that counts no work cannot starve the others.
constexpr Work kMinStepWork = 100;
// Parallel jobs must be short, because only the calling thread polls for an interrupt.
constexpr Work kParallelJobWork = 400'000;
constexpr Work kJobWorkGrowthFactor = 4;

// Between such batches of parallel steps, the caller can observe the strategies.
constexpr Work kParallelBatchWorkPerThread = 4'000'000;

struct ScheduledStrategy {
  Strategy strategy;
  std::optional<std::ranges::iterator_t<Steps>> iterator;  // empty before the first step
  double weight = 0;
  double credit = 0;  // the work that the weights have allotted to it, minus the work it has done
  bool is_running = false;

  void update_weight() {
    weight = iterator && *iterator == std::default_sentinel ? 0 : strategy.get_weight();
  }

  // Returns the work of the step.
  Work run_step(const Effort& effort) {
    const Work initial_work = effort.get_work();
    if (iterator) {
      ++*iterator;
    } else {
      iterator = strategy.steps.begin();
    }
    return effort.get_work() - initial_work + kMinStepWork;
  }
};

class RunQueue {
 public:
  explicit RunQueue(std::vector<Strategy> strategies) {
    entries_.reserve(strategies.size());
    for (Strategy& strategy : strategies) entries_.push_back({std::move(strategy)});
  }

  // Returns the number of positive weights.
  int update_weights() {
    for (ScheduledStrategy& entry : entries_) entry.update_weight();
    return static_cast<int>(
        std::ranges::count_if(entries_, [](const auto& entry) { return entry.weight > 0; }));
  }

  // Returns the runnable strategy with the most credit, or null.
  ScheduledStrategy* begin_step() {
    ScheduledStrategy* next = nullptr;
    for (ScheduledStrategy& entry : entries_) {
      if (entry.weight == 0 || entry.is_running) continue;
      if (next == nullptr || entry.credit > next->credit) next = &entry;
    }
    if (next != nullptr) next->is_running = true;
    return next;
  }

  void end_step(ScheduledStrategy& stepped, Work work) {
    double total_weight = 0;
    for (const ScheduledStrategy& entry : entries_) total_weight += entry.weight;
    for (ScheduledStrategy& entry : entries_) {
      entry.credit += static_cast<double>(work) * entry.weight / total_weight;
    }
    stepped.credit -= static_cast<double>(work);
    stepped.is_running = false;
  }

  [[nodiscard]] std::size_t get_index(const ScheduledStrategy& entry) const {
    return &entry - entries_.data();
  }

 private:
  std::vector<ScheduledStrategy> entries_;
};

// Sets `has_ended` unless the job exceeds `max_work`.
Steps run_job(Steps job, Effort& effort, Work max_work, char& has_ended) {
  std::optional<Limit> stopped_by;
  for ([[maybe_unused]] const auto step : catch_limit(std::move(job), stopped_by)) {
    if (effort.get_work() > max_work) co_return;
    co_yield {};
  }
  effort.check();
  has_ended = 1;
}

}  // namespace

bool run_steps(Steps steps, Effort& effort, Work max_work) {
  const Work initial_work = effort.get_work();
  for ([[maybe_unused]] const auto step : steps) {
    if (effort.get_work() - initial_work > max_work) return false;
  }
  return true;
}

Steps interleave_strategies(std::vector<Strategy> strategies, Effort& effort) {
  for (RunQueue queue(std::move(strategies)); queue.update_weights() > 0;) {
    ScheduledStrategy& next = *queue.begin_step();
    queue.end_step(next, next.run_step(effort));
    co_yield {};
  }
}

Steps run_strategies_in_parallel(std::vector<Strategy> strategies, std::vector<Effort*> efforts,
                                 Effort& effort) {
  const int thread_count = effort.get_thread_count();
  for (RunQueue queue(std::move(strategies)); queue.update_weights() >= thread_count;) {
    std::mutex mutex;
    Work end_work = effort.get_work() + kParallelBatchWorkPerThread * thread_count;
    effort.parallel_for(thread_count, [&](std::size_t /*job*/, int /*worker*/) {
      for (std::unique_lock lock(mutex); effort.get_work() < end_work;) {
        ScheduledStrategy* const next = queue.begin_step();
        if (next == nullptr) {
          end_work = 0;
          return;
        }
        lock.unlock();
        const Work work = next->run_step(*efforts[queue.get_index(*next)]);
        lock.lock();
        queue.end_step(*next, work);
        next->update_weight();
      }
    });
    co_yield {};
  }
}

Steps catch_limit(Steps steps, std::optional<Limit>& stopped_by) {
  try {
    co_yield delegate_to(std::move(steps));
  } catch (const LimitReached& reached) {
    stopped_by = reached.get_limit();
  } catch (const DiskFull&) {
    stopped_by = Limit::kDisk;
  } catch (const std::bad_alloc&) {
    stopped_by = Limit::kMemory;
  }
}

Steps run_jobs(std::size_t job_count, JobFactory make_job, Effort& effort) {
  std::vector<char> has_ended(job_count);
  // With fewer jobs than this, too many threads would be idle.
  const std::size_t min_parallel_count = 2UZ * effort.get_thread_count();
  Work max_work = kParallelJobWork;
  if (job_count >= min_parallel_count) {
    for (std::size_t first = 0; first < job_count; first += 4 * min_parallel_count) {
      const std::size_t count = std::min(4 * min_parallel_count, job_count - first);
      effort.parallel_for(count, [&](std::size_t index, int /*worker*/) {
        Effort job_effort(effort, {.is_parallel_job = true});
        const std::size_t job = first + index;
        run_steps(run_job(make_job(job, job_effort), job_effort, max_work, has_ended[job]),
                  job_effort);
      });
      co_yield {};
    }
  }
  while (std::ranges::contains(has_ended, 0)) {
    max_work *= kJobWorkGrowthFactor;
    for (std::size_t job = 0; job < job_count; ++job) {
      if (has_ended[job] != 0) continue;
      const Work job_work = std::ranges::count(has_ended, 0) == 1 ? kUnlimitedWork : max_work;
      Effort job_effort(effort, {});
      co_yield delegate_to(
          run_job(make_job(job, job_effort), job_effort, job_work, has_ended[job]));
    }
  }
}

}  // namespace arcsolve
