// The progress of a breadth-first iteration, and the offsets of its layers in the logs.
#pragma once

#include <cstdint>
#include <vector>

#include "solver/core/key.h"
#include "solver/store/chunk_log.h"

namespace arcsolve {

inline constexpr int kPartitionBits = kParentShardBits;
inline constexpr int kPartitionCount = 1 << kPartitionBits;

// The states of one iteration whose hashes have the same top kPartitionBits.
struct PartitionRecord {
  CommittedExtent states_extent;
  std::vector<std::uint64_t> state_counts;  // by depth
  std::vector<std::uint64_t> key_counts;    // by depth
  std::vector<std::uint64_t> end_offsets;   // by depth, in the states log

  // For the layer under construction: the offset of the next parent block, and the spill log.
  std::uint64_t cursor = 0;
  CommittedExtent spill_extent;
  std::uint64_t spilled_key_count = 0;

  [[nodiscard]] std::uint64_t get_start_offset(int depth) const {
    return depth <= 0 ? 0 : end_offsets[depth - 1];
  }
};

struct IterationRecord {
  int id = 0;  // part of its directory's name
  int cost_bound = 0;
  // The number of most recent layers that duplicate detection checks, or 0 for all. A duplicate of
  // an older state is re-expanded, which costs time but does not change the result.
  int duplicate_window = 0;
  int depth = 0;  // of the last finished layer
  bool cutoff_occurred = false;
  std::vector<Word> goal_parent;  // a state of that layer with a goal successor, or empty
  std::vector<PartitionRecord> partitions;

  [[nodiscard]] std::uint64_t get_layer_size(int layer_depth) const;
  [[nodiscard]] std::uint64_t count_frontier_keys() const;
  [[nodiscard]] bool has_partial_layer() const;
  // Returns the remaining cost at depth + 1, the layer under construction.
  [[nodiscard]] int get_remaining_cost() const;
};

}  // namespace arcsolve
