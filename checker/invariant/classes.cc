#include "checker/invariant/classes.h"

#include <cstddef>
#include <map>
#include <utility>

#include "checker/invariant/placements.h"

namespace arcsolve::invariant {
namespace {

// Each feature of each class is stored once here and several times in UnaffectedEntities' hulls.
constexpr std::size_t kBytesPerFeature = 12 * sizeof(Interval);

}  // namespace

PoseClasses::PoseClasses(const Position& position, const Formula& formula, Effort& effort)
    : level_(position.level()), reservation_(effort) {
  const Entities entities = things_of(position);
  for (const Kind kind : kAllKinds) {
    if (entities[kind].empty()) continue;
    const std::size_t bytes_per_class = formula.count_features(kind) * kBytesPerFeature;
    std::map<std::vector<int>, std::vector<Pose>> poses_by_features;
    for (const Pose& pose : enumerate_poses(position, kind)) {
      if (formula.count_features(kind) > 0) effort.check();
      std::vector<Pose>& poses = poses_by_features[formula.compute_features(kind, pose)];
      if (poses.empty()) reservation_.set_bytes(reservation_.get_bytes() + bytes_per_class);
      poses.push_back(pose);
    }
    class_ids_[kind].assign(get_pose_index({{level_.rows, 0}}), kNone);
    for (auto& [values, poses] : poses_by_features) {
      for (const Pose& pose : poses)
        class_ids_[kind][get_pose_index(pose)] = std::ssize(classes_[kind]);
      PoseClass& pose_class = classes_[kind].emplace_back(PoseClass{.poses = std::move(poses)});
      for (const int value : values) pose_class.features.push_back({value, value});
    }
  }
}

}  // namespace arcsolve::invariant
