// Breadth-first search. If the Space has a heuristic, it prunes each state whose f-value exceeds
// `cost_bound`, which is breadth-first heuristic search. The first plan found is optimal.
#pragma once

#include <utility>
#include <vector>

#include "solver/search/table_search.h"

namespace arcsolve {

class Bfs final : public TableSearch {
 public:
  Bfs(const Space& space, int cost_bound, Effort& effort, SearchMonitor monitor = {})
      : TableSearch(space, cost_bound, effort, std::move(monitor)),
        job_groups_(get_batch_job_count()),
        groups_memory_(effort) {}

  Status advance() override;
  [[nodiscard]] int lower_bound() const override {
    return is_exhausted_ ? get_exhausted_bound() : layers().back().depth + 1;
  }

 private:
  std::vector<KeyGroups> job_groups_;
  MemoryReservation groups_memory_;
  bool is_exhausted_ = false;
};

}  // namespace arcsolve
