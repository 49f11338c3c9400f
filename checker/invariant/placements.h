// Conversion from entities to states: the possible poses of each kind, and their combinations.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "checker/invariant/entities.h"
#include "games/position.h"

namespace arcsolve::invariant {

// Returns a superset of the poses that an entity of `kind` has in well-formed states.
std::vector<Pose> enumerate_poses(const Position& position, Kind kind);

// False for the doors and a knocked-out thief, whose `cell` is unused.
inline bool occupies_cell(Kind kind, const Pose& pose) {
  return kind != Kind::kDoors && is_present(kind, pose);
}

// The cell of the doughnut that an agent holds.
std::optional<Cell> find_load_cell(Kind kind, const Pose& pose);

// Whether `pose` requires no adjacent entity, that is, it is neither holding nor held.
inline bool is_standalone(Kind kind, const Pose& pose) {
  return kind == Kind::kDoughnut ? pose.detail == 0 : !find_load_cell(kind, pose);
}

// Returns `position` with its state built from `entities`, or nullopt if that is ill-formed.
std::optional<Position> make_position(const Position& position, const Entities& entities);

// Counts the assignments of a standalone pose to each entity, including those that overlap.
double count_placements(const Position& position);

// Visits every well-formed state, some more than once, until `visit` returns false.
void for_each_well_formed(const Position& position,
                          const std::function<bool(const Position&)>& visit);

}  // namespace arcsolve::invariant
