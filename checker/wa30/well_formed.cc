#include "checker/wa30/well_formed.h"

#include <algorithm>
#include <format>

#include "checker/core/state_validator.h"
#include "solver/core/text.h"

namespace arcsolve::wa30 {

std::optional<std::string> find_flaw(const Level& level, RuleSet rules, const State& state) {
  const State& start = level.start;
  if (state.doughnut_count != start.doughnut_count || state.helper_count != start.helper_count ||
      state.mole_count != start.mole_count) {
    const int thief_count = start.mole_count - start.helper_count;
    return std::format("the level has {}, {} and {} {}",
                       format_count(start.doughnut_count, "doughnut"),
                       format_count(start.helper_count, "helper"), thief_count,
                       thief_count == 1 ? "thief" : "thieves");
  }
  if (state.facing > kRight) {
    return std::format("the player's facing ({}) is not a direction",
                       static_cast<int>(state.facing));
  }

  StateValidator validator;
  Board unheld;
  for (const CellIndex cell_index : state.get_doughnuts()) {
    validator.check_placement("doughnut", to_cell(cell_index),
                              level.carryable.contains(cell_index));
    unheld |= Board::from_cell(cell_index);
  }
  const auto check_holder = [&](std::string_view noun, CellIndex holder, CellIndex load) {
    validator.check_condition(unheld.contains(load), noun, to_cell(holder),
                              "has no doughnut of its own beside it to hold");
    unheld = unheld - Board::from_cell(load);
  };
  validator.check_placement("player", to_cell(state.player),
                            get_player_terrain(level, rules).contains(state.player));
  if (state.holding) check_holder("player", state.player, state.get_load_cell());
  for (int mole_id = 0; mole_id < state.mole_count; ++mole_id) {
    const Mole& mole = state.mole_slots[mole_id];
    const bool is_helper = state.get_team(mole_id) == kHelpers;
    if (mole.carry_state > Mole::kKnockedOut) {
      return std::format("mole {} has an invalid carry_state ({})", mole_id,
                         static_cast<int>(mole.carry_state));
    }
    if (!mole.is_present()) {
      if (is_helper) return "a helper cannot be knocked out";
      if (mole.cell_index != 0) return "a knocked-out thief has no cell";
      continue;
    }
    const std::string_view noun = is_helper ? "helper" : "thief";
    validator.check_placement(noun, to_cell(mole.cell_index),
                              level.walkable.contains(mole.cell_index));
    if (mole.is_holding()) check_holder(noun, mole.cell_index, mole.get_load_cell());
  }
  if (validator.get_violation()) return validator.get_violation();

  State updated = state;
  updated.update_boards();
  if (updated.doughnut_board == state.doughnut_board && updated.agent_board == state.agent_board) {
    return std::nullopt;
  }
  return "the state's bitboards do not match its entities";
}

}  // namespace arcsolve::wa30
