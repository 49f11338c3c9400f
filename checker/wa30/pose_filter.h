// Applies a level's state predicate to sets of player poses. It evaluates the expression once for
// each class of poses on which the player's and its doughnut's features (see invariant::Formula)
// are equal.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checker/invariant/expression.h"
#include "games/wa30/environment_state.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// Thread-safe.
class PoseFilter {
 public:
  PoseFilter(const Level& level, invariant::Expression constraint);

  // Removes the poses in which the constraint is false.
  void filter_poses(const EnvironmentState& environment, Poses& poses) const;
  // The same for poses in which the player has just released the doughnut of `environment`.
  void filter_release_poses(const EnvironmentState& environment, Poses& poses) const;

 private:
  // The doughnut in front of the player that the environment state omits.
  enum Load : std::uint8_t { kNoLoad, kHeldLoad, kReleasedLoad, kLoadCount };

  struct Partition {
    std::vector<Poses> classes;
    std::array<std::array<std::uint16_t, kCellCount>, 4> class_ids{};  // by facing and cell
  };

  void filter(const EnvironmentState& environment, Load load, Poses& poses) const;

  invariant::Expression constraint_;
  std::array<Partition, kLoadCount> partitions_;
};

}  // namespace arcsolve::wa30
