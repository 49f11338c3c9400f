#include "lean/wa30/terms.h"

#include <algorithm>
#include <format>
#include <vector>

#include "solver/core/text.h"

namespace arcsolve::wa30 {

using lean::to_grid_index, lean::format_cell_term, lean::kCellBits, lean::format_map_term,
    lean::Numeral, lean::format_cell_list_term;

std::string board_term(const Level& level) { return format_map_term("wa30_map", level.map); }

std::string state_term(const Level& /*level*/, const State& state) {
  std::vector<std::string> moles;
  for (const Team team : {kHelpers, kThieves}) {
    for (const Mole& mole : state.get_team_moles(team)) {
      if (!mole.is_present()) continue;
      moles.push_back(std::format(
          "⟨{}, {}, {}⟩", team == kThieves, format_cell_term(to_cell(mole.cell_index)),
          mole.is_holding() ? std::format("some .{}", kDirectionNames[mole.get_load_direction()])
                            : "none"));
    }
  }
  return std::format(
      "{{ player := {}, facing := .{}, holding := {},\n    doughnuts := {},\n    moles := [{}] }}",
      format_cell_term(to_cell(state.player)), kDirectionNames[state.facing], state.holding,
      format_cell_list_term(state.get_doughnuts(), to_cell), join_items(moles, ", "));
}

Numeral state_key(const Level& /*level*/, const State& state) {
  Numeral key;
  const auto append_cell = [&](CellIndex cell_index) {
    key.append_bits(to_grid_index(to_cell(cell_index)), kCellBits);
  };
  append_cell(state.player);
  key.append_bits(state.facing, 2);
  key.append_bits(state.holding, 1);
  for (const CellIndex cell_index : state.get_doughnuts()) append_cell(cell_index);
  int absent_count = 0;
  for (const Team team : {kHelpers, kThieves}) {
    for (const Mole& mole : state.get_team_moles(team)) {
      absent_count += !mole.is_present();
      if (!mole.is_present()) continue;
      append_cell(mole.cell_index);
      key.append_bits(mole.is_holding() ? mole.get_load_direction() : 0, 2);
      key.append_bits(mole.is_holding(), 1);
      key.append_bits(team, 1);
    }
  }
  for (; absent_count > 0; --absent_count) key.append_bits(0, kCellBits + 4);
  return key;
}

// In each turn every mole runs a flood fill, whose time is proportional to max_distance.
lean::Coding lean_coding(const Level& level, const State& state) {
  int max_distance = 0;
  level.walkable.for_each([&](CellIndex from) {
    Board reached = Board::from_cell(from);
    for (int steps = 1; !((reached.get_neighbours() & level.walkable) - reached).empty(); ++steps) {
      reached |= reached.get_neighbours() & level.walkable;
      max_distance = std::max(max_distance, steps);
    }
  });
  return {state.doughnut_count,
          5 + 2 * state.doughnut_count + state.mole_count * std::max(max_distance, 10)};
}

}  // namespace arcsolve::wa30
