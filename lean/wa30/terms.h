// Levels and states as terms of theory/Wa30.lean.
#pragma once

#include <string>

#include "games/wa30/level.h"
#include "lean/core/terms.h"

namespace arcsolve::wa30 {

inline std::string lean_module(const Level& /*level*/) { return "Wa30"; }
std::string board_term(const Level& level);
std::string state_term(const Level& level, const State& state);
// In the layout that theory/Wa30Table.lean reads.
lean::Numeral state_key(const Level& level, const State& state);
lean::Coding lean_coding(const Level& level, const State& state);

}  // namespace arcsolve::wa30
