// Concepts that detect a game's optional functions in the checker module. Satisfaction is cached
// per translation unit, so evaluate them only where the game's declarations are visible
// (generated/checker.h).
#pragma once

#include <cstdint>
#include <string_view>

#include "games/position.h"

namespace arcsolve {

class ChunkReader;
class Effort;
struct CertificateHeader;
struct Witness;

namespace invariant {
enum class Kind : std::uint8_t;
}  // namespace invariant

// State spaces.

template <class Level>
concept HasFindFlaw =
    requires(const Level& level, RuleSet rules, const typename Level::State& state) {
      find_flaw(level, rules, state);
    };

template <class Level>
concept HasMakeBound = requires(const Level& level, RuleSet rules) { make_bound(level, rules); };

template <class Level>
concept HasCertifiedSpace =
    requires(const Level& level, const Position& position, const ChunkReader& file,
             const CertificateHeader& header,
             Effort& effort) { certified_space(level, position, file, header, effort); };

// Witnesses and invariants.

template <class Level>
concept HasJudge =
    requires(const LevelState<Level>& level_state, RuleSet rules, const Witness& witness,
             Effort& effort) { judge(level_state, rules, witness, effort); };

template <class Level>
concept HasMakeGameAbstraction =
    requires(const Level& level, RuleSet rules, const typename Level::State& state,
             std::string_view precision) { make_game_abstraction(level, rules, state, precision); };

template <class State>
concept HasThingsOf = requires(const State& state) { things_of(state); };

template <class Level>
concept HasPosesIn = requires(const Level& level, RuleSet rules, invariant::Kind kind) {
  poses_in(level, rules, kind);
};

// Optional members of a Game and of an AdmissibleHeuristic.

template <class G>
concept HasIsRelaxed = requires(const G& game) { game.is_relaxed(); };

template <class B, class State>
concept HasIsConsistentOnTransition =
    requires(B& bound, const State& before, const State& after, int remaining_cost) {
      bound.is_consistent_on_transition(before, after, remaining_cost);
    };

// See Space::set_remaining_cost(). B must then also have use_tables() and compute_min_actions().
template <class B>
concept HasSetRemainingCost =
    requires(B& bound, int remaining_cost) { bound.set_remaining_cost(remaining_cost); };

}  // namespace arcsolve
