// Distances on the map of a wa30 level, ignoring entities.
#pragma once

#include <array>

#include "games/wa30/level.h"

namespace arcsolve::wa30 {

inline constexpr int kNoRoute = kCellCount;

using Distances = std::array<int, kCellCount>;

// Returns each cell's distance to `goals`. `expand(board)` returns the predecessors of `board`.
template <class Expand>
Distances compute_distances_to(const Board& goals, const Expand& expand) {
  Distances distances;
  distances.fill(kNoRoute);
  Board reached;
  int steps = 0;
  for (Board frontier = goals; !frontier.empty(); frontier = expand(frontier) - reached, ++steps) {
    frontier.for_each([&](CellIndex cell_index) { distances[cell_index] = steps; });
    reached |= frontier;
  }
  return distances;
}

inline Distances compute_distances_within(const Board& passable, const Board& goals) {
  return compute_distances_to(
      goals, [&](const Board& frontier) { return frontier.get_neighbours() & passable; });
}

// Returns the steps of a thief with a load for which `is_selected(nest_change, container_change)`
// is true. Those are the changes in its distance to a nest, and in its load's distance to a
// container.
template <class IsSelected>
HolderSteps select_thief_steps(const Level& level, const IsSelected& is_selected) {
  const Distances to_container = compute_distances_within(level.carryable, level.get_containers());
  HolderSteps steps;
  for (const Direction offset : kDirections) {
    const Board& cells = level.holder_cells[offset];
    const Distances to_nest =
        compute_distances_within(cells, level.delivery_cells[kThieves][offset]);
    for (const Direction direction : kDirections) {
      (cells & cells.get_shifted(get_opposite(direction))).for_each([&](CellIndex from) {
        const CellIndex to = get_neighbour(from, direction);
        if (is_selected(to_nest[to] - to_nest[from],
                        to_container[get_neighbour(to, offset)] -
                            to_container[get_neighbour(from, offset)])) {
          steps[offset][direction] |= Board::from_cell(from);
        }
      });
    }
  }
  return steps;
}

}  // namespace arcsolve::wa30
