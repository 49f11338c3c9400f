#include "solver/search/state_table.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <algorithm>
#include <bit>

#include "solver/core/key.h"
#include "solver/core/vectorized.h"

namespace arcsolve {
namespace {

constexpr int kBucketSlots = 16;
constexpr std::size_t kMaxShardKeys = std::size_t{1} << 24;
constexpr double kMaxMeanKeysPerBucket = 13.2;
constexpr std::size_t kPrefetchGroupKeys = 32;  // keys whose cache misses overlap

// The job count of for_each_shard() at `min_parallel_keys`; it grows with the key count.
constexpr std::size_t kMinParallelShardJobs = 8;

// Each shard takes a whole block of keys at once, so a small memory limit gets fewer shards.
int choose_shard_bits(const Effort& effort) {
  const std::size_t limit_mebibytes = effort.get_memory_limit() >> 20;
  if (effort.get_thread_count() > 16 || limit_mebibytes > 16384) return kParentShardBits;
  return std::clamp(std::bit_width(limit_mebibytes), 1, 6);
}

}  // namespace

struct alignas(64) StateTable::Bucket {
  using Tags = std::uint8_t __attribute__((vector_size(kBucketSlots)));

  Tags tags;  // 0 in the free slots, which come last
  std::array<std::uint16_t, kBucketSlots> position_low;
  std::array<std::uint8_t, kBucketSlots> position_high;

  // Returns a mask with one bit for each slot whose tag equals `tag`.
  [[nodiscard]] unsigned match_tag(std::uint8_t tag) const {
    const auto equal = tags == tag;
#if defined(__SSE2__)
    return _mm_movemask_epi8(std::bit_cast<__m128i>(equal));
#else
    unsigned match_mask = 0;
    for (int slot = 0; slot < kBucketSlots; ++slot) match_mask |= (equal[slot] & 1U) << slot;
    return match_mask;
#endif
  }

  [[nodiscard]] bool is_full() const { return tags[kBucketSlots - 1] != 0; }

  // If `match_mask` is 0, returns an arbitrary valid position, or 0.
  [[nodiscard]] std::uint32_t get_first_position(unsigned match_mask) const {
    const int slot = std::countr_zero(match_mask) % kBucketSlots;
    return position_low[slot] | std::uint32_t{position_high[slot]} << 16;
  }

  void add(std::uint8_t tag, std::uint32_t position) {
    const int slot = std::countr_zero(match_tag(0)) % kBucketSlots;
    tags[slot] = tag;
    position_low[slot] = static_cast<std::uint16_t>(position);
    position_high[slot] = static_cast<std::uint8_t>(position >> 16);
  }
};

template <class Keys>
class StateTable::ShardIndex {
  static constexpr int kWords = Keys::kWords;

 public:
  ShardIndex(const StateTable& table, int shard)
      : keys_(table.get_key_address(shard, 0, kWords)),
        shard_bits_(table.shard_bits_),
        bucket_count_(table.buckets_per_shard_),
        buckets_(static_cast<Bucket*>(table.index_.data()) + shard * bucket_count_) {}

  // Returns the position of `key`. If it is absent, `free_bucket` is the bucket to insert it in.
  std::optional<std::uint32_t> find(const Word* key, std::uint64_t hash,
                                    Bucket*& free_bucket) const {
    for (free_bucket = get_initial_bucket(hash);; free_bucket = get_next_bucket(free_bucket)) {
      for (unsigned match_mask = free_bucket->match_tag(compute_tag(hash)); match_mask != 0;
           match_mask &= match_mask - 1) {
        const std::uint32_t position = free_bucket->get_first_position(match_mask);
        if (Keys::is_same_key(key, get_stored_key(position))) return position;
      }
      if (!free_bucket->is_full()) return std::nullopt;
    }
  }

  [[nodiscard]] Bucket* get_initial_bucket(std::uint64_t hash) const {
    return buckets_ + ((hash & 0xFFFFFFFF) * bucket_count_ >> 32);
  }

