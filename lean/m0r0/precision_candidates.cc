#include "lean/m0r0/precision_candidates.h"

#include <cstdint>
#include <set>

namespace arcsolve::m0r0 {
namespace {

// Limits the product of the tracked marks' region sizes.
constexpr double kMaxTrackedMarkPlacements = 20'000;

}  // namespace

std::vector<Precision> list_precision_candidates(const Level& level, RuleSet rules,
                                                 const State& state) {
  const auto get_region_size = [&](CellIndex mark) {
    return compute_mark_region(level, rules, {mark}, level.door_colours).count();
  };
  std::set<std::size_t> region_sizes = {0};
  for (const State* source : {&state, &level.start}) {
    for (const CellIndex mark : source->get_marks()) region_sizes.insert(get_region_size(mark));
  }
  std::vector<Precision> candidates;
  for (const std::size_t max_region_size : region_sizes) {
    Precision precision;
    double placement_count = 1;
    for (int mark_id = 0; mark_id < state.mark_count; ++mark_id) {
      const auto bit = static_cast<std::uint8_t>(1 << mark_id);
      if (get_region_size(level.start.mark_cells[mark_id]) <= max_region_size)
        precision.initial_marks |= bit;
      if (const std::size_t region_size = get_region_size(state.mark_cells[mark_id]);
          region_size <= max_region_size) {
        precision.marks |= bit;
        placement_count *= static_cast<double>(region_size);
      }
    }
    if (placement_count > kMaxTrackedMarkPlacements) break;
    candidates.push_back(precision);
  }
  return candidates;
}

}  // namespace arcsolve::m0r0
