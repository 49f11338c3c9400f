#include "games/m0r0/colours.h"
#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {
namespace {

void draw_hazard(Frame& frame, Pixel corner, int side) {
  for (int y = corner.y; y < corner.y + side; ++y) {
    for (int x = corner.x; x < corner.x + side; ++x)
      frame[y][x] = colours::get_hazard_colour({x, y});
  }
}

Colour get_standable_colour(char glyph, DoorColourMask open_doors) {
  for (std::size_t colour = 0; colour < colours::kDoors.size(); ++colour) {
    const bool is_closed = ((open_doors >> colour) & 1) == 0;
    if (glyph == kSwitchGlyphs[colour] || (glyph == kDoorGlyphs[colour] && is_closed)) {
      return colours::kDoors[colour];
    }
  }
  return colours::kFloor;
}

}  // namespace

Frame draw(const Level& level, const State& state, int bar_length, bool won) {
  const Viewport view = viewport(level);
  Frame frame;
  for (auto& row : frame) {
    for (int x = 0; x < kScreenSide; ++x)
      row[x] = level.colours[colours::get_wall_colour_index({x, 0})];
  }
  for (int row = 0; row < level.rows; ++row) {
    for (int col = 0; col < level.cols; ++col) {
      const char glyph = level.map[row][col];
      if (glyph == 'x') {
        draw_hazard(frame, view.get_corner({row, col}), view.scale);
      } else if (glyph != '#') {
        fill_square(frame, view.get_corner({row, col}), view.scale,
                    get_standable_colour(glyph, won ? 0 : state.open_doors));
      }
    }
  }
  for (const CellIndex mark : state.get_marks()) {
    fill_bordered(frame, view.get_corner(to_cell(mark)), view.scale,
                  mark == state.selected ? colours::kSelectedMark : colours::kMark,
                  colours::kFloor);
  }
  for (const CellIndex square : {state.direct, state.mirror}) {
    const CellIndex drawn_cell = won ? std::min(state.direct, state.mirror) : square;
    fill_square(frame, view.get_corner(to_cell(drawn_cell)), view.scale,
                state.selected == kNoCell ? colours::kSquare : colours::kInactiveSquare);
  }
  for (int x = 0; x < kScreenSide; ++x) {
    frame.front()[x] = frame.back()[kScreenSide - 1 - x] =
        x < bar_length ? colours::kBarRemaining : colours::kBarSpent;
  }
  return frame;
}

void copy_frame_style(const Level& level, const State& state, bool won, const Frame& observed,
                      Frame& frame) {
  const Viewport view = viewport(level);
  for (const CellIndex mark : state.get_marks()) {
    const DoorColourMask closed_door = level.terrain[mark].door & ~(won ? 0 : state.open_doors);
    if (closed_door == 0) continue;
    const Colour colour = colours::kDoors[std::countr_zero(closed_door)];
    const Pixel centre = view.get_centre(to_cell(mark));
    if (observed[centre.y][centre.x] != colour) continue;
    // The mark's border is drawn over the door.
    const Pixel corner = view.get_corner(to_cell(mark));
    fill_square(frame, {corner.x + 1, corner.y + 1}, view.scale - 2, colour);
  }
}

// The detail character shows a mark's one-based index, the selected mark, or an open door.
CellText cell_text(const Level& level, const State& state, Cell cell, char glyph) {
  if (glyph == 'x')
    return {.detail = glyph, .foreground = colours::kHazard, .background = colours::kFloor};
  if (glyph == '#') return {.detail = glyph, .hides_glyph = true};
  if (const std::optional<int> mark = target_number(state, cell)) {
    return {.detail = to_cell_index(cell) == state.selected ? '*' : static_cast<char>('1' + *mark)};
  }
  const bool is_open_door = (level.terrain[to_cell_index(cell)].door & state.open_doors) != 0;
  return {.detail = is_open_door ? '_' : ' ', .hides_glyph = glyph == '.'};
}

}  // namespace arcsolve::m0r0