  // Returns the position of the first key in the initial bucket whose tag matches `hash`, or 0.
  [[nodiscard]] std::uint32_t find_candidate(std::uint64_t hash) const {
    const Bucket& bucket = *get_initial_bucket(hash);
    const unsigned match_mask = bucket.match_tag(compute_tag(hash));
    return bucket.get_first_position(match_mask) * (match_mask != 0);
  }

  // A three-stage pipeline over groups of keys, so that their cache misses overlap: prefetch the
  // bucket, prefetch the candidate key, then compare. Most duplicates are resolved by that
  // comparison, without a branch.
  std::uint32_t insert(std::span<const Word> keys, std::uint32_t size,
                       std::span<std::uint32_t> positions) const {
    struct Group {
      const Word* keys;
      std::size_t key_count = 0;
      std::array<std::uint64_t, kPrefetchGroupKeys> hashes;
      std::array<std::uint32_t, kPrefetchGroupKeys> positions;  // of candidates, then of the keys
      std::array<const Word*, kPrefetchGroupKeys> candidate_keys;
    };
    std::array<Group, 3> groups;
    const std::size_t key_count = keys.size() / kWords;
    for (std::size_t step = 0; step * kPrefetchGroupKeys < key_count + 2 * kPrefetchGroupKeys;
         ++step) {
      Group& hash_stage = groups[(step + 2) % 3];
      const std::size_t first_index = std::min(step * kPrefetchGroupKeys, key_count);
      hash_stage.keys = keys.data() + first_index * kWords;
      hash_stage.key_count = std::min(kPrefetchGroupKeys, key_count - first_index);
      for (std::size_t index = 0; index < hash_stage.key_count; ++index) {
        hash_stage.hashes[index] = Keys::compute_hash(hash_stage.keys + index * kWords);
        prefetch_line(get_initial_bucket(hash_stage.hashes[index]));
      }

      Group& probe_stage = groups[(step + 1) % 3];
      for (std::size_t index = 0; index < probe_stage.key_count; ++index) {
        probe_stage.positions[index] = find_candidate(probe_stage.hashes[index]);
        probe_stage.candidate_keys[index] = get_stored_key(probe_stage.positions[index]);
        prefetch_line(probe_stage.candidate_keys[index]);
      }

      Group& compare_stage = groups[step % 3];
      std::uint64_t unresolved_mask = 0;
      for (std::size_t index = 0; index < compare_stage.key_count; ++index) {
        const bool is_duplicate = is_same_state(compare_stage.keys + index * kWords,
                                                compare_stage.candidate_keys[index], kWords);
        unresolved_mask |= std::uint64_t{!is_duplicate || size == 0} << index;
      }
      for (; unresolved_mask != 0; unresolved_mask &= unresolved_mask - 1) {
        const int index = std::countr_zero(unresolved_mask);
        const Word* const key = compare_stage.keys + index * kWords;
        Bucket* free_bucket = nullptr;
        const std::optional<std::uint32_t> position =
            find(key, compare_stage.hashes[index], free_bucket);
        compare_stage.positions[index] = position.value_or(size);
        if (position) continue;
        std::copy_n(key, kWords, get_stored_key(size));
        free_bucket->add(compute_tag(compare_stage.hashes[index]), size++);
      }
      if (!positions.empty() && compare_stage.key_count > 0) {
        std::copy_n(compare_stage.positions.begin(), compare_stage.key_count,
                    &positions[(step - 2) * kPrefetchGroupKeys]);
      }
    }
    return size;
  }

  std::span<Word> insert_sets(std::span<Word> keys, std::uint32_t& size) const {
    std::size_t output_offset = 0;
    std::array<std::uint64_t, kPrefetchGroupKeys> hashes;
    for (auto remaining = make_fixed_key_span<kWords>(keys); !remaining.empty();) {
      const auto group = remaining.take_front(kPrefetchGroupKeys);
      for (std::size_t index = 0; index < group.get_key_count(); ++index) {
        prefetch_line(get_initial_bucket(hashes[index] = Keys::compute_hash(group[index])));
      }
      for (const std::uint64_t hash : std::span(hashes).first(group.get_key_count())) {
        prefetch_line(get_stored_key(find_candidate(hash)));
      }
      for (std::size_t index = 0; index < group.get_key_count(); ++index) {
        Word* const key = group[index];
        key[0] = insert_key(key, hashes[index], size).new_states;
        for (int word = 0; word < kWords; ++word) keys[output_offset + word] = key[word];
        output_offset += key[0] == 0 ? 0 : kWords;
      }
    }
    return keys.first(output_offset);
  }

