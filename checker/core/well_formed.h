// The well-formed states of a level: those that satisfy its structural constraints, reachable or
// not. The initial state is well-formed, and every non-winning step preserves well-formedness.
#pragma once

#include <optional>
#include <string>

#include "games/position.h"

namespace arcsolve {

// Returns why the state is ill-formed, or nullopt. Its fields may contain arbitrary values. A game
// defines well-formedness by overloading `find_flaw(level, rules, state)`. Without that overload,
// every state is well-formed.
std::optional<std::string> find_flaw(const Position& position);

}  // namespace arcsolve
