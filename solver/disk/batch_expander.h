// Expands one rank's parents in batches of blocks, and groups the successors by partition.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "solver/disk/rank_sync.h"
#include "solver/disk/successor_buffer.h"
#include "solver/search/key_groups.h"

namespace arcsolve {

class BatchExpander {
 public:
  // The buffers use about `memory_budget` bytes.
  BatchExpander(const Space& space, const IterationFiles& files, IterationRecord& iteration,
                Communicator& communicator, std::size_t memory_budget, Effort& effort);

  // Does not modify the IterationRecord, so the batch can be discarded if any rank aborts it.
  RankReport expand();
  // Returns, for each other rank, a message with the successors in its partitions.
  [[nodiscard]] std::vector<std::string> make_messages() const;
  // Adds this rank's successors from all ranks to `buffer`, and advances the batch's cursors.
  void receive_successors(std::span<const std::string> messages, SuccessorBuffer& buffer);

 private:
  struct Job {
    int partition;
    std::uint64_t next_cursor = 0;
    RankReport report;
  };

  void select_jobs();
  void run_job(Job& job, Successors& successors, KeyGroups& groups) const;
  [[nodiscard]] bool has_pending_parents(int partition) const;

  const Space& space_;
  const IterationFiles& files_;
  IterationRecord& iteration_;
  Communicator& communicator_;
  Effort& effort_;
  int word_count_;
  int first_partition_;
  int end_partition_;
  int next_partition_;  // round-robin, so that a batch's blocks have similar sizes
  std::size_t max_parent_count_;
  std::vector<Job> jobs_;
  std::vector<KeyGroups> job_groups_;   // for each job
  std::vector<Successors> successors_;  // for each worker
  MemoryReservation memory_;
};

}  // namespace arcsolve
