#include "checker/wa30/pose_filter.h"

#include <map>
#include <utility>

#include "checker/invariant/formula.h"
#include "checker/wa30/things.h"

namespace arcsolve::wa30 {
namespace {

invariant::Pose make_player_pose(CellIndex cell_index, Direction facing, bool holding) {
  return {to_cell(cell_index), facing + (holding ? invariant::Pose::kHolding : 0)};
}

invariant::Pose make_load_pose(CellIndex player, Direction facing, bool held) {
  return {to_cell(player) + facing, held ? 1 : 0};
}

}  // namespace

PoseFilter::PoseFilter(const Level& level, invariant::Expression constraint)
    : constraint_(std::move(constraint)) {
  using invariant::Kind;
  const invariant::Formula formula(constraint_);
  for (const Load load : {kNoLoad, kHeldLoad, kReleasedLoad}) {
    Partition& partition = partitions_[load];
    partition.classes.emplace_back();  // class 0 is empty: the poses that no state has
    std::map<std::vector<int>, std::uint16_t> ids_by_features;
    Poses all_poses;
    all_poses.fill(level.carryable);
    all_poses.for_each([&](CellIndex cell_index, Direction facing) {
      std::vector<int> features = formula.compute_features(
          Kind::kPlayer, make_player_pose(cell_index, facing, load == kHeldLoad));
      if (load != kNoLoad) {
        features.append_range(formula.compute_features(
            Kind::kDoughnut, make_load_pose(cell_index, facing, load == kHeldLoad)));
      }
      const auto [entry, is_new] =
          ids_by_features.try_emplace(std::move(features), partition.classes.size());
      if (is_new) partition.classes.emplace_back();
      partition.class_ids[facing][cell_index] = entry->second;
      partition.classes[entry->second][facing] |= Board::from_cell(cell_index);
    });
  }
}

void PoseFilter::filter_poses(const EnvironmentState& environment, Poses& poses) const {
  filter(environment, environment.is_holding() ? kHeldLoad : kNoLoad, poses);
}

void PoseFilter::filter_release_poses(const EnvironmentState& environment, Poses& poses) const {
  filter(environment, kReleasedLoad, poses);
}

void PoseFilter::filter(const EnvironmentState& environment, Load load, Poses& poses) const {
  using invariant::Kind;
  if (poses.get_cells().empty()) return;
  const Partition& partition = partitions_[load];
  invariant::Entities entities = things_of(environment.base_state);
  if (load != kNoLoad) entities[Kind::kDoughnut].emplace_back();
  Poses pending = poses;
  for (const Direction facing : kDirections) {
    Board(pending[facing]).for_each([&](CellIndex cell_index) {
      if (!pending[facing].contains(cell_index)) return;
      entities[Kind::kPlayer][0] = make_player_pose(cell_index, facing, load == kHeldLoad);
      if (load != kNoLoad)
        entities[Kind::kDoughnut].back() = make_load_pose(cell_index, facing, load == kHeldLoad);
      const bool holds = invariant::evaluate(constraint_, entities) != 0;
      const Poses& pose_class = partition.classes[partition.class_ids[facing][cell_index]];
      for (const Direction direction : kDirections) {
        pending[direction] = pending[direction] - pose_class[direction];
        if (!holds) poses[direction] = poses[direction] - pose_class[direction];
      }
    });
  }
}

}  // namespace arcsolve::wa30
