// The synchronous product of both rule sets, as a game whose goal is a divergence.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "generated/games.h"
#include "solver/core/key.h"

namespace arcsolve::compare {

// While the two states agree, a key is the official state's key followed by the model's additional
// state, which the game's model_part() encodes.
template <class Level>
class ProductGame {
 public:
  struct State {
    typename Level::State official;
    typename Level::State model;
  };

  enum class Step : std::uint8_t {
    kEqual,
    kBothWon,
    kDiverged,
    kOverflow,  // equal, but the state does not fit a key
  };

  ProductGame(const Level& level, const State& start)
      : game_(level, RuleSet::kOfficial),
        model_part_(model_part(level, start.official, start.model,
                               kMaxKeyWords * kWordBits - kParentShardBits - game_.key_bits())) {}

  [[nodiscard]] int key_bits() const { return game_.key_bits() + model_part_.bits(); }

  void pack(const State& state, Word* key) const {
    if (model_part_.bits() == 0) return game_.pack(state.official, key);
    AnyKey official_key;
    game_.pack(state.official, official_key.data());
    BitReader reader(official_key.data());
    BitWriter writer(key);
    for_each_field([&](int bits) { writer.put(reader.take(bits), bits); });
    model_part_.put(state.official, state.model, writer);
    writer.finish();
  }

  [[nodiscard]] State unpack(const Word* key) const {
    const auto official = game_.unpack(key);
    BitReader reader(key);
    for_each_field([&](int bits) { reader.take(bits); });
    return {official, model_part_.take(official, reader)};
  }

  Step play(State& state, Action action) const {
    const bool won = step(game_.level(), RuleSet::kOfficial, state.official, action);
    if (won != step(game_.level(), RuleSet::kModel, state.model, action) ||
        !same_positions(state.official, state.model) || !same_holds(state.official, state.model)) {
      return Step::kDiverged;
    }
    if (won) return Step::kBothWon;
    return model_part_.fits(state.official, state.model) ? Step::kEqual : Step::kOverflow;
  }

  template <class Visit>
  void for_each_successor(const State& state, const Visit& visit) const {
    for_each_action(state.official, [&](Action action) {
      State next = state;
      const Step result = play(next, action);
      if (result != Step::kBothWon) visit(next, result != Step::kEqual);
    });
  }

 private:
  // Splits the official state's key into fields of at most 32 bits, for a BitReader.
  template <class Visit>
  void for_each_field(const Visit& visit) const {
    for (int remaining_bits = game_.key_bits(); remaining_bits > 0; remaining_bits -= 32)
      visit(std::min(remaining_bits, 32));
  }

  typename Level::Game game_;
  decltype(model_part(std::declval<Level>(), {}, {}, 0)) model_part_;
};

}  // namespace arcsolve::compare
