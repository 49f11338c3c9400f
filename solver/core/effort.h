// The thread, time and memory limits of one job. Reaching a limit throws, so no search can mistake
// it for an exhausted state space.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <thread>

#include "solver/core/deadline.h"
#include "solver/core/thread_pool.h"

namespace arcsolve {

struct Limits {
  int threads = 0;         // 0: every core that the process may use
  double seconds = 60;     // 0: no limit
  std::size_t memory = 0;  // in bytes; 0: two thirds of get_usable_memory()
  // Polled about every 10 ms, always on the thread that started the job. True stops the job.
  std::function<bool()> interrupted;
};

// Returns `limits` with each 0 replaced by the value that it stands for.
Limits apply_default_limits(Limits limits);

enum class Limit { kTime, kMemory, kInterrupt, kDisk };

// what() is "time limit", "memory limit", "interrupt" or "full disk".
class LimitReached : public std::runtime_error {
 public:
  explicit LimitReached(Limit limit);

  [[nodiscard]] Limit get_limit() const { return limit_; }

 private:
  Limit limit_;
};

// The deterministic measure of computation that the scheduler divides. One unit is about the cost
// of expanding one state in a breadth-first search.
using Work = std::uint64_t;
inline constexpr Work kUnlimitedWork = std::numeric_limits<Work>::max();

// The part of its parent's limits that a child Effort may use.
struct ChildLimits {
  double time_fraction = 1;  // of the remaining time
  // For a job of the parent's parallel_for(): one thread, and that thread's part of the free
  // memory.
  bool is_parallel_job = false;
};

// Efforts form a tree. A child runs on its parent's threads, stops at its parent's limits, and
// counts its work and memory as its parent's too.
class Effort {
 public:
  explicit Effort(Limits limits = {});
  Effort(Effort& parent, ChildLimits limits);
  ~Effort() { detach(); }

  // Returns an Effort without limits, for data that outlives the jobs that use it. It must be
  // attached only to parents with `thread_count` threads.
  static Effort make_detached(int thread_count);
  // Makes this a child of `parent` until detach(). Throws LimitReached if its memory does not fit.
  void attach(Effort& parent);
  void detach();

  [[nodiscard]] int get_thread_count() const { return limits_.threads; }
  [[nodiscard]] double get_elapsed_seconds() const { return deadline_.get_elapsed_seconds(); }
  [[nodiscard]] double get_remaining_seconds() const;

  // Returns the limit after a timeout or an interrupt. Thread-safe; costs one clock read.
  [[nodiscard]] std::optional<Limit> poll_limits();
  // Like poll_limits(), but throws LimitReached.
  void check();

  // Runs jobs on all threads, with a check() before each.
  void parallel_for(std::size_t job_count, const ThreadPool::Job& job);
  // Like parallel_for(), but without check(), for short work that must run to completion.
  void parallel_for_uninterruptible(std::size_t job_count, const ThreadPool::Job& job);

  // Thread-safe. `work` must depend on neither the clock nor the number of threads.
  void add_work(Work work);
  [[nodiscard]] Work get_work() const { return work_; }

  // Counts `bytes` against the memory limit, or throws LimitReached.
  void reserve_memory(std::size_t bytes);
  void release_memory(std::size_t bytes);
  [[nodiscard]] std::size_t memory() const { return memory_; }
  [[nodiscard]] std::size_t peak_memory() const { return peak_memory_; }
  // For a child, this excludes what the rest of the tree has reserved.
  [[nodiscard]] std::size_t get_memory_limit() const;
  [[nodiscard]] std::size_t get_free_memory() const;

 private:
  Limits limits_;
  Deadline deadline_{limits_.seconds};
  Effort* parent_ = nullptr;
  std::thread::id owner_thread_ = std::this_thread::get_id();
  double next_poll_seconds_ = 0;
  std::atomic<bool> interrupted_ = false;
  std::atomic<Work> work_ = 0;
  std::atomic<std::size_t> memory_ = 0;
  std::atomic<std::size_t> peak_memory_ = 0;
  ThreadPool pool_;
};

// Attaches `child` to `parent` for the lifetime of this object.
class ScopedAttachment {
 public:
  ScopedAttachment(Effort& child, Effort& parent) : child_(child) { child.attach(parent); }
  ScopedAttachment(const ScopedAttachment&) = delete;
  ScopedAttachment& operator=(const ScopedAttachment&) = delete;
  ~ScopedAttachment() { child_.detach(); }

 private:
  Effort& child_;
};

}  // namespace arcsolve
