// Builds the next layer of an iteration on all ranks: each rank expands its parents in batches,
// sends each successor to the rank that owns it, and then removes duplicates from its partitions.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "solver/core/space.h"
#include "solver/disk/rank_sync.h"
#include "solver/disk/successor_buffer.h"

namespace arcsolve {

// Only rank 0 sets these.
struct CoordinatorCallbacks {
  std::function<void(std::uint64_t expanded_count)> report_expanded = [](std::uint64_t) {};
  std::function<bool()> needs_checkpoint = [] { return false; };
  // Called once all the data that the IterationRecord references is durable.
  std::function<void()> save_record = [] {};
};

class LayerBuilder {
 public:
  // Only rank 0's `iteration` is kept up to date for all partitions.
  LayerBuilder(IterationFiles files, IterationRecord& iteration, Communicator& communicator,
               Effort& effort, CoordinatorCallbacks callbacks = {});

  // Adds a layer, which may be empty, or sets the iteration's goal_parent. All ranks throw the same
  // exception: after a checkpoint for the time limit or an interrupt, and otherwise immediately.
  // Successors are buffered in `memory`, which the caller reuses because zeroing new pages is slow.
  void run(const Space& space, MappedArray<Word>& memory);

 private:
  void expand_parents(const Space& space);
  void filter_successors(KeyLayout layout);
  // Saves a checkpoint and throws LimitReached if any rank reports a stop_reason.
  RankReport exchange_reports(RankReport local_report);
  void save_checkpoint();
  void gather_records();
  void sync_files();

  IterationFiles files_;
  IterationRecord& iteration_;
  Communicator& communicator_;
  Effort& effort_;
  CoordinatorCallbacks callbacks_;
  RankSync sync_;
  int first_partition_;
  int end_partition_;
  std::size_t memory_budget_ = 0;  // the free bytes at the start of run()
  bool has_saved_spills_;
  std::optional<SuccessorBuffer> buffer_;
};

}  // namespace arcsolve
