#pragma once

#include <string>
#include <string_view>

#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve {

// Counts the winning sequences of Position::actions() of `length` actions, which must be the
// optimal length. The result is decimal text, as it may exceed 64 bits. May throw LimitReached.
std::string count_shortest_wins(const Position& position, int length, std::string_view heuristic,
                                Effort& effort);

}  // namespace arcsolve
