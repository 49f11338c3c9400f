#include "checker/wa30/reachability.h"

namespace arcsolve::wa30 {
namespace {

// Adds the moves of doughnuts that are held at `offset` from one of `holders`.
void add_carry_moves(const Level& level, const Board& holders, Direction offset, MoveMasks& moves) {
  const Board& holder_cells = level.holder_cells[offset];
  for (const Direction direction : kDirections) {
    moves[direction] |=
        (holders & get_predecessors(holder_cells, direction)).get_shifted(offset) & level.carryable;
  }
}

}  // namespace

Board Reachability::compute_reachable_cells(const Board& doughnuts) const {
  Board reached = doughnuts;
  for (Board frontier = doughnuts; !frontier.empty(); reached |= frontier) {
    Board next;
    for (const Direction direction : kDirections) {
      next |= (frontier & by_anyone[direction]).get_shifted(direction);
    }
    frontier = next - reached;
  }
  return reached;
}

std::array<Board, 4> compute_route_cells(const Level& level, Team team) {
  std::array<Board, 4> cells;
  for (const Direction offset : kDirections) {
    cells[offset] = level.delivery_cells[team][offset].flood_fill(level.holder_cells[offset]);
  }
  return cells;
}

Reachability compute_reachability(const Level& level, RuleSet rules, const State& state) {
  Reachability reachability;
  for (const Team team : {kHelpers, kThieves}) {
    Board& region = reachability.moles[team];
    for (const Mole& mole : state.get_team_moles(team)) {
      if (mole.is_present()) region |= Board::from_cell(mole.cell_index);
    }
    if (region.empty()) continue;
    region = region.flood_fill(level.walkable);
    // A mole carries only along a route to its zone, and releases on arrival.
    const std::array<Board, 4> on_route = compute_route_cells(level, team);
    for (const Direction offset : kDirections) {
      add_carry_moves(level, (region & on_route[offset]) - level.delivery_cells[team][offset],
                      offset, reachability.by_moles);
    }
  }

  reachability.by_anyone = reachability.by_moles;
  for (Board entered = Board::from_cell(state.player); !entered.empty();) {
    reachability.player = (reachability.player | entered).flood_fill(level.walkable);
    for (const Direction offset : kDirections) {
      add_carry_moves(level, reachability.player, offset, reachability.by_anyone);
    }
    if (rules == RuleSet::kOfficial) break;
    // The model's player follows a doughnut that it pushes onto any terrain, and walks on from
    // there.
    Board pushable;
    for (const Direction direction : kDirections) {
      const Board ahead = reachability.player.get_shifted(direction) & level.carryable &
                          get_predecessors(level.carryable, direction);
      reachability.by_anyone[direction] |= ahead;
      pushable |= ahead;
    }
    entered = (pushable & reachability.compute_reachable_cells(state.doughnut_board)) -
              reachability.player;
  }
  return reachability;
}

}  // namespace arcsolve::wa30
