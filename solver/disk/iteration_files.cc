#include "solver/disk/iteration_files.h"

#include <fcntl.h>

#include <algorithm>
#include <format>
#include <utility>

namespace arcsolve {
namespace {

constexpr std::string_view kParentShardsTag = "NOTE";
constexpr std::string_view kSpillTag = "NEXT";

// These threads only block in fsync(), and the file system batches concurrent requests.
constexpr int kSyncThreads = 32;

}  // namespace

IterationFiles::IterationFiles(const std::filesystem::path& directory, int iteration_id)
    : directory_(directory / std::format("round-{}", iteration_id)) {}

IterationFiles::IterationFiles(Effort& effort)
    : memory_(std::make_shared<std::vector<MappedBuffer>>()) {
  while (memory_->size() < std::size_t{2} * kPartitionCount) memory_->emplace_back(effort);
}

ChunkLog IterationFiles::get_states_log(int partition) const {
  if (memory_) return {.memory = &(*memory_)[partition]};
  return {directory_ / std::format("{:03}.states", partition)};
}

ChunkLog IterationFiles::get_spill_log(int partition) const {
  if (memory_) return {.memory = &(*memory_)[kPartitionCount + partition]};
  return {directory_ / std::format("{:03}.spill", partition)};
}

void IterationFiles::add_states(int partition, PartitionRecord& record, ConstKeySpan keys) const {
  const auto depth = static_cast<int>(record.state_counts.size());
  const int last_word = keys.get_word_count() - 1;
  while (!keys.empty()) {
    const ConstKeySpan block = keys.take_front(kBlockKeys);
    std::string parent_shards(block.get_key_count(), '\0');
    for (char* output = parent_shards.data(); const Word* key : block) {
      *output++ = static_cast<char>(key[last_word] >> kParentShardShift);
    }
    get_states_log(partition).append(
        record.states_extent,
        encode_chunk(kParentShardsTag, depth, parent_shards, Compression::kFast));
    get_states_log(partition).append(record.states_extent, encode_keys(block, depth));
  }
}

void IterationFiles::close_layer(PartitionRecord& record, std::uint64_t state_count,
                                 std::uint64_t key_count) {
  record.cursor = record.end_offsets.empty() ? 0 : record.end_offsets.back();
  record.state_counts.push_back(state_count);
  record.key_counts.push_back(key_count);
  record.end_offsets.push_back(record.states_extent.bytes);
  record.spill_extent = {};
  record.spilled_key_count = 0;
}

void IterationFiles::add_spill(int partition, PartitionRecord& record, ConstKeySpan keys) const {
  get_spill_log(partition).append(
      record.spill_extent,
      encode_chunk(kSpillTag, static_cast<std::uint32_t>(record.state_counts.size()),
                   to_byte_planes(keys, ParentShards::kKept),
                   memory_ ? Compression::kDefault : Compression::kFast));
  record.spilled_key_count += keys.get_key_count();
}

void IterationFiles::sync(const IterationRecord& iteration, int first_partition,
                          int end_partition) const {
  std::vector<ChunkLog> files;
  for (int partition = first_partition; partition < end_partition; ++partition) {
    if (iteration.partitions[partition].states_extent.bytes > 0)
      files.push_back(get_states_log(partition));
    if (iteration.partitions[partition].spill_extent.bytes > 0)
      files.push_back(get_spill_log(partition));
  }
  ThreadPool(kSyncThreads).parallel_for(files.size(), [&](std::size_t job, int /*worker*/) {
    files[job].sync();
  });
  OpenFile(directory_, O_RDONLY).sync();
}

void IterationFiles::export_states(std::span<const CommittedExtent> extents, int depth,
                                   ChunkSink write) const {
  for (int partition = 0; partition < std::ssize(extents); ++partition) {
    for (LogReader log(get_states_log(partition), 0, extents[partition].bytes); log.read_next();) {
      if (log.get_header().has_tag(kKeysTag) && std::cmp_less(log.get_header().id, depth))
        write(log.get_chunk());
    }
  }
}

void IterationFiles::remove() const {
  if (!std::filesystem::exists(directory_)) return;
  for (int partition = 0; partition < kPartitionCount; ++partition) {
    get_states_log(partition).remove();
    get_spill_log(partition).remove();
  }
  std::error_code ignored_error;
  std::filesystem::remove(directory_, ignored_error);
}

BlockReader::BlockReader(const IterationFiles& files, const IterationRecord& iteration,
                         int partition, int depth, int word_count)
    : BlockReader(files.get_states_log(partition),
                  iteration.partitions[partition].get_start_offset(depth),
                  iteration.partitions[partition].end_offsets[depth], word_count) {}

bool BlockReader::read_next() {
  while (log_.read_next()) {
    if (log_.get_header().has_tag(kParentShardsTag)) {
      parent_shards_ = log_.decode_contents();
    } else {
      from_byte_planes(log_.decode_contents(), word_count_, keys_);
      return true;
    }
  }
  return false;
}

AnyKey BlockReader::attach_parent_shard(AnyKey state, std::size_t index) const {
  set_parent_shards({state.data(), 1, word_count_},
                    static_cast<std::uint8_t>(parent_shards_.at(index)));
  return state;
}

void set_parent_shards(KeySpan keys, int parent_shard) {
  const int last_word = keys.get_word_count() - 1;
  const Word shard_bits = static_cast<Word>(parent_shard) << kParentShardShift;
  for (Word* key : keys) key[last_word] = (key[last_word] & kStateMask) | shard_bits;
}

}  // namespace arcsolve
