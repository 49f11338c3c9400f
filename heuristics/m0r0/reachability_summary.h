// Describes why the squares cannot meet, in text for a level designer.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "checker/m0r0/reachability.h"
#include "games/position.h"

namespace arcsolve::m0r0 {

// An over-approximation of what is reachable from a position.
struct ReachabilitySummary {
  std::array<Region, 2> squares;  // reachable cells of the direct and the mirror square
  DoorColourMask opened = 0;
  std::vector<Cell> marks;  // the relevant marks
  Region mark_cells;        // their reachable cells
};

// Returns clauses, each of which follows from `summary`.
std::vector<std::string> describe_causes(const Position& position,
                                         const ReachabilitySummary& summary);

}  // namespace arcsolve::m0r0
