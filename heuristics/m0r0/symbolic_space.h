// Set keys for a blind search of m0r0. A base state is the marks and the selection, and its bitset
// is over placements of the two squares. A click or a push then takes one step for a whole set.
//
// Placements are numbered by their relaxed distance from the start, so those of one layer fall in
// few tiles. That numbering is not part of any file format, so these keys are never stored.
#pragma once

#include <memory>

#include "checker/core/level_space.h"
#include "games/m0r0/game.h"

namespace arcsolve::m0r0 {

// Returns null if set keys would not pay for this level, or cannot represent `from`.
std::unique_ptr<LevelSpace> make_symbolic_space(const Game& game, const Position& from);

}  // namespace arcsolve::m0r0
