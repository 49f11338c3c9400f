// Enumerates the parts of an m0r0 state that affect the two squares: open doors and blocking marks.
#pragma once

#include <algorithm>

#include "games/m0r0/rules.h"

namespace arcsolve::m0r0 {

// Visits each set of open doors that is well-formed with the squares on `direct` and `mirror`.
template <class Visit>
void for_each_door_set(const Level& level, RuleSet rules, CellIndex direct, CellIndex mirror,
                       const Visit& visit) {
  const bool may_be_stale = rules == RuleSet::kOfficial;
  for (DoorColourMask doors = 0; doors <= level.door_colours; ++doors) {
    if (may_be_stale ? (doors & ~level.door_colours) == 0
                     : doors == get_open_doors(level, direct, mirror)) {
      visit(doors);
    }
  }
}

// An arrow depends only on marks on the squares' two target cells. Visits `squares`, a state
// without marks, with each subset of marks on those cells that `may_hold_mark` allows.
template <class MayHoldMark, class Visit>
void for_each_blocking(const Level& level, const State& squares, Direction direction,
                       const MayHoldMark& may_hold_mark, const Visit& visit) {
  const CellIndex direct_target = get_neighbour(squares.direct, direction);
  const CellIndex mirror_target = get_neighbour(squares.mirror, get_mirrored_direction(direction));
  const CellIndex first = std::min(direct_target, mirror_target);
  const CellIndex second = std::max(direct_target, mirror_target);
  const auto visit_with_marks = [&](std::initializer_list<CellIndex> cell_indices) {
    State state = squares;
    for (const CellIndex cell_index : cell_indices) {
      if (state.mark_count == level.start.mark_count || cell_index == state.direct ||
          cell_index == state.mirror || !may_hold_mark(cell_index)) {
        return;
      }
      state.mark_cells[state.mark_count++] = cell_index;
    }
    visit(state);
  };
  visit_with_marks({});
  visit_with_marks({first});
  if (first == second) return;
  visit_with_marks({second});
  visit_with_marks({first, second});
}

}  // namespace arcsolve::m0r0
