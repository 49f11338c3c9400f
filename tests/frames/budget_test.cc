#include <doctest/doctest.h>

#include "app/frames/frames.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "tests/oracle/search_limits.h"

namespace arcsolve::testing {

TEST_CASE("the outcome of a frame's candidate states depends on the budget") {
  const Position start = load_level("wa30-1");
  const Frame frame = start.after(parse_actions(start, "L100 R100")).frame();
  FrameReading reading = read_frame(frame, RuleSet::kOfficial, make_limited_options().limits);
  const auto count_lost = [&] {
    return std::ranges::count(reading.positions, Outcome::kLost, &Position::outcome);
  };
  // An empty bar is consistent with 199 or 200 used actions out of 200.
  REQUIRE(reading.positions.size() == 2);
  CHECK(count_lost() == 1);
  reading.set_budget(100);
  CHECK(count_lost() == 2);
  CHECK(solve_frame(reading, make_limited_options()).solution.status == SolveStatus::kUnwinnable);
  reading.set_budget(std::nullopt);
  CHECK(count_lost() == 0);
  CHECK(solve_frame(reading, make_limited_options()).solution.status == SolveStatus::kOptimal);
}

}  // namespace arcsolve::testing
