// A key represents one state, or a set of states that differ in only one small field. The first
// word of a set key is a bitset over 64 values of that field. The low kTileBits of the second word
// select the range of 64 values (the tile), and the remaining bits are the *base state*, which the
// states share. All keys of a base state hash to one partition and are adjacent in sorted order, so
// a game can expand them together.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "solver/core/key.h"
#include "solver/core/key_span.h"
#include "solver/core/vectorized.h"

namespace arcsolve {

inline constexpr int kTileBits = 4;
inline constexpr Word kTileMask = (Word{1} << kTileBits) - 1;

struct KeyLayout {
  int word_count = 1;
  bool has_set = false;
};

// Hashing and comparison for one layout. Both ignore the bitset.
template <int kKeyWords, bool kKeyHasSet>
struct FixedLayout {
  static constexpr int kWords = kKeyWords;
  static constexpr bool kHasSet = kKeyHasSet;

  static std::uint64_t compute_hash(const Word* key) {
    if constexpr (kHasSet) {
      std::array<Word, kWords - 1> base_state;
      std::copy_n(key + 1, base_state.size(), base_state.begin());
      base_state[0] &= ~kTileMask;
      // The tile does not affect the top byte, which selects the partition.
      return hash_key<kWords - 1>(base_state.data()) ^
             ((key[1] & kTileMask) * 0x9E3779B97F4A7C15 & kStateMask);
    } else {
      return hash_key<kWords>(key);
    }
  }

  static bool is_same_key(const Word* first, const Word* second) {
    return is_same_state(first + kHasSet, second + kHasSet, kWords - kHasSet);
  }
};

// Calls `visitor(FixedLayout<...>{})`.
template <class Visitor>
auto dispatch_key_layout(KeyLayout layout, const Visitor& visitor) {
  return dispatch_key_width(layout.word_count,
                            [&]<int kWords>(std::integral_constant<int, kWords>) {
                              if constexpr (kWords > 1) {
                                if (layout.has_set) return visitor(FixedLayout<kWords, true>{});
                              }
                              return visitor(FixedLayout<kWords, false>{});
                            });
}

inline std::uint64_t count_states(std::span<const Word> keys, KeyLayout layout) {
  if (!layout.has_set) return keys.size() / layout.word_count;
  return run_vectorized<MaxIsa::kAvx2>([&] {
    std::uint64_t state_count = 0;
    for (const Word* key : ConstKeySpan(keys, layout.word_count))
      state_count += std::popcount(key[0]);
    return state_count;
  });
}

// Whether two keys are equal, or are set keys with the same base state.
inline bool has_same_base_state(const Word* first, const Word* second, KeyLayout layout) {
  if (!layout.has_set) return is_same_state(first, second, layout.word_count);
  AnyKey retiled;
  std::copy_n(first, layout.word_count, retiled.begin());
  retiled[1] = (first[1] & ~kTileMask) | (second[1] & kTileMask);
  return is_same_state(&retiled[1], second + 1, layout.word_count - 1);
}

// Returns the single-state key of the state `state_index` (modulo the state count) of `key`.
inline AnyKey select_state(const Word* key, KeyLayout layout, std::uint64_t state_index) {
  AnyKey selected{};
  std::copy_n(key, layout.word_count, selected.begin());
  if (!layout.has_set || key[0] == 0) return selected;
  for (state_index %= std::popcount(key[0]); state_index > 0; --state_index)
    selected[0] &= selected[0] - 1;
  selected[0] &= -selected[0];
  return selected;
}

// Returns the first of `keys` that contains `state`, a single-state key, or null.
inline const Word* find_state(ConstKeySpan keys, bool has_set, const AnyKey& state) {
  const int set_word_count = has_set ? 1 : 0;
  for (const Word* key : keys) {
    if (is_same_state(key + set_word_count, &state[set_word_count],
                      keys.get_word_count() - set_word_count) &&
        (!has_set || (key[0] & state[0]) != 0)) {
      return key;
    }
  }
  return nullptr;
}

}  // namespace arcsolve
