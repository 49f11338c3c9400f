#include "solver/core/scheduler.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <mutex>
#include <new>
#include <numeric>
#include <stdexcept>

namespace arcsolve::testing {
namespace {

constexpr int kUnlimitedStepCount = std::numeric_limits<int>::max();
constexpr Work kTestStepWork = 100'000;

// Each step adds `step_work` to both `effort` and `total_work`.
Steps add_work_in_steps(Effort& effort, Work step_work, int step_count, Work& total_work) {
  for (int step = 0; step < step_count; ++step) {
    effort.add_work(step_work);
    total_work += step_work;
    co_yield {};
  }
}

template <class Exception>
Steps throw_in_second_step(Exception exception) {
  co_yield {};
  throw exception;
}

// Runs one job for each of `remaining_steps`, and returns the job indices in completion order.
std::vector<std::size_t> record_job_order(std::vector<int> remaining_steps, Effort& effort) {
  std::mutex mutex;
  std::vector<std::size_t> order;
  const auto make_job = [&](std::size_t job, Effort& job_effort) -> Steps {
    while (remaining_steps[job] > 0) {
      --remaining_steps[job];
      job_effort.add_work(kTestStepWork);
      co_yield {};
    }
    const std::scoped_lock lock(mutex);
    order.push_back(job);
  };
  CHECK(run_steps(run_jobs(remaining_steps.size(), make_job, effort), effort));
  return order;
}

TEST_CASE("run_steps stops after the first step that exceeds max_work") {
  Effort effort({.threads = 1});
  effort.add_work(5000);  // earlier work does not count against max_work
  Work work = 0;
  CHECK(!run_steps(add_work_in_steps(effort, 100, kUnlimitedStepCount, work), effort, 1000));
  CHECK(work == 1100);
  work = 0;
  CHECK(run_steps(add_work_in_steps(effort, 100, 10, work), effort, 1000));
  CHECK(work == 1000);
}

TEST_CASE("interleave_strategies divides work by weight for any step sizes") {
  Effort effort({.threads = 1});
  std::array<Work, 3> works{};
  std::vector<Strategy> strategies;
  strategies.push_back({add_work_in_steps(effort, 50'000, kUnlimitedStepCount, works[0])});
  strategies.push_back(
      {add_work_in_steps(effort, 10'000, kUnlimitedStepCount, works[1]), [] { return 3.0; }});
  strategies.push_back(
      {add_work_in_steps(effort, 10'000, kUnlimitedStepCount, works[2]), [] { return 0.0; }});
  CHECK(!run_steps(interleave_strategies(std::move(strategies), effort), effort, 40'000'000));
  CHECK(static_cast<double>(works[1]) / static_cast<double>(works[0]) ==
        doctest::Approx(3).epsilon(0.03));
  CHECK(works[2] == 0);
}

TEST_CASE("interleave_strategies runs a strategy only while its weight is positive") {
  Effort effort({.threads = 1});
  Work first_work = 0;
  Work second_work = 0;
  std::vector<Strategy> strategies;
  strategies.push_back({add_work_in_steps(effort, 1000, 10, first_work)});
  strategies.push_back({add_work_in_steps(effort, 1000, kUnlimitedStepCount, second_work),
                        [&] { return first_work == 10'000 && second_work < 3000 ? 1.0 : 0.0; }});
  for ([[maybe_unused]] const auto step : interleave_strategies(std::move(strategies), effort)) {
    REQUIRE(second_work <= (first_work < 10'000 ? 0U : 3000U));
  }
  CHECK(first_work == 10'000);
  CHECK(second_work == 3000);
}

TEST_CASE("a strategy that counts no work does not starve the others") {
  Effort effort({.threads = 1});
  std::array<Work, 2> works{};
  std::vector<Strategy> strategies;
  strategies.push_back({add_work_in_steps(effort, 0, kUnlimitedStepCount, works[0])});
  strategies.push_back({add_work_in_steps(effort, 1000, kUnlimitedStepCount, works[1])});
  int step_count = 0;
  for ([[maybe_unused]] const auto step : interleave_strategies(std::move(strategies), effort)) {
    if (++step_count == 1000) break;
  }
  CHECK(works[1] > 10'000);
}

TEST_CASE("run_jobs ends every job and ends the cheap ones first") {
  for (const int thread_count : {1, 2}) {
    // The three-job list is too short for the parallel phase on two threads.
    for (const auto& step_counts : {std::vector{300, 40, 1}, std::vector{300, 40, 1, 2, 3, 1, 2}}) {
      CAPTURE(thread_count);
      Effort effort({.threads = thread_count});
      std::vector<std::size_t> order = record_job_order(step_counts, effort);
      REQUIRE(order.size() == step_counts.size());
      CHECK(order[order.size() - 2] == 1);
      CHECK(order.back() == 0);
      std::ranges::sort(order);
      CHECK((std::ranges::adjacent_find(order) == order.end()));
      CHECK(effort.get_work() ==
            kTestStepWork * std::reduce(step_counts.begin(), step_counts.end()));
    }
  }
}

TEST_CASE("the memory limit ends only the job that reaches it") {
  Effort effort({.threads = 2, .memory = 1000});
  std::array<bool, 6> has_completed{};
  const auto make_job = [&](std::size_t job, Effort& job_effort) -> Steps {
    if (job == 1) job_effort.reserve_memory(2000);
    has_completed[job] = true;
    co_return;
  };
  CHECK(run_steps(run_jobs(has_completed.size(), make_job, effort), effort));
  CHECK(has_completed == std::array{true, false, true, true, true, true});
}

TEST_CASE("run_strategies_in_parallel ends when fewer strategies than threads remain") {
  constexpr std::array kStepCounts = {100, 200, kUnlimitedStepCount};
  Effort effort({.threads = 2});
  std::array<Work, kStepCounts.size()> works{};
  std::deque<Effort> children;
  std::vector<Effort*> efforts;
  std::vector<Strategy> strategies;
  for (std::size_t index = 0; index < kStepCounts.size(); ++index) {
    Effort& child = children.emplace_back(effort, ChildLimits{.is_parallel_job = true});
    efforts.push_back(&child);
    strategies.push_back(
        {add_work_in_steps(child, kTestStepWork, kStepCounts[index], works[index])});
  }
  CHECK(run_steps(run_strategies_in_parallel(std::move(strategies), efforts, effort), effort));
  CHECK(works[0] == 100 * kTestStepWork);
  CHECK(works[1] == 200 * kTestStepWork);
  CHECK(works[2] > 0);
  CHECK(effort.get_work() == works[0] + works[1] + works[2]);
}

TEST_CASE("catch_limit records limits and propagates other exceptions") {
  Effort effort({.threads = 1});
  const auto get_stop_reason = [&](Steps steps) {
    std::optional<Limit> stopped_by;
    run_steps(catch_limit(std::move(steps), stopped_by), effort);
    return stopped_by;
  };
  Work work = 0;
  CHECK(!get_stop_reason(add_work_in_steps(effort, 1, 3, work)).has_value());
  CHECK(work == 3);
  for (const Limit limit : {Limit::kTime, Limit::kMemory, Limit::kInterrupt, Limit::kDisk}) {
    CHECK((get_stop_reason(throw_in_second_step(LimitReached(limit))) == limit));
  }
  CHECK((get_stop_reason(throw_in_second_step(std::bad_alloc())) == Limit::kMemory));
  CHECK_THROWS_AS(get_stop_reason(throw_in_second_step(std::logic_error("not a limit"))),
                  std::logic_error);
}

TEST_CASE("a child Effort counts its work and memory in its ancestors") {
  Effort root({.threads = 2, .memory = 1000});
  root.reserve_memory(100);
  {
    Effort child(root, {});
    Effort grandchild(child, {});
    child.add_work(5);
    grandchild.add_work(7);
    grandchild.reserve_memory(300);
    CHECK(grandchild.get_thread_count() == 2);
    CHECK(grandchild.get_work() == 7);
    CHECK(child.get_work() == 12);
    CHECK(child.memory() == 300);
    CHECK(root.memory() == 400);
  }
  CHECK(root.get_work() == 12);
  CHECK(root.memory() == 100);
  CHECK(root.peak_memory() == 400);
}

TEST_CASE("a child Effort stops at the limits of its parent") {
  bool is_interrupted = false;
  Effort parent({.threads = 2, .memory = 1000, .interrupted = [&] { return is_interrupted; }});
  parent.reserve_memory(400);
  Effort child(parent, {});
  CHECK(child.get_memory_limit() == 600);
  CHECK_THROWS_AS(child.reserve_memory(601), LimitReached);
  CHECK(child.memory() == 0);
  CHECK(parent.memory() == 400);

  Effort parallel_job(parent, {.is_parallel_job = true});
  CHECK(parallel_job.get_thread_count() == 1);
  CHECK_THROWS_AS(parallel_job.reserve_memory(400), LimitReached);
  CHECK_NOTHROW(parallel_job.reserve_memory(300));

  is_interrupted = true;
  CHECK((child.poll_limits() == Limit::kInterrupt));
  CHECK_THROWS_AS(parallel_job.check(), LimitReached);

  Effort expired_parent({.threads = 1, .seconds = 1e-12});
  CHECK((Effort(expired_parent, {}).poll_limits() == Limit::kTime));
}

TEST_CASE("attach and detach move retained memory between parents") {
  Effort first_parent({.threads = 1, .memory = 1000});
  Effort second_parent({.threads = 1, .memory = 1000});
  Effort small_parent({.threads = 1, .memory = 299});
  Effort retained = Effort::make_detached(1);
  {
    const ScopedAttachment attachment(retained, first_parent);
    retained.reserve_memory(300);
    CHECK(first_parent.memory() == 300);
  }
  CHECK(first_parent.memory() == 0);
  CHECK(retained.memory() == 300);

  CHECK_THROWS_AS(retained.attach(small_parent), LimitReached);
  CHECK(small_parent.memory() == 0);

  retained.attach(second_parent);
  CHECK(second_parent.memory() == 300);
  retained.release_memory(100);
  CHECK(second_parent.memory() == 200);
  retained.detach();
  CHECK(second_parent.memory() == 0);
  CHECK(retained.memory() == 200);
}

}  // namespace
}  // namespace arcsolve::testing
