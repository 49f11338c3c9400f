#include "games/m0r0/read_frame.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include "games/m0r0/colours.h"

namespace arcsolve::m0r0 {

int read_bar(const Level& /*level*/, const Frame& frame) {
  return static_cast<int>(std::ranges::count(frame.front(), colours::kBarRemaining));
}

std::vector<State> read_states(const Level& level, const Frame& frame, const State& reference) {
  const Viewport view = viewport(level);
  State candidate;
  std::vector<CellIndex> squares;
  std::vector<CellIndex> selections = {kNoCell};  // the candidates for State::selected
  for (const CellIndex cell_index : level.standable_cells) {
    const Pixel centre = view.get_centre(to_cell(cell_index));
    const Colour colour = frame[centre.y][centre.x];
    if (colour == colours::kSquare || colour == colours::kInactiveSquare)
      squares.push_back(cell_index);
    // A closed door over a mark leaves only the mark's border visible.
    const bool is_under_door =
        level.terrain[cell_index].door != 0 && std::ranges::contains(colours::kDoors, colour) &&
        frame[centre.y][view.get_corner(to_cell(cell_index)).x] == colours::kFloor;
    if (colour != colours::kMark && colour != colours::kSelectedMark && !is_under_door) continue;
    if (candidate.mark_count == reference.mark_count) return {};
    candidate.mark_cells[candidate.mark_count++] = cell_index;
    if (colour != colours::kMark) selections.push_back(cell_index);
  }
  if (squares.size() != 2 || candidate.mark_count != reference.mark_count) return {};

  std::vector<State> states;
  for (const auto [direct, selected] :
       std::views::cartesian_product(std::array{0, 1}, selections)) {
    candidate.direct = squares[direct];
    candidate.mirror = squares[1 - direct];
    candidate.selected = selected;
    for (candidate.open_doors = 0; candidate.open_doors <= level.door_colours;
         ++candidate.open_doors) {
      if ((candidate.open_doors & ~level.door_colours) != 0) continue;
      Frame drawn = draw(level, candidate, read_bar(level, frame), false);
      copy_frame_style(level, candidate, false, frame, drawn);
      if (drawn == frame) states.push_back(candidate);
    }
  }
  std::ranges::sort(states, {}, [&](const State& state) {
    const int distance = get_manhattan_distance(to_cell(state.direct), to_cell(reference.direct)) +
                         get_manhattan_distance(to_cell(state.mirror), to_cell(reference.mirror));
    return std::tuple(distance, state.direct, state.open_doors, state.selected);
  });
  return states;
}

}  // namespace arcsolve::m0r0
