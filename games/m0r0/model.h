// The extension points for comparing the official rules with the model.
#pragma once

#include "games/m0r0/rules.h"
#include "solver/core/bits.h"

namespace arcsolve::m0r0 {

// Compares the observable positions. open_doors is compared only through its effects.
inline bool same_positions(const State& first, const State& second) {
  return first.direct == second.direct && first.mirror == second.mirror &&
         first.mark_cells == second.mark_cells;
}

// The selection moves with its mark, so it needs no separate comparison.
inline bool same_holds(const State& /*first*/, const State& /*second*/) { return true; }

// Needs no key bits, because the squares' cells determine the model's open_doors.
class ModelPart {
 public:
  explicit ModelPart(const Level& level) : level_(&level) {}

  static int bits() { return 0; }
  static bool fits(const State& /*official*/, const State& /*model*/) { return true; }
  static void put(const State& /*official*/, const State& /*model*/, BitWriter& /*writer*/) {}

  State take(State state, BitReader& /*reader*/) const {
    state.open_doors = get_open_doors(*level_, state.direct, state.mirror);
    return state;
  }

 private:
  const Level* level_;
};

inline ModelPart model_part(const Level& level, const State& /*official*/, const State& /*model*/,
                            int /*available_bits*/) {
  return ModelPart(level);
}

}  // namespace arcsolve::m0r0
