#include "solver/search/key_groups.h"

#include <array>
#include <cstring>
#include <numeric>

namespace arcsolve {
namespace {

template <int kWords, class Hash>
void fill_key_groups(KeyGroups& groups, std::span<const Word> keys,
                     std::span<const Priority> priorities, int group_bits, const Hash& get_hash) {
  const std::size_t key_count = keys.size() / kWords;
  const int group_count = 1 << group_bits;
  std::vector<std::uint16_t> group_indices(key_count);
  std::array<std::uint32_t, (1U << kParentShardBits) + 1> next_offsets{};
  for (std::size_t index = 0; index < key_count; ++index) {
    group_indices[index] = static_cast<std::uint16_t>(get_group_index(get_hash(index), group_bits));
    ++next_offsets[group_indices[index] + 1];
  }
  std::partial_sum(next_offsets.begin(), next_offsets.begin() + group_count + 1,
                   next_offsets.begin());
  groups.offsets.assign(next_offsets.begin(), next_offsets.begin() + group_count + 1);
  groups.keys.reserve(keys.size());  // unlike resize(), this doesn't overallocate
  groups.keys.resize(keys.size());
  groups.priorities.resize(priorities.size());
  const std::span<Word> sorted_keys = groups.keys;
  for (std::size_t index = 0; index < key_count; ++index) {
    const std::size_t target_index = next_offsets[group_indices[index]]++;
    std::memcpy(&sorted_keys[target_index * kWords], &keys[index * kWords], kWords * sizeof(Word));
    if (!priorities.empty()) groups.priorities[target_index] = priorities[index];
  }
}

}  // namespace

void KeyGroups::fill_by_hash(std::span<const Word> unsorted_keys, KeyLayout layout,
                             std::span<const Priority> key_priorities, int group_bits) {
  dispatch_key_layout(layout, [&]<class Keys>(Keys) {
    fill_key_groups<Keys::kWords>(*this, unsorted_keys, key_priorities, group_bits,
                                  [&](std::size_t index) {
                                    return Keys::compute_hash(&unsorted_keys[index * Keys::kWords]);
                                  });
  });
}

void KeyGroups::fill_by_diversity_class(std::span<const Word> unsorted_keys, int word_count,
                                        std::span<const Priority> key_priorities, int group_bits) {
  dispatch_key_width(word_count, [&]<int kWords>(std::integral_constant<int, kWords>) {
    fill_key_groups<kWords>(
        *this, unsorted_keys, key_priorities, group_bits, [&](std::size_t index) {
          const Word diversity_class = static_cast<std::uint32_t>(key_priorities[index]);
          return hash_key<1>(&diversity_class);
        });
  });
}

void KeyGroups::fill_by_concatenation(std::span<const std::vector<Word>> groups, int word_count) {
  *this = {.offsets = {0}};
  for (const std::vector<Word>& group : groups) {
    offsets.push_back(offsets.back() + static_cast<std::uint32_t>(group.size() / word_count));
  }
  keys.reserve(std::size_t{offsets.back()} * word_count);
  for (const std::vector<Word>& group : groups) keys.append_range(group);
}

void gather_group(std::span<const KeyGroups> batches, int group_index, int word_count,
                  std::vector<Word>& keys) {
  std::size_t key_count = 0;
  for (const KeyGroups& groups : batches) key_count += groups.size(group_index);
  keys.clear();
  keys.reserve(key_count * word_count);
  for (const KeyGroups& groups : batches) {
    const std::span<const Word> group_keys = groups.get_group(group_index, word_count);
    keys.insert(keys.end(), group_keys.begin(), group_keys.end());
  }
}

std::size_t count_bytes(std::span<const KeyGroups> batches) {
  std::size_t bytes = 0;
  for (const auto& [keys, priorities, offsets] : batches) {
    bytes += sizeof(KeyGroups) + keys.capacity() * sizeof(Word) +
             priorities.capacity() * sizeof(Priority) + offsets.capacity() * sizeof(std::uint32_t);
  }
  return bytes;
}

}  // namespace arcsolve
