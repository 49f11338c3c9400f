#include "app/cli/play_advisor.h"

#include <utility>

namespace arcsolve::cli {

Advisor::Advisor(const Position& start, SearchOptions options)
    : oracle_(start),
      options_(std::move(options)),
      position_(start),
      thread_([this] { run_worker(); }) {}

Advisor::~Advisor() {
  {
    const std::scoped_lock lock(mutex_);
    stop_requested_ = search_outdated_ = true;
  }
  condition_.notify_one();
  thread_.join();
}

void Advisor::set_position(const Position& position) {
  const std::scoped_lock lock(mutex_);
  position_ = position;
  searching_ = search_outdated_ = true;
  condition_.notify_one();
}

Advice Advisor::get_advice() {
  const std::scoped_lock lock(mutex_);
  if (exception_) std::rethrow_exception(exception_);
  const Answer answer = oracle_.look_up_bounds(position_);
  const std::vector<Action> best_actions = decode_action_mask(position_, answer.best);
  return {answer.distance,
          best_actions.empty() ? std::nullopt : std::optional(best_actions.front()), searching_};
}

void Advisor::run_worker() {
  std::unique_lock lock(mutex_);
  while (true) {
    condition_.wait(lock, [this] { return search_outdated_.load(); });
    if (stop_requested_) return;
    const Position position = position_;
    search_outdated_ = false;
    lock.unlock();
    std::exception_ptr exception;
    try {
      if (position.outcome() == Outcome::kPlaying) search_distance(position);
    } catch (...) {
      exception = std::current_exception();
    }
    lock.lock();
    if (exception) exception_ = exception;
    searching_ = search_outdated_;
  }
}

void Advisor::search_distance(const Position& position) {
  SearchOptions options = options_;
  options.on_progress = nullptr;
  options.limits.interrupted = [this] { return search_outdated_.load(); };
  oracle_.query_positions({&position, 1}, options, Oracle::QueryKind::kDistance);
}

}  // namespace arcsolve::cli
