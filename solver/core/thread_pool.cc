#include "solver/core/thread_pool.h"

#include <chrono>
#include <system_error>
#include <utility>

namespace arcsolve {
namespace {

// Spins before blocking: the gap between batches is microseconds, far below the wake-up latency.
void wait_for_change(const std::atomic<int>& value, int old_value) {
  const auto spin_deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (value.load() == old_value) {
    if (std::chrono::steady_clock::now() > spin_deadline) value.wait(old_value);
  }
}

}  // namespace

ThreadPool::~ThreadPool() {
  is_stopping_ = true;
  ++batch_id_;
  batch_id_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::parallel_for(std::size_t job_count, const Job& job) {
  if (job_count <= 1 || size_ == 1) {
    for (std::size_t index = 0; index < job_count; ++index) job(index, 0);
    return;
  }
  if (workers_.empty()) start_workers();
  job_ = &job;
  job_count_ = static_cast<std::int64_t>(job_count);
  unfinished_count_ = static_cast<int>(job_count);
  unclaimed_count_ = job_count_;
  ++batch_id_;
  batch_id_.notify_all();
  run_pending_jobs(0);
  for (int remaining_count = unfinished_count_; remaining_count != 0;
       remaining_count = unfinished_count_)
    wait_for_change(unfinished_count_, remaining_count);
  if (has_failed_.exchange(false)) std::rethrow_exception(std::exchange(exception_, nullptr));
}

void ThreadPool::start_workers() {
  try {
    for (int worker = 1; worker < size_; ++worker) {
      workers_.emplace_back([this, worker] { run_worker(worker); });
    }
  } catch (const std::system_error&) {
    return;  // The threads that did start run all the jobs.
  }
}

void ThreadPool::run_worker(int worker) {
  for (int last_batch_id = batch_id_; !is_stopping_; last_batch_id = batch_id_) {
    run_pending_jobs(worker);
    wait_for_change(batch_id_, last_batch_id);
  }
}

void ThreadPool::run_pending_jobs(int worker) {
  for (std::int64_t remaining_count = unclaimed_count_--; remaining_count > 0;
       remaining_count = unclaimed_count_--) {
    try {
      if (!has_failed_) (*job_)(static_cast<std::size_t>(job_count_ - remaining_count), worker);
    } catch (...) {
      if (!has_failed_.exchange(true)) exception_ = std::current_exception();
    }
    if (--unfinished_count_ == 0) unfinished_count_.notify_all();
  }
}

}  // namespace arcsolve
