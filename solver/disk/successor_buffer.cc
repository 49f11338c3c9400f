#include "solver/disk/successor_buffer.h"

#include <algorithm>

namespace arcsolve {
namespace {

constexpr std::size_t kMinBinKeys = 64;
// Few states have more successors, so a small layer need not reserve the whole budget.
constexpr std::size_t kTypicalBranchingFactor = 8;

}  // namespace

SuccessorBuffer::SuccessorBuffer(const IterationFiles& files, IterationRecord& iteration,
                                 int first_partition, int end_partition, const Space& space,
                                 MappedArray<Word>& memory, std::size_t memory_budget,
                                 Effort& effort)
    : files_(files),
      iteration_(iteration),
      space_(space),
      word_count_(space.get_key_word_count()),
      effort_(effort),
      bins_(kPartitionCount) {
  if (first_partition == end_partition) return;
  const std::size_t keys_per_bin =
      kMinBinKeys +
      std::min<std::size_t>(
          memory_budget / (end_partition - first_partition) / sizeof(Word) / word_count_,
          iteration.count_frontier_keys() * kTypicalBranchingFactor / kPartitionCount);
  if (memory.size() * sizeof(Word) > memory_budget) memory.release();
  memory.grow(keys_per_bin * word_count_ * (end_partition - first_partition));
  for (int partition = first_partition; partition < end_partition; ++partition) {
    bins_[partition].storage = memory.span().subspan(
        (partition - first_partition) * keys_per_bin * word_count_, keys_per_bin * word_count_);
  }
}

void SuccessorBuffer::add(int partition, std::span<const Word> successors) {
  Bin& bin = bins_[partition];
  while (!successors.empty()) {
    if (bin.used_word_count == bin.storage.size()) spill(partition);
    const std::size_t copy_count =
        std::min(successors.size(), bin.storage.size() - bin.used_word_count);
    std::copy_n(successors.begin(), copy_count, &bin.storage[bin.used_word_count]);
    bin.used_word_count += copy_count;
    successors = successors.subspan(copy_count);
  }
}

void SuccessorBuffer::spill(int partition) {
  Bin& bin = bins_[partition];
  for (KeySpan keys(bin.storage.first(bin.used_word_count), word_count_); !keys.empty();) {
    files_.add_spill(partition, iteration_.partitions[partition], keys.take_front(kBlockKeys));
  }
  bin.used_word_count = 0;
}

bool SuccessorBuffer::is_finished(int partition) const {
  return std::ssize(iteration_.partitions[partition].state_counts) > iteration_.depth + 1;
}

void SuccessorBuffer::finish(int partition, DuplicateFilter& filter) {
  Bin& bin = bins_[partition];
  PartitionRecord record = iteration_.partitions[partition];
  const std::uint64_t successor_count =
      record.spilled_key_count + bin.used_word_count / word_count_;
  const KeyLayout layout = space_.get_layout();
  const std::uint64_t window_offset = record.get_start_offset(
      iteration_.duplicate_window == 0 ? 0 : iteration_.depth + 1 - iteration_.duplicate_window);
  std::uint64_t state_count = 0;
  std::uint64_t key_count = 0;
  for (std::uint64_t hash_partition = 0;
       successor_count > 0 && hash_partition < filter.count_hash_partitions(successor_count);
       ++hash_partition) {
    filter.begin_partition(successor_count, hash_partition);
    for (BlockReader spill_reader(files_.get_spill_log(partition), 0, record.spill_extent.bytes,
                                  word_count_);
         spill_reader.read_next();) {
      effort_.check();
      filter.add(spill_reader.get_keys());
    }
    filter.add(bin.storage.first(bin.used_word_count));
    for (BlockReader layer_reader(files_.get_states_log(partition), window_offset,
                                  record.end_offsets.back(), word_count_);
         layer_reader.read_next();) {
      effort_.check();
      filter.erase_duplicates(layer_reader.get_keys());
    }
    KeySpan new_keys = filter.finish();
    sort_keys(new_keys);
    if (layout.has_set) {
      const std::uint64_t unpruned_count = count_states(new_keys, layout);
      new_keys = {space_.prune(new_keys, iteration_.get_remaining_cost(), nullptr), word_count_};
      if (count_states(new_keys, layout) < unpruned_count) has_pruned_ = true;
    }
    files_.add_states(partition, record, new_keys);
    state_count += count_states(new_keys, layout);
    key_count += new_keys.get_key_count();
  }
  IterationFiles::close_layer(record, state_count, key_count);
  iteration_.partitions[partition] = std::move(record);
  bin.used_word_count = 0;
  if (files_.is_in_memory()) files_.get_spill_log(partition).remove();
}

}  // namespace arcsolve
