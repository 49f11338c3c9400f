// The cells that each entity of wa30 may reach from a state, ignoring collisions between entities.
#pragma once

#include <array>
#include <vector>

#include "games/common/rule_set.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

inline std::vector<Cell> to_cells(const Board& board) {
  std::vector<Cell> cells;
  board.for_each([&](CellIndex cell_index) { cells.push_back(to_cell(cell_index)); });
  return cells;
}

// By direction: the cells from which a doughnut can be moved that way.
using MoveMasks = std::array<Board, 4>;

struct Reachability {
  Board player;
  std::array<Board, 2> moles;  // by team
  MoveMasks by_moles;
  MoveMasks by_anyone;

  // Returns `doughnuts` and all cells to which a doughnut can be moved from them.
  [[nodiscard]] Board compute_reachable_cells(const Board& doughnuts) const;
};

Reachability compute_reachability(const Level& level, RuleSet rules, const State& state);

// By offset: where a mole of that team may be while it has a route to its zone.
std::array<Board, 4> compute_route_cells(const Level& level, Team team);

}  // namespace arcsolve::wa30
