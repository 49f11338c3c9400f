// The rules of m0r0, as specified in docs/rules.md.
#pragma once

#include <utility>

#include "games/common/action.h"
#include "games/common/rule_set.h"
#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {

// Returns the door colours opened by squares on the cells `direct` and `mirror`.
inline DoorColourMask get_open_doors(const Level& level, CellIndex direct, CellIndex mirror) {
  return level.terrain[direct].opened_doors | level.terrain[mirror].opened_doors;
}

inline bool can_mark_enter(const Terrain& terrain, RuleSet rules) {
  return rules == RuleSet::kModel ? terrain.is_standable() : terrain.kind == Terrain::kOpen;
}

namespace rules_detail {

inline bool is_blocked(const Level& level, const State& state, CellIndex cell_index) {
  const Terrain& terrain = level.terrain[cell_index];
  return terrain.kind <= Terrain::kWall || (terrain.door & ~state.open_doors) != 0 ||
         state.has_mark(cell_index);
}

template <class Observer>
void update_open_doors(const Level& level, State& state, Observer observe) {
  const DoorColourMask open_doors = get_open_doors(level, state.direct, state.mirror);
  if (open_doors != state.open_doors) observe(Rule::kGateFollowsSwitch);
  state.open_doors = open_doors;
}

inline void move_selected_mark(State& state, CellIndex destination) {
  auto& marks = state.mark_cells;
  int index = 0;
  while (marks[index] != state.selected) ++index;
  for (; index > 0 && marks[index - 1] > destination; --index) marks[index] = marks[index - 1];
  for (; index + 1 < state.mark_count && marks[index + 1] < destination; ++index) {
    marks[index] = marks[index + 1];
  }
  marks[index] = state.selected = destination;
}

template <class Observer>
void push_mark(const Level& level, RuleSet rules, State& state, Direction direction,
               Observer observe) {
  observe(Rule::kLitArrowsPushMarker);
  const CellIndex destination = get_neighbour(state.selected, direction);
  if (level.terrain[destination].kind == Terrain::kOutside) return;
  if (can_mark_enter(level.terrain[destination], rules) && !is_blocked(level, state, destination) &&
      destination != state.direct && destination != state.mirror) {
    move_selected_mark(state, destination);
  }
  update_open_doors(level, state, observe);
}

template <class Observer>
bool move_squares(const Level& level, RuleSet rules, State& state, Direction direction,
                  Observer observe) {
  const auto get_destination = [&](CellIndex from, Direction step_direction) {
    const CellIndex destination = get_neighbour(from, step_direction);
    return is_blocked(level, state, destination) ? from : destination;
  };
  const CellIndex direct = get_destination(state.direct, direction);
  const CellIndex mirror = get_destination(state.mirror, get_mirrored_direction(direction));
  if (level.terrain[direct].kind == Terrain::kHazard ||
      level.terrain[mirror].kind == Terrain::kHazard) {
    observe(Rule::kHazardResets);
    observe(kHazardEvent);
    const DoorColourMask stale_open_doors = state.open_doors;
    state = level.start;
    state.open_doors = stale_open_doors;
    if (rules == RuleSet::kModel) update_open_doors(level, state, observe);
    return false;
  }
  observe(Rule::kPiecesMove);
  const auto enters_switch = [&](CellIndex from, CellIndex to) {
    return level.terrain[to].kind == Terrain::kSwitch && to != from;
  };
  if (enters_switch(state.direct, direct) || enters_switch(state.mirror, mirror))
    observe(kSwitchEvent);
  const bool swapped = direct == state.mirror && mirror == state.direct;
  state.direct = direct;
  state.mirror = mirror;
  update_open_doors(level, state, observe);
  const bool won = direct == mirror || (swapped && rules == RuleSet::kOfficial);
  if (won) observe(Rule::kCollideWins);
  if (won && direct != mirror) observe(kSwapEvent);
  return won;
}

}  // namespace rules_detail

// Returns whether the squares share a cell. A win by a swap is not encoded in `state`.
inline bool is_won(const Level& /*level*/, const State& state) {
  return state.direct == state.mirror;
}

// Applies `action`, ignoring the budget, and returns whether it wins. A click must be on the map.
template <class Observer = NoObserver>
bool step(const Level& level, RuleSet rules, State& state, Action action, Observer observe = {}) {
  observe(Rule::kBandClock);
  observe(Rule::kTerrainStatic);
  if (action.is_click()) {
    observe(Rule::kClickSelects);
    const CellIndex cell_index =
        action.kind == Action::Kind::kClick ? to_cell_index(action.cell) : kNoCell;
    state.selected = state.has_mark(cell_index) ? cell_index : kNoCell;
    if (state.selected != kNoCell) observe(kSelectEvent);
  } else if (!action.is_arrow()) {
    observe(Rule::kWaitNoop);
    rules_detail::update_open_doors(level, state, observe);
  } else if (state.selected != kNoCell) {
    rules_detail::push_mark(level, rules, state, action.direction(), observe);
  } else {
    return rules_detail::move_squares(level, rules, state, action.direction(), observe);
  }
  return false;
}

inline State start_state(const Level& level, RuleSet rules) {
  State start = level.start;
  if (rules == RuleSet::kModel) rules_detail::update_open_doors(level, start, NoObserver{});
  return start;
}

// Visits every action except clicks that keep the selection or are equivalent to `deselect`.
template <class Visitor>
void for_each_action(const State& state, const Visitor& visit) {
  for (const Direction direction : kDirections) visit(Action::arrow(direction));
  visit(Action::act());
  for (const CellIndex mark : state.get_marks()) {
    if (mark != state.selected) visit(Action::click(to_cell(mark)));
  }
  if (state.selected != kNoCell) visit(Action::deselect());
}

}  // namespace arcsolve::m0r0
