// Queries the oracle on a background thread, so that `play` never blocks on a search.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "app/oracle/oracle.h"

namespace arcsolve::cli {

struct Advice {
  Bounds distance;                    // to a win within the remaining budget
  std::optional<Action> best_action;  // the first action of a plan of length distance.upper
  bool searching = false;
};

class Advisor {
 public:
  // The time limit applies to each position.
  Advisor(const Position& start, SearchOptions options);
  Advisor(const Advisor&) = delete;
  Advisor& operator=(const Advisor&) = delete;
  ~Advisor();

  // Cancels the running search, and starts one from `position`.
  void set_position(const Position& position);
  // Returns the current bounds for the latest position. Rethrows a search's exception.
  Advice get_advice();

 private:
  void run_worker();
  void search_distance(const Position& position);

  Oracle oracle_;
  SearchOptions options_;
  std::mutex mutex_;
  std::condition_variable condition_;
  Position position_;
  bool searching_ = true;
  bool stop_requested_ = false;
  std::exception_ptr exception_;
  std::atomic<bool> search_outdated_ = true;  // cancels the latest search; written under mutex_
  std::thread thread_;
};

}  // namespace arcsolve::cli
