// Levels and states as terms of theory/M0r0.lean.
#pragma once

#include <string>

#include "games/m0r0/level.h"
#include "lean/core/terms.h"

namespace arcsolve::m0r0 {

inline std::string lean_module(const Level& /*level*/) { return "M0r0"; }
std::string board_term(const Level& level);
std::string state_term(const Level& level, const State& state);
// In the layout that theory/M0r0Table.lean reads.
lean::Numeral state_key(const Level& level, const State& state);
// Each mark adds one action, and increases the cost of every action.
inline lean::Coding lean_coding(const Level& /*level*/, const State& state) {
  return {state.mark_count, (6 + state.mark_count) * (5 + state.mark_count) / 6};
}

}  // namespace arcsolve::m0r0