  struct Insertion {
    std::uint32_t position;
    Word new_states;  // for a set key: those of its bitset that were not stored
  };

  [[gnu::always_inline]] Insertion insert_key(const Word* key, std::uint64_t hash,
                                              std::uint32_t& size) const {
    Bucket* free_bucket = nullptr;
    if (const auto position = find(key, hash, free_bucket)) {
      Word& stored_states = *get_stored_key(*position);
      const Word new_states = Keys::kHasSet ? key[0] & ~stored_states : 0;
      stored_states |= new_states;
      return {*position, new_states};
    }
    std::copy_n(key, kWords, get_stored_key(size));
    free_bucket->add(compute_tag(hash), size);
    return {size++, key[0]};
  }

  void index_stored_keys(std::uint32_t size) const {
    std::array<std::uint64_t, 1U << kBlockBits> hashes;
    for (std::uint32_t first_index = 0; first_index < size; first_index += hashes.size()) {
      const std::uint32_t key_count = std::min<std::uint32_t>(hashes.size(), size - first_index);
      const Word* const block = get_stored_key(first_index);
      for (std::uint32_t index = 0; index < key_count; ++index) {
        hashes[index] = Keys::compute_hash(block + index * kWords);
        prefetch_line(get_initial_bucket(hashes[index]));
      }
      for (std::uint32_t index = 0; index < key_count; ++index) {
        Bucket* free_bucket = get_initial_bucket(hashes[index]);
        while (free_bucket->is_full()) free_bucket = get_next_bucket(free_bucket);
        free_bucket->add(compute_tag(hashes[index]), first_index + index);
      }
    }
  }

 private:
  // The shard, the tag and the bucket come from separate bits of the hash.
  static std::uint8_t compute_tag(std::uint64_t hash) {
    return static_cast<std::uint8_t>((hash >> 32 & 0xFFFF) * 255 >> 16) + 1;
  }
  [[nodiscard]] Bucket* get_next_bucket(Bucket* bucket) const {
    return bucket + 1 == buckets_ + bucket_count_ ? buckets_ : bucket + 1;
  }
  [[nodiscard]] Word* get_stored_key(std::uint32_t position) const {
    return keys_ + get_offset_in_shard(position, shard_bits_) * kWords;
  }

