#include <functional>
#include <ranges>
#include <span>
#include <vector>

#include "games/wa30/colours.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {
namespace {

constexpr std::array<std::array<Colour, kScale>, kScale> kFence = {
    {{2, 1, 2, 2}, {1, 2, 2, 2}, {2, 2, 2, 1}, {2, 2, 1, 2}}};

Pixel get_cell_corner(CellIndex cell_index) {
  return {to_cell(cell_index).col * kScale, to_cell(cell_index).row * kScale};
}

std::array<Pixel, kScale> get_side_pixels(CellIndex cell_index, Direction side) {
  const auto [x, y] = get_cell_corner(cell_index);
  const int edge_offset = side == kDown || side == kRight ? kScale - 1 : 0;
  std::array<Pixel, kScale> pixels;
  for (int index = 0; index < kScale; ++index) {
    pixels[index] = side == kUp || side == kDown ? Pixel{x + index, y + edge_offset}
                                                 : Pixel{x + edge_offset, y + index};
  }
  return pixels;
}

void draw_side(Frame& frame, CellIndex cell_index, Direction side, Colour colour) {
  for (const auto [x, y] : get_side_pixels(cell_index, side)) frame[y][x] = colour;
}

// Draws a line of `colour` on each of `sides` of the cell if `observed` has all of those lines.
// Pixels of the budget bar are skipped.
void copy_lines(const Frame& observed, CellIndex cell_index, std::span<const Direction> sides,
                Colour colour, Frame& frame) {
  auto pixels = sides | std::views::transform(std::bind_front(get_side_pixels, cell_index)) |
                std::views::join |
                std::views::filter([](Pixel pixel) { return pixel.y < kScreenSide - 1; }) |
                std::ranges::to<std::vector>();
  if (std::ranges::all_of(pixels,
                          [&](Pixel pixel) { return observed[pixel.y][pixel.x] == colour; })) {
    for (const auto [x, y] : pixels) frame[y][x] = colour;
  }
}

void draw_terrain(Frame& frame, const Level& level, CellIndex cell_index) {
  const Pixel corner = get_cell_corner(cell_index);
  switch (level.glyph_at(to_cell(cell_index))) {
    case '.':
      return fill_square(frame, corner, kScale, colours::kFloor);
    case '%':
      return fill_square(frame, corner, kScale, colours::kVoid);
    case 'N':
      return fill_square(frame, corner, kScale, colours::kZone);
    case '+':
      for (int y = 0; y < kScale; ++y) std::ranges::copy(kFence[y], &frame[corner.y + y][corner.x]);
      return;
    case 'H':
      fill_square(frame, corner, kScale, colours::kZone);
      for (const Direction side : kDirections) {
        if (level.get_containers().contains(get_neighbour(cell_index, side))) continue;
        draw_side(frame, cell_index, side, colours::kContainerEdge);
      }
      return;
    default:
      return fill_square(frame, corner, kScale, colours::kWall);
  }
}

Colour get_doughnut_border_colour(const State& state, CellIndex cell_index, CellIndex highlighted) {
  if (cell_index == highlighted) {
    return state.holding ? colours::kPlayerHeldBorder : colours::kFacedBorder;
  }
  return state.get_held_cells().contains(cell_index) ? colours::kMoleHeldBorder
                                                     : colours::kUnheldBorder;
}

// `highlighted` is the cell in front of the player, or kOffBoard for none.
Frame draw_state(const Level& level, const State& state, int bar_length, CellIndex highlighted) {
  Frame frame;
  for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index)
    draw_terrain(frame, level, cell_index);
  for (const CellIndex cell_index : state.get_doughnuts()) {
    fill_bordered(frame, get_cell_corner(cell_index), kScale, colours::kDoughnut,
                  get_doughnut_border_colour(state, cell_index, highlighted));
  }
  for (const Mole& helper : state.get_team_moles(kHelpers)) {
    fill_square(frame, get_cell_corner(helper.cell_index), kScale, colours::kHelper);
  }
  for (const Mole& thief : state.get_team_moles(kThieves)) {
    if (!thief.is_present()) continue;
    fill_bordered(frame, get_cell_corner(thief.cell_index), kScale, colours::kThief,
                  thief.cell_index == highlighted ? colours::kFacedThiefBorder : colours::kThief);
  }
  fill_square(frame, get_cell_corner(state.player), kScale, colours::kPlayer);
  draw_side(frame, state.player, state.facing, colours::kPlayerFront);
  for (int x = 0; x < kScreenSide; ++x) {
    frame.back()[x] = x < bar_length ? colours::kBarRemaining : colours::kBarSpent;
  }
  return frame;
}

}  // namespace

Frame draw(const Level& level, const State& state, int bar_length, bool /*won*/) {
  return draw_state(level, state, bar_length, state.get_front_cell());
}

Frame draw_initial_frame(const Level& level, int bar_length) {
  return draw_state(level, level.start, bar_length, kOffBoard);
}

void copy_frame_style(const Level& level, const State& state, bool /*won*/, const Frame& observed,
                      Frame& frame) {
  (level.get_containers() - state.get_occupied_cells()).for_each([&](CellIndex cell_index) {
    for (const Direction side : kDirections) {
      if (!level.get_containers().contains(get_neighbour(cell_index, side))) continue;
      copy_lines(observed, cell_index, {&side, 1}, colours::kContainerEdge, frame);
    }
  });
  // Frames and recordings from earlier releases have the highlight before the first action too.
  const CellIndex front = state.get_front_cell();
  if (state.doughnut_board.contains(front) && !state.holding) {
    copy_lines(observed, front, kDirections, colours::kFacedBorder, frame);
  } else if (std::ranges::any_of(state.get_team_moles(kThieves), [&](const Mole& thief) {
               return thief.is_present() && thief.cell_index == front;
             })) {
    copy_lines(observed, front, kDirections, colours::kFacedThiefBorder, frame);
  }
}

// The detail character shows the player's facing direction, or that a doughnut is held.
CellText cell_text(const Level& /*level*/, const State& state, Cell cell, char glyph) {
  if (glyph == 'H') return {.detail = glyph, .foreground = colours::kContainerEdge};
  if (glyph == '#' || glyph == '%' || glyph == '+')
    return {.detail = glyph, .hides_glyph = glyph != '+'};
  if (to_cell_index(cell) == state.player) return {.detail = "^v<>"[state.facing]};
  return {.detail = state.get_held_cells().contains(to_cell_index(cell)) ? '*' : ' ',
          .hides_glyph = glyph == '.'};
}

}  // namespace arcsolve::wa30
