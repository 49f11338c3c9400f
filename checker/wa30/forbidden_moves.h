// The moles' moves that have an event, for the analyses that enumerate moves without the rules.
#pragma once

#include "games/wa30/level.h"

namespace arcsolve::wa30 {

constexpr Event get_pickup_event(Team team) {
  return team == kHelpers ? kHelperPickupEvent : kTheftEvent;
}

// Returns the cells from which a step in `direction` has a forbidden event, for a mole of `team`
// that holds a doughnut at `offset`.
inline Board get_forbidden_carry_cells(const Level& level, Team team, Direction offset,
                                       Direction direction) {
  return team == kThieves && level.constraints.forbids(kThiefAssistEvent)
             ? level.thief_assist_steps[offset][direction]
             : Board();
}

}  // namespace arcsolve::wa30
