// Recommends actions in a tracked game.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "app/oracle/oracle.h"

namespace arcsolve {

// Holds an oracle for the current level. Thread-safe.
class GameOracle {
 public:
  // Takes the tracker's get_candidate_positions() and is_certain(). If `is_certain` is false, or
  // the only known plan exceeds the budget, the best actions are heuristic and the distance is
  // unknown. While the game follows the plan, the search for a shorter one has a cumulative
  // timeout, after which answers come from the cache.
  Answer advise(const std::vector<Position>& positions, bool is_certain,
                const SearchOptions& options,
                Oracle::QueryKind query_kind = Oracle::QueryKind::kDistance);

  // Discards the previous oracle if `level` differs from its level.
  std::shared_ptr<Oracle> get_oracle(const Position& level);

 private:
  std::mutex mutex_;
  std::shared_ptr<Oracle> oracle_;
  int plan_length_ = kForever;   // in the last answer
  double searched_seconds_ = 0;  // since the game last deviated from the plan
};

}  // namespace arcsolve
