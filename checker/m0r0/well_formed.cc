#include "checker/m0r0/well_formed.h"

#include <algorithm>
#include <format>

#include "checker/core/state_validator.h"
#include "games/m0r0/rules.h"
#include "solver/core/text.h"

namespace arcsolve::m0r0 {

std::optional<std::string> find_flaw(const Level& level, RuleSet rules, const State& state) {
  if (state.mark_count != level.start.mark_count) {
    return std::format("the level has {}", format_count(level.start.mark_count, "mark"));
  }
  const auto get_terrain = [&](CellIndex cell_index) {
    return level.terrain[cell_index < kCellCount ? cell_index : kNoCell];
  };
  StateValidator validator;
  validator.check_placement("direct square", to_cell(state.direct),
                            get_terrain(state.direct).is_standable());
  validator.check_placement("mirror square", to_cell(state.mirror),
                            get_terrain(state.mirror).is_standable());
  for (const CellIndex cell_index : state.get_marks()) {
    validator.check_placement("mark", to_cell(cell_index),
                              can_mark_enter(get_terrain(cell_index), rules));
  }
  validator.check_condition(state.selected == kNoCell || state.has_mark(state.selected),
                            "selection", to_cell(state.selected), "is not a mark");
  if (validator.get_violation()) return validator.get_violation();

  if (!std::ranges::is_sorted(state.get_marks()) ||
      std::ranges::count(state.mark_cells, kNoCell) != kMaxMarks - state.mark_count) {
    return "the marks are not listed in reading order";
  }
  if ((state.open_doors & ~level.door_colours) != 0) return "an open colour has no door";
  if (rules == RuleSet::kModel &&
      state.open_doors != get_open_doors(level, state.direct, state.mirror)) {
    return "under the model, a door is open exactly when a square is on its switch";
  }
  return std::nullopt;
}

}  // namespace arcsolve::m0r0
