// Packing of states into keys. Fields fill consecutive 64-bit words from the lowest bit up.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace arcsolve {

using Word = std::uint64_t;

inline constexpr int kWordBits = 64;
inline constexpr int kMaxKeyWords = 6;

// The top byte of a key's last word is never part of the state: searches store the index of the
// parent's shard there.
inline constexpr int kParentShardBits = 8;

constexpr int count_key_words(int bit_count) {
  return (bit_count + kParentShardBits + kWordBits - 1) / kWordBits;
}

// Returns the width of a field that holds any value in [0, value_count).
constexpr int compute_bit_width(std::size_t value_count) {
  return value_count <= 1 ? 0 : static_cast<int>(std::bit_width(value_count - 1));
}

// Fields are at most 32 bits wide.
class BitWriter {
 public:
  explicit BitWriter(Word* key) : next_word_(key) {}

  void put(Word value, int bit_count) {
    pending_ |= value << bit_offset_;
    bit_offset_ += bit_count;
    if (bit_offset_ >= kWordBits) {
      *next_word_++ = pending_;
      bit_offset_ -= kWordBits;
      pending_ = value >> (bit_count - bit_offset_);
    }
  }

  // Writes the remaining words of the key.
  void finish() {
    next_word_[0] = pending_;
    if (bit_offset_ > kWordBits - kParentShardBits) next_word_[1] = 0;
  }

 private:
  Word* next_word_;
  Word pending_ = 0;
  int bit_offset_ = 0;
};

class BitReader {
 public:
  explicit BitReader(const Word* key) : word_(key) {}

  unsigned take(int bit_count) {
    Word value = *word_ >> bit_offset_;
    bit_offset_ += bit_count;
    if (bit_offset_ >= kWordBits) {
      bit_offset_ -= kWordBits;
      value |= *++word_ << (bit_count - bit_offset_);
    }
    return static_cast<unsigned>(value & ((Word{1} << bit_count) - 1));
  }

 private:
  const Word* word_;
  int bit_offset_ = 0;
};

}  // namespace arcsolve
