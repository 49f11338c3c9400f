#include "lean/m0r0/terms.h"

#include <algorithm>
#include <format>
#include <vector>

#include "solver/core/text.h"

namespace arcsolve::m0r0 {
namespace {

using lean::to_grid_index, lean::format_cell_term, lean::kCellBits, lean::format_map_term,
    lean::Numeral, lean::format_cell_list_term;

// The door colours that have a door, each as one bit, in the order of Lean's `Board.colours`.
std::vector<DoorColourMask> list_door_colours(const Level& level) {
  std::vector<DoorColourMask> colours;
  for (DoorColourMask colour = 1; colour <= level.door_colours; colour *= 2) {
    if ((level.door_colours & colour) != 0) colours.push_back(colour);
  }
  return colours;
}

std::string format_entities_term(const State& state) {
  return std::format(
      "direct := {}, mirror := {}, marks := .of {}", format_cell_term(to_cell(state.direct)),
      format_cell_term(to_cell(state.mirror)), format_cell_list_term(state.get_marks(), to_cell));
}

}  // namespace

std::string board_term(const Level& level) {
  return std::format("{{\n  {},\n  toGround := {} }}", format_entities_term(level.start),
                     format_map_term("m0r0_map", level.map));
}

std::string state_term(const Level& level, const State& state) {
  std::vector<int> closed;
  for (const DoorColourMask colour : list_door_colours(level)) {
    closed.push_back((state.open_doors & colour) == 0 ? 1 : 0);
  }
  std::ranges::reverse(closed);
  return std::format("{{ {},\n    selected := {}, closed := doorsOf board.colours 0b0{} }}",
                     format_entities_term(state),
                     state.selected == kNoCell
                         ? "none"
                         : std::format("some ({})", format_cell_term(to_cell(state.selected))),
                     join_items(closed, ""));
}

Numeral state_key(const Level& level, const State& state) {
  Numeral key;
  const auto append_cell = [&](CellIndex cell_index) {
    key.append_bits(cell_index == kNoCell ? 0 : to_grid_index(to_cell(cell_index)), kCellBits);
  };
  for (const CellIndex cell_index : {state.direct, state.mirror, state.selected})
    append_cell(cell_index);
  const std::vector<DoorColourMask> colours = list_door_colours(level);
  for (const DoorColourMask colour : colours) key.append_bits((state.open_doors & colour) == 0, 1);
  key.append_bits(0, static_cast<int>(kDoorGlyphs.size() - colours.size()));
  for (const CellIndex cell_index : state.get_marks()) append_cell(cell_index);
  return key;
}

}  // namespace arcsolve::m0r0
