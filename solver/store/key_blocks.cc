#include "solver/store/key_blocks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <utility>

#include "solver/core/key.h"
#include "solver/core/vectorized.h"
#include "solver/store/chunk_file.h"

namespace arcsolve {
namespace {

// One word of this many keys is transposed at a time, in loops simple enough to vectorize.
constexpr std::size_t kTileKeys = 512;
using Tile = std::array<Word, kTileKeys>;

void split_tile(const Tile& tile, std::size_t size, char* planes, std::size_t stride) {
  for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
    char* const plane = planes + byte * stride;
    for (std::size_t index = 0; index < size; ++index) {
      plane[index] = static_cast<char>(tile[index] >> (8 * byte));
    }
  }
}

void join_tile(const char* planes, std::size_t stride, std::size_t size, Tile& tile) {
  for (std::size_t index = 0; index < size; ++index) {
    std::array<std::uint32_t, 2> halves{};
    for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
      halves[byte / 4] |= std::uint32_t{static_cast<std::uint8_t>(planes[byte * stride + index])}
                          << (8 * (byte % 4));
    }
    tile[index] = halves[0] | Word{halves[1]} << 32;
  }
}

// Rotates `key` as one multiword integer, so that the parent shard bits are the lowest.
template <std::size_t kWords>
void rotate_parent_shard_low(std::array<Word, kWords>& key) {
  Word carry = key.back() >> kParentShardShift;
  for (Word& word : key)
    carry = std::exchange(word, word << kParentShardBits | carry) >> kParentShardShift;
}

template <std::size_t kWords>
void rotate_parent_shard_high(std::array<Word, kWords>& key) {
  Word carry = key.front() << kParentShardShift;
  for (auto word = key.rbegin(); word != key.rend(); ++word) {
    carry = std::exchange(*word, *word >> kParentShardBits | carry) << kParentShardShift;
  }
}

}  // namespace

void sort_keys(KeySpan keys) {
  dispatch_key_width(keys.get_word_count(), [&]<int kWords>(std::integral_constant<int, kWords>) {
    using Key = std::array<Word, kWords>;
    const std::span typed_keys(reinterpret_cast<Key*>(keys.data()), keys.get_key_count());
    std::ranges::for_each(typed_keys, rotate_parent_shard_low<kWords>);
    boost::sort::pdqsort_branchless(
        typed_keys.begin(), typed_keys.end(), [](const Key& a, const Key& b) {
          unsigned is_less = 0;
          for (int word = 0; word < kWords; ++word) {
            is_less = unsigned{a[word] < b[word]} | (unsigned{a[word] == b[word]} & is_less);
          }
          return is_less != 0;
        });
    std::ranges::for_each(typed_keys, rotate_parent_shard_high<kWords>);
  });
}

// Merging through a hash index leaves fewer keys to sort.
std::span<Word> merge_keys(std::span<Word> keys, KeyLayout layout) {
  const std::span<Word> merged = dispatch_key_layout(layout, [&]<class Keys>(Keys) {
    constexpr int kWords = Keys::kWords;
    std::vector<std::uint32_t> ends(std::bit_ceil(keys.size() / kWords * 2));  // 0 in a free slot
    std::uint32_t size = 0;
    for (const Word* key : make_fixed_key_span<kWords>(keys)) {
      std::size_t slot = Keys::compute_hash(key) & (ends.size() - 1);
      while (ends[slot] != 0 && !Keys::is_same_key(key, &keys[ends[slot] - kWords])) {
        slot = (slot + 1) & (ends.size() - 1);
      }
      if (ends[slot] == 0) {
        for (int word = 0; word < kWords; ++word) keys[size++] = key[word];
        ends[slot] = size;
        continue;
      }
      // The highest parent shard is kept, so that the result does not depend on the input's order.
      Word* const stored = &keys[ends[slot] - kWords];
      if (Keys::kHasSet) stored[0] |= key[0];
      stored[kWords - 1] = std::max(stored[kWords - 1], key[kWords - 1]);
    }
    return keys.first(size);
  });
  sort_keys({merged, layout.word_count});
  return merged;
}

std::string encode_keys(ConstKeySpan keys, int depth) {
  return encode_chunk(kKeysTag, depth, to_byte_planes(keys, ParentShards::kDropped));
}

std::string to_byte_planes(ConstKeySpan keys, ParentShards parent_shards) {
  const std::size_t key_count = keys.get_key_count();
  const int word_count = keys.get_word_count();
  std::string planes(keys.get_words().size_bytes(), '\0');
  run_vectorized([&] {
    Tile tile;
    for (int word = 0; word < word_count; ++word) {
      const Word mask =
          parent_shards == ParentShards::kDropped && word == word_count - 1 ? kStateMask : ~Word{0};
      Word previous = 0;
      for (std::size_t first_index = 0; first_index < key_count; first_index += kTileKeys) {
        const std::size_t size = std::min(kTileKeys, key_count - first_index);
        for (std::size_t index = 0; index < size; ++index) {
          const Word value = keys[first_index + index][word] & mask;
          tile[index] = value ^ std::exchange(previous, value);
        }
        split_tile(tile, size, &planes[sizeof(Word) * word * key_count + first_index], key_count);
      }
    }
  });
  return planes;
}

void from_byte_planes(std::string_view planes, int word_count, std::vector<Word>& keys) {
  const std::size_t key_count = planes.size() / sizeof(Word) / word_count;
  keys.resize(key_count * word_count);
  run_vectorized([planes, word_count, key_count, output = keys.data()] {
    Tile tile;
    for (int word = 0; word < word_count; ++word) {
      Word value = 0;
      for (std::size_t first_index = 0; first_index < key_count; first_index += kTileKeys) {
        const std::size_t size = std::min(kTileKeys, key_count - first_index);
        join_tile(&planes[sizeof(Word) * word * key_count + first_index], key_count, size, tile);
        for (std::size_t index = 0; index < size; ++index) {
          output[(first_index + index) * word_count + word] = value ^= tile[index];
        }
      }
    }
  });
}

}  // namespace arcsolve
