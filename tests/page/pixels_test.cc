#include "app/page/pixels.h"

#include <doctest/doctest.h>

#include "games/action_list.h"
#include "games/generate.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {
namespace {

std::vector<Cell> find_cells_changed_by(const Position& before, std::string_view actions) {
  return page::find_changed_cells(before, before.after(parse_actions(before, actions)));
}

TEST_CASE("the budget bar changes no cell that it overlaps") {
  const Position start =
      make_level_from_map("wa30", "P D H . . . . . . . . . . . . .", "budget = 1\nfacing = 'left'");
  CHECK(find_cells_changed_by(start, "left").empty());
}

TEST_CASE("a turn changes the player's cell and the doughnut that it comes to face") {
  CHECK(find_cells_changed_by(make_level_from_map("wa30", "PD.H"), "right") ==
        std::vector<Cell>{{0, 0}, {0, 1}});
}

TEST_CASE("a mark that is too small to be drawn still changes its cells") {
  const Position start = make_level_from_map("m0r0", "A#B.M" + std::string(40, '.'));
  const Position selected = start.after(parse_actions(start, "click:0,4"));
  CHECK(find_cells_changed_by(selected, "right") == std::vector<Cell>{{0, 4}, {0, 5}});
}

}  // namespace
}  // namespace arcsolve::testing
