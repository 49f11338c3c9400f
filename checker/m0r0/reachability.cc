#include "checker/m0r0/reachability.h"

#include <vector>

#include "games/m0r0/rules.h"

namespace arcsolve::m0r0 {
namespace {

template <class MayEnter>
Region flood_fill_region(std::vector<CellIndex> pending, const MayEnter& may_enter) {
  Region region;
  for (const CellIndex cell_index : pending) region[cell_index] = true;
  while (!pending.empty()) {
    const CellIndex from = pending.back();
    pending.pop_back();
    for (const Direction direction : kDirections) {
      const CellIndex to = get_neighbour(from, direction);
      if (region[to] || !may_enter(to)) continue;
      region[to] = true;
      pending.push_back(to);
    }
  }
  return region;
}

}  // namespace

bool is_impassable(const Level& level, DoorColourMask open_doors, CellIndex cell_index) {
  return rules_detail::is_blocked(level, {.open_doors = open_doors}, cell_index);
}

Region compute_mark_region(const Level& level, RuleSet rules, const std::vector<CellIndex>& marks,
                           DoorColourMask doors) {
  return flood_fill_region(marks, [&](CellIndex cell_index) {
    return can_mark_enter(level.terrain[cell_index], rules) &&
           !is_impassable(level, doors, cell_index);
  });
}

Reachability compute_reachability(const Level& level, RuleSet rules, const State& state) {
  Reachability reachability = {
      .doors = static_cast<DoorColourMask>(state.open_doors |
                                           get_open_doors(level, state.direct, state.mirror))};
  // Iterates to a fixed point: each flood fill may find switches and hazards that extend the next.
  const auto square_may_enter = [&](CellIndex cell_index) {
    if (is_impassable(level, reachability.doors, cell_index)) return false;
    const Terrain& terrain = level.terrain[cell_index];
    reachability.doors |= terrain.opened_doors;
    reachability.resets |= terrain.kind == Terrain::kHazard;
    return terrain.is_standable();
  };
  const auto get_origin = [&]() -> const State& {
    return reachability.resets ? level.start : state;
  };
  for (bool changed = true; changed;) {
    const DoorColourMask doors = reachability.doors;
    const bool resets = reachability.resets;
    reachability.doors |= get_open_doors(level, get_origin().direct, get_origin().mirror);
    reachability.direct = flood_fill_region({state.direct, get_origin().direct}, square_may_enter);
    reachability.mirror = flood_fill_region({state.mirror, get_origin().mirror}, square_may_enter);
    changed = doors != reachability.doors || resets != reachability.resets;
  }
  std::vector<CellIndex> marks(state.get_marks().begin(), state.get_marks().end());
  marks.insert(marks.end(), get_origin().get_marks().begin(), get_origin().get_marks().end());
  reachability.marks = compute_mark_region(level, rules, marks, reachability.doors);
  return reachability;
}

}  // namespace arcsolve::m0r0
