// One rank's partitions while a layer is built. Successors are buffered in memory, spill when the
// buffer is full, and are finally checked against the earlier layers: actions are not always
// reversible, so a duplicate may be at any depth.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

#include "solver/core/space.h"
#include "solver/disk/duplicate_filter.h"
#include "solver/disk/iteration_files.h"

namespace arcsolve {

// Each rank owns a contiguous range of partitions, which ends where that of `rank` + 1 begins.
constexpr int get_first_partition(int rank, int rank_count) {
  return rank * kPartitionCount / rank_count;
}

// Only one thread at a time may access a partition.
class SuccessorBuffer {
 public:
  // Buffers the successors of the partitions in [first_partition, end_partition), in at most
  // `memory_budget` bytes of `memory`.
  SuccessorBuffer(const IterationFiles& files, IterationRecord& iteration, int first_partition,
                  int end_partition, const Space& space, MappedArray<Word>& memory,
                  std::size_t memory_budget, Effort& effort);

  void add(int partition, std::span<const Word> successors);
  // Moves the buffered successors of `partition` to its spill log.
  void spill(int partition);

  [[nodiscard]] bool is_finished(int partition) const;
  // Appends the new layer of `partition`. If it throws, the partition is unchanged.
  void finish(int partition, DuplicateFilter& filter);

  // Whether the heuristic has pruned any state.
  [[nodiscard]] bool has_pruned() const { return has_pruned_; }

 private:
  struct alignas(64) Bin {
    std::span<Word> storage;
    std::size_t used_word_count = 0;
  };

  const IterationFiles& files_;
  IterationRecord& iteration_;
  const Space& space_;
  int word_count_;
  Effort& effort_;
  std::vector<Bin> bins_;
  std::atomic<bool> has_pruned_ = false;
};

}  // namespace arcsolve
