#include "checker/invariant/cartesian_abstraction.h"

#include <algorithm>

namespace arcsolve::invariant {

CartesianAbstraction Property::make_empty_abstraction() const {
  CartesianAbstraction cartesian_state;
  for (const Kind kind : kAllKinds)
    cartesian_state.is_ignored[kind] = formula_.count_features(kind) == 0;
  return cartesian_state;
}

bool Property::may_fail(const CartesianAbstraction& cartesian_state) const {
  std::vector<std::vector<Interval>> hulls;
  hulls.reserve(cartesian_state.parts.size());
  FeatureIntervalsByKind features_by_kind;
  std::vector<int> player_classes;  // class ids, evaluated one at a time
  for (const auto& [kind, count, poses] : cartesian_state.parts) {
    std::vector<Interval>& hull = hulls.emplace_back();
    for (const Pose& pose : poses) {
      const int class_id = classes_.get_class_id(kind, pose);
      if (class_id == PoseClasses::kNone) continue;
      if (kind == Kind::kPlayer) player_classes.push_back(class_id);
      const std::vector<Interval>& features = classes_.get_by_kind(kind)[class_id].features;
      if (hull.empty()) hull = features;
      for (std::size_t index = 0; index < hull.size(); ++index) {
        hull[index] = join_intervals(hull[index], features[index]);
      }
    }
    if (count > 0 && std::ssize(hull) != formula_.count_features(kind)) return true;
    features_by_kind[kind].insert(features_by_kind[kind].end(), count, {hull.data(), hull.data()});
  }
  const auto may_be_false = [&] {
    return formula_.compute_intervals(features_by_kind).before.low == 0;
  };
  if (!may_be_false()) return false;
  std::ranges::sort(player_classes);
  player_classes.erase(std::ranges::unique(player_classes).begin(), player_classes.end());
  return player_classes.empty() || std::ranges::any_of(player_classes, [&](int class_id) {
           const Interval* features = classes_.get_by_kind(Kind::kPlayer)[class_id].features.data();
           features_by_kind[Kind::kPlayer][0] = {features, features};
           return may_be_false();
         });
}

}  // namespace arcsolve::invariant
