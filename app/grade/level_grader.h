// The scheduler's strategies for the recorded positions of one level.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "app/grade/report.h"
#include "app/oracle/oracle.h"

namespace arcsolve {

class LevelGrader {
 public:
  // Keeps the level's distances, costs and points of no return up to date.
  LevelGrader(GradedLevel& level, Oracle& oracle);

  [[nodiscard]] bool is_resolved() const { return !needs_start_search() && unresolved_count_ == 0; }
  // Searches from the level's start, and from every position whose distance is not exact.
  Strategy make_strategy(const SearchOptions& options, Effort& effort);

  // Reads the oracle's latest bounds.
  void update_bounds();

 private:
  [[nodiscard]] bool needs_start_search() const {
    return level_->recognised && !level_->shortest.is_exact();
  }
  [[nodiscard]] double get_start_weight() const;
  [[nodiscard]] double get_steps_weight() const;
  [[nodiscard]] std::vector<const Position*> find_unresolved_positions() const;
  // Runs `steps` while `is_needed`, and adds their work to `work`.
  Steps run_search(Steps steps, std::function<bool()> is_needed, Work& work, Effort& effort);

  GradedLevel* level_;
  Oracle& oracle_;
  std::uint64_t revision_ = 0;  // of the oracle, at the last update_bounds()
  std::size_t unresolved_count_ = 0;
  Work start_work_ = 0;
  Work steps_work_ = 0;
  // steps_work_ at each time that a position was resolved.
  std::vector<Work> resolution_works_;
};

}  // namespace arcsolve
