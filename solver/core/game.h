// The concepts that the engine requires of a game and of its heuristics.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>

#include "solver/core/bits.h"

namespace arcsolve {

// An infinite cost, or no cost bound.
inline constexpr int kForever = std::numeric_limits<int>::max() / 2;

// A single-player game in which every action costs 1.
//
// `pack` writes count_key_words(key_bits()) words. States may share a key only if they have the
// same goal distance. `for_each_successor` calls `visit(next, won)` for each action; it may omit a
// non-winning action that is a self-loop or has the same successor as another action.
template <class G>
concept Game = requires(const G& game, const typename G::State& state, Word* key,
                        void (*visit)(const typename G::State&, bool)) {
  { game.key_bits() } -> std::same_as<int>;
  { game.pack(state, key) };
  { game.unpack(key) } -> std::same_as<typename G::State>;
  { game.for_each_successor(state, visit) };
};

// `rules_out(state, n)` is true only if no plan from `state` costs n or less. It must be monotone
// (true for n implies true for n - 1) and consistent (true for n implies true for each successor
// and n - 1). With n = kForever it detects dead ends.
template <class B, class G>
concept AdmissibleHeuristic = requires(const B& bound, const typename G::State& state) {
  { bound.rules_out(state, kForever) } -> std::same_as<bool>;
};

// An inadmissible heuristic that orders a beam, lowest `score` first. `niche` returns a diversity
// class: states of one class are similar, so a beam can penalize them in favor of other classes.
template <class E, class G>
concept Estimate = requires(const E& estimate, const typename G::State& state) {
  { estimate.score(state) } -> std::same_as<int>;
  { estimate.niche(state) } -> std::same_as<std::uint32_t>;
};

struct BlindHeuristic {
  template <class State>
  static bool rules_out(const State& /*state*/, int /*remaining_cost*/) {
    return false;
  }
};

}  // namespace arcsolve