  Word* keys_;  // the shard's first block
  int shard_bits_;
  std::size_t bucket_count_;
  Bucket* buckets_;
};

StateTable::StateTable(KeyLayout layout, Effort& effort, const StateTable* sibling)
    : effort_(effort),
      layout_(layout),
      shard_bits_(sibling != nullptr ? sibling->shard_bits_ : choose_shard_bits(effort)),
      shards_(std::size_t{1} << shard_bits_),
      keys_(effort),
      index_(effort),
      worker_buffers_(effort.get_thread_count()) {
  reserve(1);
}

std::uint64_t StateTable::size() const {
  std::uint64_t key_count = 0;
  for (const Shard& shard : shards_) key_count += shard.size;
  return key_count;
}

std::optional<StateTable::Location> StateTable::find(const Word* key) const {
  return dispatch_key_layout(layout_, [&]<class Keys>(Keys) -> std::optional<Location> {
    const std::uint64_t hash = Keys::compute_hash(key);
    const int shard = get_group_index(hash, shard_bits_);
    Bucket* free_bucket = nullptr;
    const auto position = ShardIndex<Keys>(*this, shard).find(key, hash, free_bucket);
    if (!position) return std::nullopt;
    return Location{shard, *position};
  });
}

void StateTable::sort_by_shard(std::span<const Word> keys, std::span<const Priority> priorities,
                               KeyGroups& key_groups) const {
  key_groups.fill_by_hash(keys, layout_, priorities, shard_bits_);
}

void StateTable::for_each_shard(std::size_t key_count, std::size_t min_parallel_keys,
                                absl::FunctionRef<void(int, int)> process_shard) const {
  const std::size_t job_count =
      key_count < min_parallel_keys
          ? 1
          : std::min(shards_.size(), kMinParallelShardJobs * key_count / min_parallel_keys);
  effort_.parallel_for(job_count, [&](std::size_t job, int worker) {
    for (std::size_t shard = job; shard < shards_.size(); shard += job_count) {
      process_shard(static_cast<int>(shard), worker);
    }
  });
}

void StateTable::reserve(std::size_t extra_key_count) {
  const std::size_t required_count =
      std::ranges::max(shards_, {}, &Shard::size).size + extra_key_count;
  if (required_count > kMaxShardKeys) throw LimitReached(Limit::kMemory);
  const auto count_words = [&](std::size_t key_count) {
    return (((key_count >> kBlockBits) + 1) << (kBlockBits + shard_bits_)) * layout_.word_count;
  };
  if (count_words(required_count) > keys_.size())
    keys_.grow(count_words(required_count + required_count / 32));
  if (static_cast<double>(required_count) >
      kMaxMeanKeysPerBucket * static_cast<double>(buckets_per_shard_)) {
    rebuild_index(required_count);
  }
}

void StateTable::rebuild_index(std::size_t keys_per_shard) {
  const std::size_t bytes_per_bucket = sizeof(Bucket) * shards_.size();
  const auto min_buckets =
      static_cast<std::size_t>(static_cast<double>(keys_per_shard) / kMaxMeanKeysPerBucket) + 1;
  index_.release();
  buckets_per_shard_ = 0;
  // Near the memory limit, leave a proportional part of `free_bytes` for the keys.
  const std::size_t free_bytes = effort_.get_free_memory();
  const std::size_t extra_buckets =
      std::min(min_buckets, (free_bytes - std::min(free_bytes, min_buckets * bytes_per_bucket)) /
                                (2 * layout_.word_count + 1) / bytes_per_bucket);
  index_.grow((min_buckets + std::max(extra_buckets, min_buckets / 16)) * bytes_per_bucket);
  buckets_per_shard_ = index_.size() / bytes_per_bucket;
  for_each_shard(size(), kMinParallelInsertKeys, [&](int shard, int /*worker*/) {
    dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
      ShardIndex<Keys>(*this, shard).index_stored_keys(size(shard));
    });
  });
}

void StateTable::insert(int shard, std::span<const Word> keys, std::span<std::uint32_t> positions) {
  shards_[shard].size = dispatch_key_width(layout_.word_count, [&](auto word_count) {
    const ShardIndex<FixedLayout<word_count, false>> index(*this, shard);
    return run_vectorized<MaxIsa::kAvx2>(
        [&] { return index.insert(keys, size(shard), positions); });
  });
}

std::span<Word> StateTable::insert_sets(int shard, std::span<Word> keys) {
  return dispatch_key_width(layout_.word_count, [&](auto word_count) {
    return ShardIndex<FixedLayout<word_count, (word_count > 1)>>(*this, shard)
        .insert_sets(keys, shards_[shard].size);
  });
}

std::uint32_t StateTable::insert_key(int shard, const Word* key) {
  return dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    return ShardIndex<Keys>(*this, shard)
        .insert_key(key, Keys::compute_hash(key), shards_[shard].size)
        .position;
  });
}

void StateTable::insert(std::span<const KeyGroups> batches) {
  std::vector<std::size_t> key_counts(get_shard_count());
  for (const KeyGroups& key_groups : batches) {
    for (int shard = 0; shard < get_shard_count(); ++shard)
      key_counts[shard] += key_groups.size(shard);
  }
  const std::size_t max_key_count = std::ranges::max(key_counts);
  reserve(max_key_count);
  const std::size_t key_count = max_key_count * get_shard_count();
  for_each_shard(key_count, kMinParallelInsertKeys, [&](int shard, int worker) {
    if (key_counts[shard] == 0) return;
    std::vector<Word>& keys = worker_buffers_[worker].keys;
    gather_group(batches, shard, layout_.word_count, keys);
    insert(shard, keys);
  });
}

}  // namespace arcsolve
