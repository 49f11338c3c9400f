// Sokoban as the engine sees it: packed states and their successors.
#pragma once

#include "examples/sokoban/rules.h"
#include "solver/core/game.h"

namespace arcsolve::sokoban {

class Game {
 public:
  using State = sokoban::State;

  Game(const Level& level, RuleSet rules) : level_(&level), rules_(rules) {}

  [[nodiscard]] const Level& level() const { return *level_; }
  [[nodiscard]] RuleSet rules() const { return rules_; }

  [[nodiscard]] int key_bits() const { return (1 + level_->start.box_count) * kSpotBits; }

  static void pack(const State& state, Word* key) {
    BitWriter writer(key);
    writer.put(state.player, kSpotBits);
    for (const Spot box : state.boxes()) writer.put(box, kSpotBits);
    writer.finish();
  }

  // A certificate's keys may be forged, so any bits must give a state that is safe to step.
  [[nodiscard]] State unpack(const Word* key) const {
    BitReader reader(key);
    State state = level_->start;
    state.player = static_cast<Spot>(reader.take(kSpotBits));
    for (Spot& box : state.boxes()) box = static_cast<Spot>(reader.take(kSpotBits));
    return state;
  }

  template <class Visit>
  void for_each_successor(const State& state, const Visit& visit) const {
    for_each_action(state, [&](Action action) {
      State next = state;
      const bool won = step(*level_, rules_, next, action);
      visit(next, won);
    });
  }

 private:
  static constexpr int kSpotBits = 8;

  const Level* level_;
  RuleSet rules_;
};

static_assert(arcsolve::Game<Game>);

}  // namespace arcsolve::sokoban
