// The rules of wa30, as specified in docs/rules.md.
#pragma once

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>

#include "games/common/action.h"
#include "games/common/rule_set.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// Selects the doughnut that a mole takes from `candidates`: the only rule that reads doughnut ids.
struct SelectDoughnutById {
  CellIndex operator()(const State& state, const Board& candidates, RuleSet rules) const {
    const auto is_candidate = [&](CellIndex cell_index) { return candidates.contains(cell_index); };
    const std::span<const std::uint8_t> cell_indices = state.get_doughnuts();
    return rules == RuleSet::kOfficial
               ? *std::ranges::find_if(cell_indices, is_candidate)
               : *std::find_if(cell_indices.rbegin(), cell_indices.rend(), is_candidate);
  }
};

namespace rules_detail {

// Returns the first step of a shortest route from `from` through `passable` to `goals`. The flood
// fill starts at `goals`, so the neighbours of `from` that it reaches first are exactly the first
// steps of shortest routes. `on_flood` receives the cells within distance 0, 1, 2... of `goals`.
template <class OnFlood = NoObserver>
std::optional<Direction> find_first_step(CellIndex from, const Board& passable, const Board& goals,
                                         OnFlood on_flood = {}) {
  const Board neighbours = Board::from_cell(from).get_neighbours();
  Board reached = goals & passable;
  while ((reached & neighbours).empty()) {
    on_flood(reached);
    const Board expanded = reached.get_neighbours() & passable;
    if ((expanded - reached).empty()) return std::nullopt;
    reached |= expanded;
  }
  for (const Direction direction : {kLeft, kRight, kUp}) {
    if (reached.contains(get_neighbour(from, direction))) return direction;
  }
  return kDown;
}

struct ShortestRoute {
  std::optional<Direction> operator()(const Mole& mole, Team /*team*/, const Board& passable,
                                      const Board& goals) const {
    return find_first_step(mole.cell_index, passable, goals);
  }
};

inline void move_agent(State& state, std::uint8_t& cell_index, CellIndex to) {
  state.agent_board ^= Board::from_cell(cell_index) ^ Board::from_cell(to);
  cell_index = static_cast<std::uint8_t>(to);
}

inline void move_doughnut(State& state, CellIndex from, CellIndex to) {
  state.doughnut_board ^= Board::from_cell(from) ^ Board::from_cell(to);
  // Scanning the whole array compiles to one vector operation.
  for (std::uint8_t& cell_index : state.doughnut_cells) {
    cell_index =
        cell_index == static_cast<std::uint8_t>(from) ? static_cast<std::uint8_t>(to) : cell_index;
  }
}

// Returns whether a mole held `doughnut`.
inline bool take_from_holder(State& state, CellIndex doughnut) {
  if (state.get_load_cell() == doughnut) state.holding = false;
  for (Mole& mole : state.get_moles()) {
    if (mole.get_load_cell() != doughnut) continue;
    mole.carry_state = Mole::kEmpty;
    return true;
  }
  return false;
}

inline void apply_walk(const Level& level, State& state, Direction direction) {
  state.facing = direction;
  const CellIndex front = state.get_front_cell();
  // Branchless, because the condition is unpredictable.
  const int step_count = (level.walkable - state.get_occupied_cells()).count(front);
  move_agent(state, state.player, state.player + step_count * (front - state.player));
}

inline void apply_drag(const Level& level, RuleSet rules, State& state, Direction direction) {
  const CellIndex load_cell = state.get_front_cell();
  const CellIndex player_destination = get_neighbour(state.player, direction);
  const CellIndex load_destination = get_neighbour(load_cell, direction);
  const Board obstacles =
      state.get_occupied_cells() - Board::from_cell(state.player) - Board::from_cell(load_cell);
  const bool ignores_player_terrain = rules == RuleSet::kModel && player_destination == load_cell;
  if ((ignores_player_terrain || (level.walkable - obstacles).contains(player_destination)) &&
      (level.carryable - obstacles).contains(load_destination)) {
    move_agent(state, state.player, player_destination);
    move_doughnut(state, load_cell, load_destination);
  }
}

template <class Observer>
void apply_press(State& state, Observer observe) {
  const CellIndex front = state.get_front_cell();
  if (state.holding) {
    state.holding = false;
  } else if (state.doughnut_board.contains(front)) {
    if (take_from_holder(state, front)) observe(kRobberyEvent);
    state.holding = true;
  } else {
    for (Mole& thief : state.get_moles().subspan(state.helper_count)) {
      if (thief.cell_index != front || !thief.is_present()) continue;
      observe(kKnockoutEvent);
      state.agent_board ^= Board::from_cell(front);
      thief = {0, Mole::kKnockedOut};
    }
  }
}

template <class Router, class Observer>
void step_holding_mole(const Level& level, RuleSet rules, State& state, Mole& mole, Team team,
                       Router& router, Observer observe) {
  const CellIndex load_cell = mole.get_load_cell();
  if (level.zones[team].contains(load_cell)) {
    mole.carry_state = Mole::kEmpty;
    if (rules == RuleSet::kModel) {
      const auto suffix = state.get_doughnuts().subspan(state.find_doughnut_id(load_cell));
      std::rotate(suffix.begin(), suffix.begin() + 1, suffix.end());
    }
    return;
  }
  const Board obstacles =
      state.get_occupied_cells() - Board::from_cell(mole.cell_index) - Board::from_cell(load_cell);
  const Board passable = level.holder_cells[mole.get_load_direction()] - obstacles -
                         obstacles.get_shifted(get_opposite(mole.get_load_direction()));
  if (const auto direction =
          router(mole, team, passable, level.delivery_cells[team][mole.get_load_direction()])) {
    if (team == kThieves &&
        level.thief_assist_steps[mole.get_load_direction()][*direction].contains(mole.cell_index)) {
      observe(kThiefAssistEvent);
    }
    move_agent(state, mole.cell_index, get_neighbour(mole.cell_index, *direction));
    move_doughnut(state, load_cell, get_neighbour(load_cell, *direction));
  }
}

// Returns whether the mole took a doughnut.
template <class Selector, class Router>
bool step_empty_mole(const Level& level, RuleSet rules, State& state, Mole& mole, Team team,
                     Selector& selector, Router& router) {
  const Board excluded =
      team == kHelpers ? state.get_held_cells() : state.get_cells_held_by(kThieves);
  const Board eligible = state.doughnut_board - level.zones[team] - excluded;
  const Board goals = eligible.get_neighbours();
  if (goals.contains(mole.cell_index)) {
    const CellIndex doughnut =
        selector(state, eligible & Board::from_cell(mole.cell_index).get_neighbours(), rules);
    take_from_holder(state, doughnut);
    for (const Direction load_direction : kDirections) {
      if (get_neighbour(mole.cell_index, load_direction) == doughnut)
        mole.carry_state = load_direction;
    }
    return true;
  }
  if (const auto direction =
          router(mole, team, level.walkable - state.get_occupied_cells(), goals)) {
    move_agent(state, mole.cell_index, get_neighbour(mole.cell_index, *direction));
  }
  return false;
}

}  // namespace rules_detail

