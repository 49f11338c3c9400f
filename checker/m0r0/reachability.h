// Over-approximates the cells that each m0r0 entity can reach from a state, by assuming that marks
// never block and that an opened door stays open.
#pragma once

#include <bitset>
#include <vector>

#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {

using Region = std::bitset<kCellCount>;

struct Reachability {
  Region direct;
  Region mirror;
  Region marks;
  DoorColourMask doors = 0;  // those that may be open
  bool resets = false;       // whether a square may step on a hazard
};

Reachability compute_reachability(const Level& level, RuleSet rules, const State& state);

// Returns the cells to which marks can be pushed from `marks` while `doors` are open.
Region compute_mark_region(const Level& level, RuleSet rules, const std::vector<CellIndex>& marks,
                           DoorColourMask doors);

// Whether `cell_index` is blocked while `open_doors` are open, ignoring marks.
bool is_impassable(const Level& level, DoorColourMask open_doors, CellIndex cell_index);

}  // namespace arcsolve::m0r0
