// Hashing and comparing whole keys. Hot loops fix the width at compile time with
// dispatch_key_width().
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "solver/core/bits.h"

namespace arcsolve {

inline constexpr int kParentShardShift = kWordBits - kParentShardBits;
inline constexpr Word kStateMask = (Word{1} << kParentShardShift) - 1;  // of a key's last word

// Storage for a key of any width.
using AnyKey = std::array<Word, kMaxKeyWords>;

template <class G>
AnyKey pack_key(const G& game, const typename G::State& state) {
  AnyKey key{};
  game.pack(state, key.data());
  return key;
}

template <int kWords>
[[gnu::always_inline]] inline std::uint64_t hash_key(const Word* key) {
  std::array<Word, kWords> state;
  std::copy_n(key, kWords, state.begin());
  state.back() &= kStateMask;
  return XXH3_64bits(state.data(), sizeof state);
}

inline bool is_same_state(const Word* first, const Word* second, int word_count) {
  Word difference = (first[word_count - 1] ^ second[word_count - 1]) & kStateMask;
  for (int word = 0; word < word_count - 1; ++word) difference |= first[word] ^ second[word];
  return difference == 0;
}

// Calls `visitor(std::integral_constant<int, word_count>)`.
template <int kWords = 1, class Visitor>
auto dispatch_key_width(int word_count, const Visitor& visitor) {
  if constexpr (kWords < kMaxKeyWords) {
    if (word_count > kWords) return dispatch_key_width<kWords + 1>(word_count, visitor);
  }
  return visitor(std::integral_constant<int, kWords>{});
}

}  // namespace arcsolve