inline bool is_won(const Level& level, const State& state) {
  return (state.doughnut_board - level.get_containers()).empty() && state.get_held_cells().empty();
}

// Applies the player's half of a turn. `action` is an arrow or `act`.
template <class Observer = NoObserver>
void move_player(const Level& level, RuleSet rules, State& state, Action action,
                 Observer observe = {}) {
  if (!action.is_arrow()) {
    observe(Rule::kPress);
    rules_detail::apply_press(state, observe);
  } else if (state.holding) {
    observe(Rule::kDrag);
    rules_detail::apply_drag(level, rules, state, action.direction());
  } else {
    observe(Rule::kWalk);
    rules_detail::apply_walk(level, state, action.direction());
  }
}

// Applies the moles' half of a turn.
template <class Observer = NoObserver, class Selector = SelectDoughnutById,
          class Router = rules_detail::ShortestRoute>
void move_moles(const Level& level, RuleSet rules, State& state, Observer observe = {},
                Selector&& selector = {}, Router&& router = {}) {
  for (int mole_index = 0; mole_index < state.mole_count; ++mole_index) {
    Mole& mole = state.mole_slots[mole_index];
    if (!mole.is_present()) continue;
    observe(Rule::kMolesAct);
    const Team team = state.get_team(mole_index);
    if (mole.is_holding()) {
      rules_detail::step_holding_mole(level, rules, state, mole, team, router, observe);
    } else if (rules_detail::step_empty_mole(level, rules, state, mole, team, selector, router)) {
      observe(team == kHelpers ? kHelperPickupEvent : kTheftEvent);
      mole_index = (team == kHelpers ? state.helper_count : state.mole_count) - 1;
    }
  }
}

// Applies one turn, ignoring the budget, and returns whether it wins.
template <class Observer = NoObserver>
bool step(const Level& level, RuleSet rules, State& state, Action action, Observer observe = {}) {
  move_player(level, rules, state, action, observe);
  move_moles(level, rules, state, observe);
  observe(Rule::kTimerTick);
  const bool won = is_won(level, state);
  if (won) observe(Rule::kLevelUp);
  return won;
}

// Under the model, the doughnut list starts in row-major order.
inline State start_state(const Level& level, RuleSet rules) {
  State start = level.start;
  if (rules == RuleSet::kModel) std::ranges::sort(start.get_doughnuts());
  return start;
}

template <class Visitor>
void for_each_action(const State& /*state*/, const Visitor& visit) {
  for (int kind = 0; kind <= static_cast<int>(Action::Kind::kAct); ++kind) {
    visit(Action{static_cast<Action::Kind>(kind), {}});
  }
}

}  // namespace arcsolve::wa30
