// The exact transposition table. A key's hash selects its shard, and only one thread at a time
// accesses a shard, so there are no locks and the contents don't depend on the thread count.
//
// Each key is stored once, in its shard's insertion order, so a layer of a search is a range in
// each shard. Lookups use an index of 4 bytes per slot: a bucket holds 16 hash tags and 16
// positions in one cache line, and a tag match is confirmed by comparing the whole key. The index
// grows by being freed and rebuilt from the keys. A shard holds at most 2^24 keys.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/core/abseil.h"
#include "solver/core/bits.h"
#include "solver/core/mapped_buffer.h"
#include "solver/search/key_groups.h"

namespace arcsolve {

class StateTable {
 public:
  // With fewer keys, waking other threads costs more than it saves: for a pass that only inserts
  // the keys, and for one that also merges or prunes them.
  static constexpr std::size_t kMinParallelInsertKeys = 2048;
  static constexpr std::size_t kMinParallelPruneKeys = 256;

  // Keys have the same shards as in `sibling`, unless it is null.
  StateTable(KeyLayout layout, Effort& effort, const StateTable* sibling = nullptr);

  [[nodiscard]] KeyLayout get_layout() const { return layout_; }

  [[nodiscard]] int get_key_word_count() const { return layout_.word_count; }
  [[nodiscard]] int get_shard_count() const { return static_cast<int>(shards_.size()); }
  [[nodiscard]] std::uint32_t size(int shard) const { return shards_[shard].size; }
  [[nodiscard]] std::uint64_t size() const;

  // Valid until the next reserve().
  [[nodiscard]] const Word* get_key(int shard, std::uint32_t position) const {
    return get_key_address(shard, position, layout_.word_count);
  }

  // For side arrays: each stored key has its own index below count_slots(), which reserve() raises.
  [[nodiscard]] std::size_t get_slot_index(int shard, std::uint32_t position) const {
    return (std::size_t{1} << kBlockBits) * shard + get_offset_in_shard(position, shard_bits_);
  }
  [[nodiscard]] std::size_t count_slots() const { return keys_.size() / layout_.word_count; }

  struct Location {
    int shard;
    std::uint32_t position;
  };
  [[nodiscard]] std::optional<Location> find(const Word* key) const;

  // `priorities` may be empty. Thread-safe.
  void sort_by_shard(std::span<const Word> keys, std::span<const Priority> priorities,
                     KeyGroups& key_groups) const;

  // Calls `process_shard(shard, worker)` for each shard, on all threads if `key_count` is at least
  // `min_parallel_keys`. May throw LimitReached.
  void for_each_shard(std::size_t key_count, std::size_t min_parallel_keys,
                      absl::FunctionRef<void(int, int)> process_shard) const;

  // Reserves capacity for `extra_key_count` more keys in every shard. If it throws LimitReached,
  // the keys can still be read, but find() and insert() must not be called.
  void reserve(std::size_t extra_key_count);

  // Inserts the new keys, with their parent shards. `keys` must belong to `shard` and fit in the
  // reserved capacity. Unless `positions` is empty, it receives each key's position in the shard.
  void insert(int shard, std::span<const Word> keys, std::span<std::uint32_t> positions = {});

  // Like insert(), for set keys, no two of which differ only in their bitsets. The table stores the
  // union of the bitsets. Returns the keys that have new states, reduced to those states.
  std::span<Word> insert_sets(int shard, std::span<Word> keys);

  // Inserts one key of either kind, and returns its position in `shard`.
  std::uint32_t insert_key(int shard, const Word* key);

  // Reserves and inserts on all threads.
  void insert(std::span<const KeyGroups> batches);

 private:
  struct Bucket;
  template <class Keys>
  class ShardIndex;

  struct alignas(64) Shard {
    std::uint32_t size = 0;
  };

  struct alignas(64) WorkerBuffer {
    std::vector<Word> keys;
  };

  // Shards grow at the same rate, so their blocks can interleave in one dense array.
  static constexpr int kBlockBits = 9;

  static std::size_t get_offset_in_shard(std::size_t position, int shard_bits) {
    return (position >> kBlockBits << kBlockBits << shard_bits) + position % (1U << kBlockBits);
  }

  [[nodiscard]] Word* get_key_address(int shard, std::uint32_t position, int word_count) const {
    return &keys_[get_slot_index(shard, position) * word_count];
  }

  void rebuild_index(std::size_t keys_per_shard);

  Effort& effort_;
  KeyLayout layout_;
  int shard_bits_;
  std::vector<Shard> shards_;
  MappedArray<Word> keys_;
  MappedBuffer index_;
  std::size_t buckets_per_shard_ = 0;
  std::vector<WorkerBuffer> worker_buffers_;
};

}  // namespace arcsolve
