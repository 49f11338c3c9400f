// A compressible encoding of blocks of keys. Sorted keys share their high bits, so each is stored
// as its XOR with the previous key, and the result is transposed into byte planes. That produces
// long runs of zeros.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/core/key_layout.h"
#include "solver/core/key_span.h"

namespace arcsolve {

// Sorts by state, as integers whose last word is the most significant. Each key keeps its parent
// shard.
void sort_keys(KeySpan keys);

// Sorts `keys`, and merges those that are equal or differ only in their bitsets.
std::span<Word> merge_keys(std::span<Word> keys, KeyLayout layout);

inline std::span<Word> merge_sets(std::span<Word> keys, int word_count) {
  return merge_keys(keys, {.word_count = word_count, .has_set = true});
}

enum class ParentShards : std::uint8_t { kDropped, kKept };

std::string to_byte_planes(ConstKeySpan keys, ParentShards parent_shards);
void from_byte_planes(std::string_view planes, int word_count, std::vector<Word>& keys);

inline constexpr std::string_view kKeysTag = "KEYS";  // the chunk's ID is the depth
inline constexpr std::size_t kMaxBlockKeys = std::size_t{1} << 15;

// Encodes at most kMaxBlockKeys keys as a chunk, without their parent shards.
std::string encode_keys(ConstKeySpan keys, int depth);

}  // namespace arcsolve
