#include <doctest/doctest.h>

#include <string>

#include "app/page/pages.h"
#include "games/levels.h"

namespace arcsolve {
namespace {

Report make_no_op_report(int step_count) {
  const Position start = load_level("m0r0-1");
  GradedLevel level = {.start = start, .number = 1, .actions = step_count};
  for (int index = 0; index < step_count; ++index) {
    level.steps.push_back({.before = start, .after = start, .cost = Bounds{}});
  }
  return {.game = "m0r0", .searched = true, .levels = {level}};
}

TEST_CASE("a range of steps that enters a dead end is one mistake, and undecided steps are none") {
  Report report = make_no_op_report(6);
  CHECK(render_report_page(report).find(R"("mistakes":[])") != std::string::npos);
  report.levels[0].unwinnable = {{.earliest = 1, .latest = 4}};
  const std::string page = render_report_page(report);
  CHECK(page.find(R"("mistakes":[{"cost":null,"first":2,"last":5,)") != std::string::npos);
  CHECK(page.find("One of actions 2 to 5 threw the win away.") != std::string::npos);
}

TEST_CASE("a page claims no more than its report") {
  Report report = make_no_op_report(2);
  report.levels[0].steps[1].cost = Bounds{1, 1};
  const auto page_contains = [&](const char* text) {
    return render_report_page(report).find(text) != std::string::npos;
  };
  CHECK(page_contains("1 action longer"));
  CHECK(!page_contains("doubtful"));

  report.competition_score = 1.37;
  report.warnings = {"3 lines mismatch"};
  report.levels[0].steps[0].certain = false;
  CHECK(page_contains("Score 0.00, or 1.37 in competition mode (doubtful)"));
  CHECK(page_contains("doubtful: 3 lines mismatch."));
  CHECK(page_contains("the board is a guess"));

  report.levels[0].recognised = false;
  CHECK(page_contains("some other level"));
  CHECK(!page_contains("1 action longer"));
}

}  // namespace
}  // namespace arcsolve
