// Bucket-based A*. All open states with the same depth and f-value form one layer, which is
// expanded on all threads. The heuristic is consistent, so a state's first layer has its optimal
// depth, and duplicates can stay in the buckets until the table drops them. If a Space reports too
// low an h-value for a successor, the successor moves to the next bucket when its own is opened.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "solver/search/table_search.h"

namespace arcsolve {

class Astar final : public TableSearch {
 public:
  Astar(const Space& space, int cost_bound, Effort& effort, SearchMonitor monitor = {});

  Status advance() override;
  [[nodiscard]] int lower_bound() const override { return f_value_; }

 private:
  bool open_next_layer();
  void add_to_bucket(int depth, int h_value, KeyGroups keys);

  // Keyed by (f-value, h-value): ties go to deeper states, which are closer to a goal.
  std::map<std::pair<int, int>, std::vector<KeyGroups>> open_;
  MemoryReservation open_memory_;
  int f_value_;  // of the last layer
};

}  // namespace arcsolve
