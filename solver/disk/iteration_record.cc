#include "solver/disk/iteration_record.h"

#include <algorithm>

#include "solver/core/game.h"

namespace arcsolve {

std::uint64_t IterationRecord::get_layer_size(int layer_depth) const {
  std::uint64_t state_count = 0;
  for (const PartitionRecord& partition : partitions)
    state_count += partition.state_counts[layer_depth];
  return state_count;
}

std::uint64_t IterationRecord::count_frontier_keys() const {
  std::uint64_t key_count = 0;
  for (const PartitionRecord& partition : partitions) key_count += partition.key_counts[depth];
  return key_count;
}

bool IterationRecord::has_partial_layer() const {
  return std::ranges::any_of(partitions, [&](const PartitionRecord& partition) {
    return partition.cursor > partition.get_start_offset(depth);
  });
}

int IterationRecord::get_remaining_cost() const {
  return cost_bound == kForever ? kForever : cost_bound - depth - 1;
}

}  // namespace arcsolve
