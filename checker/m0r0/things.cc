#include "checker/m0r0/things.h"

#include <algorithm>

#include "games/m0r0/rules.h"

namespace arcsolve::m0r0 {

using invariant::Kind, invariant::Pose, invariant::Entities;

Entities things_of(const State& state) {
  Entities entities;
  const auto add_entity = [&](Kind kind, CellIndex cell_index) {
    if (cell_index == kNoCell) return;
    entities[kind].push_back({to_cell(cell_index), cell_index == state.selected});
  };
  add_entity(Kind::kDirect, state.direct);
  add_entity(Kind::kMirror, state.mirror);
  for (const CellIndex cell_index : state.get_marks()) add_entity(Kind::kMark, cell_index);
  entities[Kind::kDoors].push_back({{}, state.open_doors});
  return entities;
}

std::vector<Pose> poses_in(const Level& level, RuleSet rules, Kind kind) {
  std::vector<Pose> poses;
  if (kind == Kind::kDoors) {
    for (int doors = 0; doors <= level.door_colours; ++doors) {
      if ((doors & ~level.door_colours) == 0) poses.push_back({{}, doors});
    }
  }
  for (const CellIndex cell_index : level.standable_cells) {
    const Cell cell = to_cell(cell_index);
    if (kind == Kind::kDirect || kind == Kind::kMirror) poses.push_back({cell});
    if (kind == Kind::kMark && can_mark_enter(level.terrain[cell_index], rules)) {
      poses.insert(poses.end(), {{cell, 0}, {cell, 1}});
    }
  }
  return poses;
}

State state_of(const Level& level, RuleSet rules, const Entities& entities) {
  State state = {.direct = to_cell_index(entities[Kind::kDirect][0].cell),
                 .mirror = to_cell_index(entities[Kind::kMirror][0].cell)};
  for (const auto [cell, selected] : entities[Kind::kMark]) {
    state.mark_cells[state.mark_count++] = to_cell_index(cell);
    if (selected != 0) state.selected = to_cell_index(cell);
  }
  std::ranges::sort(state.get_marks());
  state.open_doors = rules == RuleSet::kModel ? get_open_doors(level, state.direct, state.mirror)
                                              : entities[Kind::kDoors][0].detail;
  return state;
}

}  // namespace arcsolve::m0r0
