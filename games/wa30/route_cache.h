// A cache of the moles' routes. A step depends only on the cells within about the goal's distance
// of the mole, and consecutive states of a search mostly differ only in other cells.
#pragma once

#include <array>
#include <optional>

#include "games/wa30/rules.h"

namespace arcsolve::wa30 {

class RouteCache {
 public:
  struct Route {
    // The cells no farther than the goal, and their neighbours. Without a route, all reachable
    // cells.
    Board dependency_cells;
    Board passable;
    Board goals;
    // Two shortest routes that start with `direction`, disjoint where possible.
    std::array<Board, 2> cells;
    std::optional<Direction> direction;
  };

  const Route& get_route(CellIndex from, const Board& passable, const Board& goals) {
    if (!has_valid_entry(from, passable, goals)) compute_entry(from, passable, goals);
    return routes_[from].route;
  }

  // The Router interface of move_moles(). Does not insert on a miss, which is faster for rare
  // states.
  std::optional<Direction> operator()(const Mole& mole, Team /*team*/, const Board& passable,
                                      const Board& goals) const {
    return has_valid_entry(mole.cell_index, passable, goals)
               ? routes_[mole.cell_index].route.direction
               : rules_detail::find_first_step(mole.cell_index, passable, goals);
  }

 private:
  // Uninitialized until compute_entry(), because a cache may serve only a few states.
  union Slot {
    Slot() {}
    Route route;
  };

  [[nodiscard]] bool has_valid_entry(CellIndex from, const Board& passable,
                                     const Board& goals) const {
    const Route& route = routes_[from].route;
    return is_initialized_[from] &&
           (((passable ^ route.passable) | (goals ^ route.goals)) & route.dependency_cells).empty();
  }

  void compute_entry(CellIndex from, const Board& passable, const Board& goals) {
    int distance = 0;
    Board explored = Board::from_cell(from);
    const std::optional<Direction> direction =
        rules_detail::find_first_step(from, passable, goals, [&](const Board& reached) {
          cells_within_distance_[distance++] = reached;
          explored |= explored.get_neighbours() & passable;
        });
    explored = direction ? explored | (explored.get_neighbours() & passable)
                         : explored.flood_fill(passable);
    std::array<Board, 2> endpoints;
    endpoints.fill(Board::from_cell(direction ? get_neighbour(from, *direction) : kOffBoard));
    std::array<Board, 2> cells = endpoints;
    while (direction && distance-- > 0) {
      cells[0] |= endpoints[0] =
          step_into<kLeft, kRight, kUp, kDown>(endpoints[0], cells_within_distance_[distance]);
      cells[1] |= endpoints[1] =
          step_into<kDown, kUp, kRight, kLeft>(endpoints[1], cells_within_distance_[distance]);
    }
    routes_[from].route = {explored | explored.get_neighbours(), passable, goals, cells, direction};
    is_initialized_[from] = true;
  }

  // Returns `cell` moved into `targets` by the first direction of kOrder that reaches it.
  template <Direction... kOrder>
  static Board step_into(Board cell, const Board& targets) {
    Board next;
    const auto try_direction = [&](Direction direction) {
      const Board movable = cell & targets.get_shifted(get_opposite(direction));
      next |= movable.get_shifted(direction);
      cell = cell - movable;
    };
    (try_direction(kOrder), ...);
    return next;
  }

  std::array<bool, kCellCount> is_initialized_{};
  std::array<Slot, kCellCount> routes_;                  // indexed by the mole's cell
  std::array<Board, kCellCount> cells_within_distance_;  // indexed by distance from the goals
};

}  // namespace arcsolve::wa30
