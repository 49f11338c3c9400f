// Equality predicates for positions.
#pragma once

#include "games/position.h"

namespace arcsolve {

// Returns whether the map, initial state, rules and constraints are equal. Names and budgets are
// ignored.
bool is_same_level(const Position& first, const Position& second);

// Returns whether two positions of the same game have equal states. Step counts are ignored.
bool is_same_state(const Position& first, const Position& second);

}  // namespace arcsolve
