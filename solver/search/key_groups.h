// A batch of keys sorted by group, so that each group's consumer reads one contiguous range.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/core/space.h"

namespace arcsolve {

// The group index is the top `group_bits` of `hash`; `group_bits` is at most kParentShardBits.
constexpr int get_group_index(std::uint64_t hash, int group_bits) {
  return static_cast<int>(hash >> (kWordBits - group_bits));
}

struct KeyGroups {
  std::vector<Word> keys;
  std::vector<Priority> priorities;    // empty, or one for each key
  std::vector<std::uint32_t> offsets;  // of each group's first key, then the key count

  [[nodiscard]] std::size_t size(int group_index) const {
    return offsets[group_index + 1] - offsets[group_index];
  }
  [[nodiscard]] std::span<const Word> get_group(int group_index, int word_count) const {
    return std::span(keys).subspan(std::size_t{offsets[group_index]} * word_count,
                                   size(group_index) * word_count);
  }

  void fill_by_hash(std::span<const Word> unsorted_keys, KeyLayout layout,
                    std::span<const Priority> key_priorities, int group_bits);
  void fill_by_diversity_class(std::span<const Word> unsorted_keys, int word_count,
                               std::span<const Priority> key_priorities, int group_bits);
  // `groups` has the keys of each group.
  void fill_by_concatenation(std::span<const std::vector<Word>> groups, int word_count);
};

// Replaces `keys` with the concatenation of group `group_index` of all `batches`.
void gather_group(std::span<const KeyGroups> batches, int group_index, int word_count,
                  std::vector<Word>& keys);

std::size_t count_bytes(std::span<const KeyGroups> batches);

}  // namespace arcsolve
