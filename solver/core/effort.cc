#include "solver/core/effort.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "solver/core/machine.h"

namespace arcsolve {
namespace {

constexpr double kInterruptPollSeconds = 0.01;
constexpr std::array kLimitNames = {"time limit", "memory limit", "interrupt", "full disk"};

// A time limit of 0 would mean no limit.
constexpr double kMinChildSeconds = 1e-6;

}  // namespace

Limits apply_default_limits(Limits limits) {
  // Cached: these queries take a fraction of a millisecond, which is significant in a small search.
  static const int core_count = count_usable_cores();
  static const std::size_t default_memory_bytes = get_usable_memory() / 3 * 2;
  if (limits.threads == 0) limits.threads = core_count;
  if (limits.memory == 0) limits.memory = default_memory_bytes;
  if (limits.seconds == 0) limits.seconds = std::numeric_limits<double>::infinity();
  return limits;
}

LimitReached::LimitReached(Limit limit)
    : std::runtime_error(kLimitNames[static_cast<int>(limit)]), limit_(limit) {}

Effort::Effort(Limits limits)
    : limits_(apply_default_limits(std::move(limits))), pool_(limits_.threads) {}

Effort::Effort(Effort& parent, ChildLimits limits)
    : Effort({.threads = limits.is_parallel_job ? 1 : parent.get_thread_count(),
              .seconds = limits.time_fraction < 1
                             ? std::max(limits.time_fraction * parent.get_remaining_seconds(),
                                        kMinChildSeconds)
                             : 0,
              .memory = limits.is_parallel_job
                            ? parent.get_free_memory() / parent.get_thread_count() + 1
                            : std::numeric_limits<std::size_t>::max()}) {
  attach(parent);
}

Effort Effort::make_detached(int thread_count) {
  return Effort(
      {.threads = thread_count, .seconds = 0, .memory = std::numeric_limits<std::size_t>::max()});
}

void Effort::attach(Effort& parent) {
  parent.reserve_memory(memory_);
  parent_ = &parent;
}

void Effort::detach() {
  if (parent_ != nullptr) std::exchange(parent_, nullptr)->release_memory(memory_);
}

double Effort::get_remaining_seconds() const {
  const double seconds = deadline_.get_remaining_seconds();
  return parent_ == nullptr ? seconds : std::min(seconds, parent_->get_remaining_seconds());
}

std::optional<Limit> Effort::poll_limits() {
  if (parent_ != nullptr) {
    if (const auto limit = parent_->poll_limits(); limit || std::isinf(limits_.seconds))
      return limit;
  }
  const double now = get_elapsed_seconds();
  if (limits_.interrupted && std::this_thread::get_id() == owner_thread_ &&
      now >= next_poll_seconds_) {
    next_poll_seconds_ = now + kInterruptPollSeconds;
    if (limits_.interrupted()) interrupted_ = true;
  }
  if (interrupted_) return Limit::kInterrupt;
  if (now > limits_.seconds) return Limit::kTime;
  return std::nullopt;
}

void Effort::check() {
  if (const auto limit = poll_limits()) throw LimitReached(*limit);
}

void Effort::parallel_for(std::size_t job_count, const ThreadPool::Job& job) {
  parallel_for_uninterruptible(job_count, [&](std::size_t index, int worker) {
    check();
    job(index, worker);
  });
}

void Effort::parallel_for_uninterruptible(std::size_t job_count, const ThreadPool::Job& job) {
  Effort* owner = this;
  while (owner->parent_ != nullptr && get_thread_count() > 1) owner = owner->parent_;
  owner->pool_.parallel_for(job_count, job);
}

void Effort::add_work(Work work) {
  for (Effort* effort = this; effort != nullptr; effort = effort->parent_) effort->work_ += work;
}

void Effort::reserve_memory(std::size_t bytes) {
  if (bytes > limits_.memory) throw LimitReached(Limit::kMemory);
  const std::size_t total_bytes = memory_ += bytes;
  try {
    if (total_bytes > limits_.memory) throw LimitReached(Limit::kMemory);
    if (parent_ != nullptr) parent_->reserve_memory(bytes);
  } catch (const LimitReached&) {
    memory_ -= bytes;
    throw;
  }
  for (std::size_t peak = peak_memory_; peak < total_bytes;) {
    if (peak_memory_.compare_exchange_weak(peak, total_bytes)) break;
  }
}

void Effort::release_memory(std::size_t bytes) {
  for (Effort* effort = this; effort != nullptr; effort = effort->parent_) effort->memory_ -= bytes;
}

std::size_t Effort::get_memory_limit() const {
  if (parent_ == nullptr) return limits_.memory;
  return std::min(limits_.memory, memory_ + parent_->get_free_memory());
}

std::size_t Effort::get_free_memory() const {
  const std::size_t limit = get_memory_limit();
  return limit - std::min(limit, memory());
}

}  // namespace arcsolve
