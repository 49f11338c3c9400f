#include "checker/core/state_index.h"

#include <algorithm>
#include <array>

namespace arcsolve {
namespace {

constexpr int kTagBits = 8;
constexpr int kKeyIndexShift = 28;
constexpr std::size_t kHashBatchSize = 32;

std::uint64_t get_slot_tag(std::uint64_t hash) { return hash % (1U << kTagBits); }
std::uint32_t get_slot_depth(std::uint64_t slot) {
  return slot >> kTagBits & StateIndex::kMaxDepth;
}

// A key without a set has one state.
template <class Keys>
Word get_key_state_set(const Word* key) {
  return Keys::kHasSet ? key[0] : 1;
}

}  // namespace

std::size_t StateIndex::get_initial_slot(std::uint64_t hash) const {
  return static_cast<std::size_t>(static_cast<__uint128_t>(hash) * slots_.size() >> kWordBits);
}

std::size_t StateIndex::get_next_slot(std::size_t slot_index) const {
  return slot_index + 1 == slots_.size() ? 0 : slot_index + 1;
}

const Word* StateIndex::get_key(Slot slot) const {
  return keys_.data() + (std::max<Slot>(slot >> kKeyIndexShift, 1) - 1) * layout_.word_count;
}

template <class Keys>
bool StateIndex::matches_key(Slot slot, const Word* key, std::uint64_t hash) const {
  return get_slot_tag(slot) == get_slot_tag(hash) && Keys::is_same_key(get_key(slot), key);
}

template <class Keys, class Key, class Visit>
void StateIndex::for_each_hashed(std::span<Key> keys, bool prefetch_keys,
                                 const Visit& visit) const {
  std::array<std::uint64_t, kHashBatchSize> hashes;
  for (auto remaining = make_fixed_key_span<Keys::kWords>(keys); !remaining.empty();) {
    const auto batch = remaining.take_front(kHashBatchSize);
    const std::size_t key_count = batch.get_key_count();
    for (std::size_t index = 0; index < key_count; ++index) {
      prefetch_line(&slots_[get_initial_slot(hashes[index] = Keys::compute_hash(batch[index]))]);
    }
    for (std::size_t index = 0; prefetch_keys && index < key_count; ++index) {
      prefetch_line(get_key(slots_[get_initial_slot(hashes[index])]));
    }
    for (std::size_t index = 0; index < key_count; ++index) visit(batch[index], hashes[index]);
  }
}

bool StateIndex::add(std::span<const Word> keys, std::uint32_t depth) {
  const std::uint64_t key_count = keys.size() / layout_.word_count;
  std::uint64_t key_index = size_.fetch_add(key_count);
  if (key_index + key_count > capacity_) throw LimitReached(Limit::kMemory);
  std::ranges::copy(keys, keys_.data() + key_index * layout_.word_count);
  bool distinct = true;
  dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    for_each_hashed<Keys>(keys, false, [&](const Word* key, std::uint64_t hash) {
      const Slot entry = ++key_index << kKeyIndexShift | depth << kTagBits | get_slot_tag(hash);
      distinct &= get_key_state_set<Keys>(key) != 0;
      for (std::size_t slot_index = get_initial_slot(hash); distinct;
           slot_index = get_next_slot(slot_index)) {
        Slot other = 0;
        if (std::atomic_ref(slots_[slot_index]).compare_exchange_strong(other, entry)) break;
        distinct = !matches_key<Keys>(other, key, hash) || get_slot_depth(other) != depth ||
                   (get_key_state_set<Keys>(key) & get_key_state_set<Keys>(get_key(other))) == 0;
      }
    });
  });
  return distinct;
}

std::span<Word> StateIndex::filter_missing(std::span<Word> keys, std::uint32_t depth) const {
  std::size_t write_offset = 0;
  dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    for_each_hashed<Keys>(keys, true, [&](Word* key, std::uint64_t hash) {
      Word missing = get_key_state_set<Keys>(key);
      for (std::size_t slot_index = get_initial_slot(hash); missing != 0 && slots_[slot_index] != 0;
           slot_index = get_next_slot(slot_index)) {
        if (get_slot_depth(slots_[slot_index]) <= depth &&
            matches_key<Keys>(slots_[slot_index], key, hash)) {
          missing &= ~get_key_state_set<Keys>(get_key(slots_[slot_index]));
        }
      }
      if (missing == 0) return;
      if (Keys::kHasSet) key[0] = missing;
      for (int word = 0; word < Keys::kWords; ++word) keys[write_offset++] = key[word];
    });
  });
  return keys.first(write_offset);
}

}  // namespace arcsolve
