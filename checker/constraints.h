// Builds a level's constraints from text.
#pragma once

#include "games/constraint_text.h"
#include "games/position.h"

namespace arcsolve {

// Returns `position` in a level where only the plays that satisfy `options` count. Throws
// InputError for an unknown event or a malformed expression. Event names are case-insensitive, and
// `_` equals `-`.
Position constrain(const Position& position, const ConstraintOptions& options);

}  // namespace arcsolve
