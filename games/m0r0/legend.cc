#include "games/m0r0/legend.h"

#include "games/m0r0/colours.h"

namespace arcsolve::m0r0 {

Legend legend(const Level& level) {
  using namespace colours;
  constexpr std::string_view kSwitch = "a square on it opens the doors of its colour";
  constexpr std::string_view kDoor = "looks like floor while it is open";
  return {
      .goal = "Make the two squares meet. Both follow the arrows, one with left and right swapped.",
      .entries = {{'A', {"direct square", "follows the arrows"}, {{kSquare}}},
                  {'B', {"mirror square", "swaps left and right"}, {{kSquare}}},
                  {'M',
                   {"mark", "blocks the way; yellow while it is selected"},
                   {{kMark, kFloor}, Swatch::kBordered}},
                  {'x',
                   {"hazard", "sends squares and marks back to their starts"},
                   {{get_hazard_colour({0, 0}), get_hazard_colour({1, 0})}, ".#.##.#..#.##.#."}},
                  {'g', {"green switch", kSwitch}, {{kDoors[0]}}},
                  {'G', {"green door", kDoor}, {{kDoors[0]}}},
                  {'o', {"orange switch", kSwitch}, {{kDoors[1]}}},
                  {'O', {"orange door", kDoor}, {{kDoors[1]}}},
                  {'u', {"purple switch", kSwitch}, {{kDoors[2]}}},
                  {'U', {"purple door", kDoor}, {{kDoors[2]}}},
                  {'#', {"wall", "in either colour"}, {level.colours, Swatch::kHalves}},
                  {'.', {"floor", ""}, {{kFloor}}}},
      .budget_bar = {0,
                     {"budget bars", "along the top and bottom; black is the actions left"},
                     {{kBarRemaining, kBarSpent}, Swatch::kHalves}},
      .actions = {{"arrows", "move both squares, or the selected mark"},
                  {"act", "waits a turn"},
                  {"click", "selects the mark at that row and column, if there is one"},
                  {"deselect", "gives the arrows back to the squares"}},
      .rules = {{"pieces_move", "Both squares move, one of them mirrored."},
                {"collide_wins", "The squares meet: a win."},
                {"hazard_resets", "A hazard sends everything back to its start."},
                {"click_selects", "A click selects a mark, or nothing."},
                {"lit_arrows_push_marker", "The arrow pushes the selected mark."},
                {"gate_follows_switch", "Doors open or close with their switches."},
                {"wait_noop", "Nothing moves."},
                {"band_clock", "The action is counted on the bar."},
                {"terrain_static", "Walls and hazards stay as they are."}}};
}

}  // namespace arcsolve::m0r0
