#include <doctest/doctest.h>

#include "app/frames/frames.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "games/position_equality.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

TEST_CASE("a click keeps the selection exactly if it is on the selected mark or outside the map") {
  for (const RuleSet rules : kRuleSets) {
    // 3 rows and 5 columns of 12 pixels: the map covers x in [2, 62) and y in [14, 50).
    const Position start = make_level_from_map("m0r0", "A.#.B .M... ..x..", "", rules);
    const Position selected = start.after(parse_actions(start, "click:1,1"));
    for (int y = -2; y < kScreenSide + 2; ++y) {
      for (int x = -2; x < kScreenSide + 2; ++x) {
        INFO("x = ", x, ", y = ", y);
        const bool on_map = x >= 2 && x < 62 && y >= 14 && y < 50;
        const bool on_mark = x >= 14 && x < 26 && y >= 26 && y < 38;
        for (const Position& before : {start, selected}) {
          Position after = before;
          after.apply(before.from_arc({6, Pixel{x, y}}).value());
          REQUIRE(after.used() == before.used() + 1);
          REQUIRE(is_same_state(after, on_mark ? selected : on_map ? start : before));
        }
      }
    }
  }
}

TEST_CASE("a click in the margin is written as an action with the same effect") {
  CHECK(to_words(parse_actions(load_level("m0r0-4"), "pixel:1,1 click:5,5 left pixel:1,1")) ==
        "deselect click:5,5 left click:5,4");
}

TEST_CASE("a pixel may be margin in one candidate state of a frame and wall in another") {
  // Both maps have the same frame, and pixel 32,20 is in the second one's top row.
  const Position without_wall = make_level_from_map("m0r0", "A.M.B");
  const Position with_wall = make_level_from_map("m0r0", "##### A.M.B #####");
  REQUIRE(without_wall.frame() == with_wall.frame());
  FrameReading reading = {.positions = {without_wall, with_wall}};
  reading.play("click:0,2 pixel:32,20");
  REQUIRE(reading.positions.size() == 2);
  CHECK(reading.positions[0].get_clicks().selected == Cell{0, 2});
  CHECK_FALSE(reading.positions[1].get_clicks().selected);
}

}  // namespace arcsolve::testing
