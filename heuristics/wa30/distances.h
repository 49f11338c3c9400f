// The distances that the heuristics of wa30 use, ignoring entities.
#pragma once

#include "checker/wa30/well_formed.h"
#include "games/wa30/distances.h"

namespace arcsolve::wa30 {

// Returns each cell's distance to the nearest undelivered doughnut.
inline Distances compute_supply_distances(const Level& level, const State& state) {
  return compute_distances_within(level.carryable, state.doughnut_board - level.get_containers());
}

// Returns how far a doughnut must be carried to a container, changing holders as often as needed.
inline Distances compute_carry_distances(const Level& level, RuleSet rules) {
  const Board& player_terrain = get_player_terrain(level, rules);
  return compute_distances_to(level.get_containers(), [&](const Board& frontier) {
    Board predecessors;
    for (const Direction offset : kDirections) {
      const Board held = player_terrain.get_shifted(offset) & level.carryable;
      predecessors |= (frontier & held).get_neighbours() & held;
    }
    return predecessors;
  });
}

}  // namespace arcsolve::wa30
