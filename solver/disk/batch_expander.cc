#include "solver/disk/batch_expander.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace arcsolve {
namespace {

constexpr std::size_t kBlocksPerThread = 8;
// The buffer capacity per parent, for its successors in a worker's Successors, a job's KeyGroups,
// and the outgoing and incoming messages.
constexpr std::size_t kKeysPerParent = 16;

// A message consists of these offsets, in words, followed by the keys in partition order.
using PartitionOffsets = std::array<std::uint64_t, kPartitionCount + 1>;

std::span<const Word> get_partition_keys(const std::string& message, int partition) {
  const auto* const words = reinterpret_cast<const Word*>(message.data());
  return {words + std::tuple_size_v<PartitionOffsets> + words[partition],
          words[partition + 1] - words[partition]};
}

}  // namespace

BatchExpander::BatchExpander(const Space& space, const IterationFiles& files,
                             IterationRecord& iteration, Communicator& communicator,
                             std::size_t memory_budget, Effort& effort)
    : space_(space),
      files_(files),
      iteration_(iteration),
      communicator_(communicator),
      effort_(effort),
      word_count_(space.get_key_word_count()),
      first_partition_(get_first_partition(communicator.get_rank(), communicator.get_rank_count())),
      end_partition_(
          get_first_partition(communicator.get_rank() + 1, communicator.get_rank_count())),
      next_partition_(first_partition_),
      max_parent_count_(std::min(memory_budget / (kKeysPerParent * word_count_ * sizeof(Word)),
                                 kBlocksPerThread * kBlockKeys * effort.get_thread_count())),
      successors_(effort.get_thread_count()),
      memory_(effort) {
  memory_.set_bytes(max_parent_count_ * kKeysPerParent * word_count_ * sizeof(Word));
}

bool BatchExpander::has_pending_parents(int partition) const {
  const PartitionRecord& record = iteration_.partitions[partition];
  return record.cursor < record.end_offsets[iteration_.depth];
}

void BatchExpander::select_jobs() {
  jobs_.clear();
  std::size_t parent_count = 0;
  for (int step = first_partition_; step < end_partition_; ++step) {
    if (has_pending_parents(next_partition_)) {
      parent_count += std::min<std::size_t>(
          kBlockKeys, iteration_.partitions[next_partition_].key_counts[iteration_.depth]);
      if (parent_count > max_parent_count_ && !jobs_.empty()) break;
      jobs_.push_back({next_partition_});
    }
    next_partition_ =
        next_partition_ + 1 == end_partition_ ? first_partition_ : next_partition_ + 1;
  }
  job_groups_.resize(jobs_.size());
}

void BatchExpander::run_job(Job& job, Successors& successors, KeyGroups& groups) const {
  const PartitionRecord& record = iteration_.partitions[job.partition];
  BlockReader block(files_.get_states_log(job.partition), record.cursor,
                    record.end_offsets[iteration_.depth], word_count_);
  block.read_next();
  set_parent_shards(block.get_keys(), job.partition);
  space_.expand(block.get_keys(), {.remaining_cost = iteration_.get_remaining_cost()}, successors);
  groups.fill_by_hash(successors.get_keys(word_count_), space_.get_layout(), {}, kPartitionBits);
  job.next_cursor = block.get_next_offset();
  job.report = {.expanded_count = count_states(block.get_keys(), space_.get_layout()),
                .has_pending_work = job.next_cursor < record.end_offsets[iteration_.depth],
                .cutoff_occurred = successors.cutoff_occurred};
  if (const auto& goal_parent = successors.goal_parent) {
    job.report.goal_parent = block.attach_parent_shard(goal_parent->state, goal_parent->index);
  }
}

RankReport BatchExpander::expand() {
  effort_.check();
  select_jobs();
  effort_.parallel_for(jobs_.size(), [&](std::size_t job, int worker) {
    run_job(jobs_[job], successors_[worker], job_groups_[job]);
  });
  int pending_count = 0;
  for (int partition = first_partition_; partition < end_partition_; ++partition) {
    pending_count += has_pending_parents(partition) ? 1 : 0;
  }
  RankReport report = {.has_pending_work = pending_count > std::ssize(jobs_)};
  for (const Job& job : jobs_) report.add(job.report);
  return report;
}

std::vector<std::string> BatchExpander::make_messages() const {
  std::vector<std::string> messages(communicator_.get_rank_count());
  for (int rank = 0; rank < communicator_.get_rank_count(); ++rank) {
    if (rank == communicator_.get_rank()) continue;
    const int first_partition = get_first_partition(rank, communicator_.get_rank_count());
    const int end_partition = get_first_partition(rank + 1, communicator_.get_rank_count());
    PartitionOffsets offsets{};
    for (int partition = first_partition; partition < end_partition; ++partition) {
      offsets[partition + 1] = offsets[partition];
      for (const KeyGroups& groups : job_groups_)
        offsets[partition + 1] += groups.size(partition) * word_count_;
    }
    std::string& message = messages[rank];
    message.reserve(sizeof offsets + offsets[end_partition] * sizeof(Word));
    message.append(reinterpret_cast<const char*>(offsets.data()), sizeof offsets);
    for (int partition = first_partition; partition < end_partition; ++partition) {
      for (const KeyGroups& groups : job_groups_) {
        const std::span<const Word> keys = groups.get_group(partition, word_count_);
        message.append(reinterpret_cast<const char*>(keys.data()), keys.size_bytes());
      }
    }
  }
  return messages;
}

void BatchExpander::receive_successors(std::span<const std::string> messages,
                                       SuccessorBuffer& buffer) {
  effort_.parallel_for_uninterruptible(
      end_partition_ - first_partition_, [&](std::size_t job, int /*worker*/) {
        const int partition = first_partition_ + static_cast<int>(job);
        for (const KeyGroups& groups : job_groups_)
          buffer.add(partition, groups.get_group(partition, word_count_));
        for (const std::string& message : messages) {
          if (!message.empty()) buffer.add(partition, get_partition_keys(message, partition));
        }
      });
  for (const Job& job : jobs_) iteration_.partitions[job.partition].cursor = job.next_cursor;
}

}  // namespace arcsolve
