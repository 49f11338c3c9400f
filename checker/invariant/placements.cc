#include "checker/invariant/placements.h"

#include <algorithm>
#include <cmath>

namespace arcsolve::invariant {
namespace {

class PlacementEnumerator {
 public:
  PlacementEnumerator(const Position& position, const std::function<bool(const Position&)>& visit)
      : position_(position), visit_(visit) {
    const Entities level_entities = things_of(position);
    for (const Kind kind : kAllKinds) {
      // Doughnuts go first, so that holders can be tested as they are placed.
      order_.insert(kind == Kind::kDoughnut ? order_.begin() : order_.end(),
                    level_entities[kind].size(), kind);
      poses_[kind] = enumerate_poses(position, kind);
    }
    std::erase_if(poses_[Kind::kDoughnut], [](const Pose& pose) { return pose.detail != 0; });
    // Under the model the doors follow from the squares.
    if (position.rules() == RuleSet::kModel) poses_[Kind::kDoors].resize(1);
  }

  bool enumerate_from(std::size_t index) {
    if (index == order_.size()) {
      const std::optional<Position> state = make_position(position_, entities_);
      return !state || visit_(*state);
    }
    const Kind kind = order_[index];
    return std::ranges::all_of(poses_[kind], [&](const Pose& pose) {
      const std::optional<Cell> load = find_load_cell(kind, pose);
      if (load && !is_occupied_by(Kind::kDoughnut, *load)) return true;
      if (occupies_cell(kind, pose) && is_occupied(pose.cell)) return true;
      entities_[kind].push_back(pose);
      const bool should_continue = enumerate_from(index + 1);
      entities_[kind].pop_back();
      return should_continue;
    });
  }

 private:
  [[nodiscard]] bool is_occupied_by(Kind kind, Cell cell) const {
    return std::ranges::any_of(entities_[kind], [&](const Pose& pose) {
      return pose.cell == cell && occupies_cell(kind, pose);
    });
  }

  [[nodiscard]] bool is_occupied(Cell cell) const {
    return std::ranges::any_of(kAllKinds, [&](Kind kind) { return is_occupied_by(kind, cell); });
  }

  const Position& position_;
  const std::function<bool(const Position&)>& visit_;
  std::vector<Kind> order_;
  ByKind<std::vector<Pose>> poses_;
  Entities entities_;
};

}  // namespace

std::optional<Cell> find_load_cell(Kind kind, const Pose& pose) {
  if (!is_holding(kind, pose)) return std::nullopt;
  return pose.cell + static_cast<Direction>(pose.detail % Pose::kHolding);
}

double count_placements(const Position& position) {
  const Entities entities = things_of(position);
  double placement_count = 1;
  for (const Kind kind : kAllKinds) {
    const auto pose_count =
        std::ranges::count_if(enumerate_poses(position, kind),
                              [&](const Pose& pose) { return is_standalone(kind, pose); });
    placement_count *= std::pow(pose_count, entities[kind].size());
  }
  return placement_count;
}

void for_each_well_formed(const Position& position,
                          const std::function<bool(const Position&)>& visit) {
  PlacementEnumerator(position, visit).enumerate_from(0);
}

}  // namespace arcsolve::invariant
