// The checker's own hash table of states and their depths. A lookup compares the full key, so a
// hashing bug can only cause a missed state and the rejection of a valid certificate.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "solver/core/key_layout.h"
#include "solver/core/mapped_buffer.h"

namespace arcsolve {

class StateIndex {
 public:
  static constexpr std::uint32_t kMaxDepth = (1U << 20) - 1;

  static std::size_t count_bytes(std::uint64_t key_count, int word_count) {
    return (key_count * word_count + count_slots(key_count)) * sizeof(Word);
  }

  StateIndex(std::uint64_t capacity, KeyLayout layout, Effort& effort)
      : layout_(layout),
        capacity_(capacity),
        keys_(effort, capacity * layout.word_count),
        slots_(effort, count_slots(capacity)) {}

  // Thread-safe. Returns false if a state is already present at `depth`.
  bool add(std::span<const Word> keys, std::uint32_t depth);

  // Removes from `keys` the states stored at a depth of at most `depth`, and returns the remaining
  // keys. Call it only after every add() has returned.
  [[nodiscard]] std::span<Word> filter_missing(std::span<Word> keys, std::uint32_t depth) const;

 private:
  using Slot = std::uint64_t;  // 0 if empty, or the 1-based key index, depth and hash tag

  static std::size_t count_slots(std::uint64_t key_count) { return 2 * key_count + 1; }

  // Calls `visit(key, hash)` for each key, prefetching its slot and optionally the stored key.
  template <class Keys, class Key, class Visit>
  void for_each_hashed(std::span<Key> keys, bool prefetch_keys, const Visit& visit) const;
  template <class Keys>
  [[nodiscard]] bool matches_key(Slot slot, const Word* key, std::uint64_t hash) const;
  [[nodiscard]] std::size_t get_initial_slot(std::uint64_t hash) const;
  [[nodiscard]] std::size_t get_next_slot(std::size_t slot_index) const;
  [[nodiscard]] const Word* get_key(Slot slot) const;

  KeyLayout layout_;
  std::uint64_t capacity_;
  std::atomic<std::uint64_t> size_ = 0;
  MappedArray<Word> keys_;
  MappedArray<Slot> slots_;
};

}  // namespace arcsolve
