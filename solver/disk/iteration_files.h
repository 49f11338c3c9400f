// The logs of one iteration. Each partition has a states log, with its layers in order, and a spill
// log, with successors for the next layer. Each block of a layer is a certificate chunk, preceded
// by a chunk of its parent shards. Only one thread at a time may access a partition.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/core/key_layout.h"
#include "solver/disk/iteration_record.h"
#include "solver/store/key_blocks.h"

namespace arcsolve {

inline constexpr std::size_t kBlockKeys = kMaxBlockKeys / 2;

class IterationFiles {
 public:
  IterationFiles(const std::filesystem::path& directory, int iteration_id);

  // Keeps the logs in memory. Copies of this object share them.
  explicit IterationFiles(Effort& effort);

  [[nodiscard]] bool is_in_memory() const { return memory_ != nullptr; }
  [[nodiscard]] const std::filesystem::path& get_directory() const { return directory_; }
  [[nodiscard]] ChunkLog get_states_log(int partition) const;
  [[nodiscard]] ChunkLog get_spill_log(int partition) const;

  // Appends the sorted `keys` to the open layer of `partition`.
  void add_states(int partition, PartitionRecord& record, ConstKeySpan keys) const;

  // Closes the open layer, and resets the cursor and the spill extent of `record`.
  static void close_layer(PartitionRecord& record, std::uint64_t state_count,
                          std::uint64_t key_count);

  // `keys` holds at most kBlockKeys keys.
  void add_spill(int partition, PartitionRecord& record, ConstKeySpan keys) const;

  // Blocks until the logs of the partitions in [first_partition, end_partition) are durable.
  void sync(const IterationRecord& iteration, int first_partition, int end_partition) const;

  // Passes the states of depths below `depth` to `write`, as chunks of keys. `extents` is indexed
  // by partition.
  void export_states(std::span<const CommittedExtent> extents, int depth, ChunkSink write) const;

  // Removes the logs, and then the directory if it is empty.
  void remove() const;

 private:
  std::filesystem::path directory_;
  std::shared_ptr<std::vector<MappedBuffer>> memory_;
};

// Reads blocks of keys from a states log or a spill log.
class BlockReader {
 public:
  BlockReader(const ChunkLog& log, std::uint64_t begin_offset, std::uint64_t end_offset,
              int word_count)
      : log_(log, begin_offset, end_offset), word_count_(word_count) {}
  BlockReader(const IterationFiles& files, const IterationRecord& iteration, int partition,
              int depth, int word_count);

  bool read_next();

  [[nodiscard]] std::uint64_t get_next_offset() const { return log_.get_next_offset(); }
  // Keys from a states log have no parent shards.
  [[nodiscard]] KeySpan get_keys() { return {keys_, word_count_}; }
  // Returns `state`, a state of the key at `index`, with that key's parent shard.
  [[nodiscard]] AnyKey attach_parent_shard(AnyKey state, std::size_t index) const;

 private:
  LogReader log_;
  int word_count_;
  std::string parent_shards_;
  std::vector<Word> keys_;
};

void set_parent_shards(KeySpan keys, int parent_shard);

}  // namespace arcsolve
