#pragma once

#include "checker/invariant/induction_check.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// Checks the moles' half of a turn as one local move, computed by the rules, for each placement of
// entities in the moles' rooms that the invariant may allow. Returns false if there are too many
// placements, or one gives a counterexample, confirmed or not.
bool check_mole_turns(const Level& level, invariant::InductionCheck& induction_check);

}  // namespace arcsolve::wa30
