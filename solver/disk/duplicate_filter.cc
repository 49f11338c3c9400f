#include "solver/disk/duplicate_filter.h"

#include <algorithm>
#include <array>

#include "solver/core/key.h"

namespace arcsolve {
namespace {

constexpr std::size_t kSlotsPerKey = 2;
constexpr int kPositionBits = 26;
constexpr std::uint32_t kPositionMask = (1U << kPositionBits) - 1;
// Hash partitions are nearly equal in size. Each has capacity for 9/8 of the mean, plus this slack.
constexpr std::size_t kPartitionSlackKeys = 1024;

// The slot, tag, hash partition and file partition come from disjoint bits of the hash.
std::uint32_t compute_slot_tag(std::uint64_t hash) {
  return static_cast<std::uint32_t>(hash >> 32) << kPositionBits;
}
std::size_t get_slot_key_index(std::uint32_t slot) { return (slot & kPositionMask) - 1; }

std::uint64_t compute_hash_partition(std::uint64_t hash, std::uint64_t partition_count) {
  return (hash >> 40 & 0xFFFF) * partition_count >> 16;
}

}  // namespace

DuplicateFilter::DuplicateFilter(KeyLayout layout, std::size_t max_bytes, Effort& effort)
    : layout_(layout),
      max_key_count_(std::clamp<std::size_t>(
          max_bytes / (layout.word_count * sizeof(Word) + kSlotsPerKey * sizeof(std::uint32_t) + 1),
          4 * kPartitionSlackKeys, kPositionMask)),
      keys_(effort),
      slots_(effort) {}

std::uint64_t DuplicateFilter::count_hash_partitions(std::uint64_t key_count) const {
  return key_count <= max_key_count_
             ? 1
             : key_count / ((max_key_count_ - kPartitionSlackKeys) / 9 * 8) + 1;
}

void DuplicateFilter::begin_partition(std::uint64_t key_count, std::uint64_t partition_index) {
  partition_count_ = count_hash_partitions(key_count);
  partition_index_ = partition_index;
  capacity_ = std::min<std::uint64_t>(key_count, max_key_count_);
  size_ = 0;
  slot_count_ = kSlotsPerKey * capacity_ + 1;
  keys_.grow(capacity_ * layout_.word_count);
  slots_.grow(slot_count_);
  std::fill_n(slots_.data(), slot_count_, 0);
  is_erased_.assign(layout_.has_set ? 0 : capacity_, false);
}

// Calls `visit(key, slot, tag)` with the key's slot, or with the empty slot to insert it in.
template <class Keys, class Visit>
void DuplicateFilter::look_up_keys(std::span<const Word> keys, const Visit& visit) {
  constexpr int kWords = Keys::kWords;
  constexpr std::size_t kLookupBatchKeys = 128;
  std::array<std::uint64_t, kLookupBatchKeys> hashes;
  std::array<const Word*, kLookupBatchKeys> selected_keys;
  std::uint32_t* const slots = slots_.data();
  const Word* const stored_keys = keys_.data();
  const std::size_t slot_count = slot_count_;
  const auto get_initial_slot = [&](std::uint64_t hash) {
    return (hash & 0xFFFFFFFF) * slot_count >> 32;
  };
  for (auto remaining = make_fixed_key_span<kWords>(keys); !remaining.empty();) {
    std::size_t selected_count = 0;
    for (const Word* key : remaining.take_front(kLookupBatchKeys)) {
      const std::uint64_t hash = hashes[selected_count] = Keys::compute_hash(key);
      selected_keys[selected_count] = key;
      __builtin_prefetch(&slots[get_initial_slot(hash)]);
      selected_count += compute_hash_partition(hash, partition_count_) == partition_index_ ? 1 : 0;
    }
    for (std::size_t index = 0; index < selected_count; ++index) {
      __builtin_prefetch(stored_keys +
                         std::size_t{slots[get_initial_slot(hashes[index])] & kPositionMask} *
                             kWords);
    }
    for (std::size_t index = 0; index < selected_count; ++index) {
      const std::uint32_t tag = compute_slot_tag(hashes[index]);
      std::size_t slot_index = get_initial_slot(hashes[index]);
      for (; slots[slot_index] != 0;
           slot_index = slot_index + 1 == slot_count ? 0 : slot_index + 1) {
        const std::size_t key_index_plus_one = slots[slot_index] ^ tag;
        if (key_index_plus_one <= kPositionMask &&
            Keys::is_same_key(selected_keys[index],
                              stored_keys + (key_index_plus_one - 1) * kWords)) {
          break;
        }
      }
      visit(selected_keys[index], slots[slot_index], tag);
    }
  }
}

void DuplicateFilter::add(std::span<const Word> keys) {
  dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    look_up_keys<Keys>(keys, [&](const Word* key, std::uint32_t& slot, std::uint32_t tag) {
      if (slot != 0) {
        if (Keys::kHasSet) keys_[get_slot_key_index(slot) * Keys::kWords] |= key[0];
        return;
      }
      if (size_ == capacity_) throw LimitReached(Limit::kMemory);
      std::copy_n(key, Keys::kWords, &keys_[size_ * Keys::kWords]);
      slot = tag | static_cast<std::uint32_t>(++size_);
    });
  });
}

void DuplicateFilter::erase_duplicates(std::span<const Word> keys) {
  dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    look_up_keys<Keys>(keys, [&](const Word* key, std::uint32_t slot, std::uint32_t /*tag*/) {
      if (slot == 0) return;
      if (Keys::kHasSet) {
        keys_[get_slot_key_index(slot) * Keys::kWords] &= ~key[0];
      } else {
        is_erased_[get_slot_key_index(slot)] = true;
      }
    });
  });
}

KeySpan DuplicateFilter::finish() {
  return dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    constexpr int kWords = Keys::kWords;
    std::size_t output_count = 0;
    for (std::size_t index = 0; index < size_; ++index) {
      for (int word = 0; word < kWords; ++word) {
        keys_[output_count * kWords + word] = keys_[index * kWords + word];
      }
      output_count +=
          (Keys::kHasSet ? keys_[output_count * kWords] == 0 : is_erased_[index]) ? 0 : 1;
    }
    return KeySpan(keys_.data(), output_count, kWords);
  });
}

}  // namespace arcsolve
