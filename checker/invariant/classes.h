// Partitions the poses of each entity kind into equivalence classes by their feature values. A
// formula's value depends only on the number of entities in each class.
#pragma once

#include <span>
#include <vector>

#include "checker/invariant/formula.h"
#include "games/position.h"
#include "solver/core/effort.h"
#include "solver/core/mapped_buffer.h"

namespace arcsolve::invariant {

struct PoseClass {
  std::vector<Interval> features;  // single-value intervals
  std::vector<Pose> poses;         // in row-major order
};

class PoseClasses {
 public:
  PoseClasses(const Position& position, const Formula& formula, Effort& effort);

  // Sorted by feature values, so that adjacent classes are similar.
  [[nodiscard]] std::span<const PoseClass> get_by_kind(Kind kind) const { return classes_[kind]; }

  // Returns the id of the class of `pose`, or kNone if no entity of `kind` can have that pose.
  [[nodiscard]] int get_class_id(Kind kind, const Pose& pose) const {
    return level_.contains(pose.cell) && !class_ids_[kind].empty()
               ? class_ids_[kind][get_pose_index(pose)]
               : kNone;
  }

  static constexpr int kNone = -1;

 private:
  [[nodiscard]] int get_pose_index(const Pose& pose) const {
    return (pose.cell.row * level_.cols + pose.cell.col) * Pose::kDetailCount + pose.detail;
  }

  const LevelBase& level_;
  MemoryReservation reservation_;
  ByKind<std::vector<PoseClass>> classes_;
  ByKind<std::vector<int>> class_ids_;
};

}  // namespace arcsolve::invariant
