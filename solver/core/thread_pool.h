// Runs indexed jobs on the calling thread and on lazily started workers. The caller waits only for
// jobs, never for an idle worker, so an oversubscribed machine slows a search but cannot stall it.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace arcsolve {

class ThreadPool {
 public:
  // `worker` is below size(), and no two running jobs share one.
  using Job = std::function<void(std::size_t job, int worker)>;

  explicit ThreadPool(int size) : size_(size) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }

  // Runs jobs 0 to job_count - 1, claimed in that order. The first exception cancels the jobs that
  // have not started and is rethrown here. Jobs must not call parallel_for.
  void parallel_for(std::size_t job_count, const Job& job);

 private:
  void start_workers();
  void run_worker(int worker);
  void run_pending_jobs(int worker);

  int size_;
  std::vector<std::thread> workers_;
  const Job* job_ = nullptr;
  std::int64_t job_count_ = 0;
  std::exception_ptr exception_;
  std::atomic<bool> has_failed_ = false;
  std::atomic<bool> is_stopping_ = false;
  std::atomic<std::int64_t> unclaimed_count_ = 0;
  std::atomic<int> unfinished_count_ = 0;
  std::atomic<int> batch_id_ = 0;
};

}  // namespace arcsolve
