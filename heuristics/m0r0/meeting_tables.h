// The pattern databases of a MeetingBound: exact distances in its relaxations, and thus the largest
// sound entries.
#pragma once

#include "checker/m0r0/meeting_bound.h"

namespace arcsolve::m0r0 {

DistanceTable compute_square_pdb(const RelaxedSquares& relaxed, Effort& effort);
// With `includes_resets`, a hazard leads to the start with any initial mark. That table is weaker,
// but checkpoints of bound revision 0 need it.
DistanceTable compute_push_pdb(const RelaxedSquares& relaxed, Effort& effort,
                               bool includes_resets = false);

}  // namespace arcsolve::m0r0
