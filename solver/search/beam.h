// Beam search: breadth-first, but each layer keeps only the new states with the lowest scores from
// the Space's Estimate. It finds plans but proves no lower bound.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "solver/search/table_search.h"

namespace arcsolve {

struct BeamOptions {
  std::size_t width = 0;  // the approximate number of states per layer
  // Added to a state's score each time the number of better states in its diversity class doubles.
  int crowding = 0;
};

class Beam final : public TableSearch {
 public:
  Beam(const Space& space, int cost_bound, BeamOptions options, Effort& effort,
       SearchMonitor monitor = {})
      : TableSearch(space, cost_bound, effort, std::move(monitor)),
        shard_width_(options.width / table_.get_shard_count() + 1),
        diversity_penalty_(options.crowding),
        groups_memory_(effort) {}

  Status advance() override;
  [[nodiscard]] int lower_bound() const override { return 1; }

 private:
  void apply_diversity_penalty(int group_index, std::span<const KeyGroups> batches,
                               KeyGroups& penalized) const;
  void insert_best_candidates(int shard, std::span<const KeyGroups> batches);

  // Hashing distributes states evenly, so each shard selects this many independently.
  std::size_t shard_width_;
  int diversity_penalty_;
  std::vector<KeyGroups> job_groups_;
  std::vector<KeyGroups> penalized_groups_;
  MemoryReservation groups_memory_;
};

}  // namespace arcsolve
