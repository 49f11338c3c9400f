#include <doctest/doctest.h>

#include <filesystem>
#include <format>

#include "solver/core/files.h"
#include "tests/grade/recorder.h"

namespace arcsolve::testing {
namespace {

constexpr std::string_view kPlanAfterSelection =
    "left left down deselect up right down down right right";

// Wins levels 1 to 4 of m0r0. The second action of level 4 clicks `pixel` while a mark is selected.
Recorder record_click_outside_map(Pixel pixel) {
  Recorder recorder("m0r0");
  recorder.restart_game().win_level().win_level().win_level().play("click:5,5 click:5,5");
  recorder.lines.back().action.pixel = pixel;
  return recorder.play(kPlanAfterSelection);
}

}  // namespace

TEST_CASE("a recorded click in the margin or off the screen keeps the selection") {
  for (const Pixel pixel : {Pixel{1, 1}, Pixel{64, 30}, Pixel{30, -1}}) {
    const Recorder recorder = record_click_outside_map(pixel);
    for (const RecordingFormat recording_format :
         {RecordingFormat::kCurrent, RecordingFormat::kActionsOnly,
          RecordingFormat::kActionsLost}) {
      INFO("x = ", pixel.x, ", shape = ", static_cast<int>(recording_format));
      const Report report = grade_text(recorder.format_recording(recording_format));
      CHECK(format_level_totals(report) == "1:won:15:0 2:won:23:0 3:won:53:0 4:won:12:0");
      CHECK(report.mismatches == 0);
      CHECK(report.warnings.empty());
    }
  }
}

TEST_CASE("a click without a pixel is off the screen in a custom game, and an error otherwise") {
  const Position level = load_level("m0r0-4");
  const Observation click = {.action = ArcAction{kClickId}};
  Tracker tracker({.custom = std::make_shared<CustomGame>(std::vector{level})});
  CHECK(tracker.observe_with_action_text({}, "click:5,5"));
  CHECK(tracker.observe(click));
  CHECK(tracker.get_session().get_position().used() == 2);
  CHECK(tracker.get_session().get_position().get_clicks().selected == Cell{5, 5});
  CHECK_THROWS_WITH(Tracker({.game = "m0r0"}).observe(click),
                    "ACTION6 needs the numbers `x` and `y`");
}

TEST_CASE("the commands play a click in the margin") {
  const std::string actions = std::format("click:5,5 pixel:1,1 {}", kPlanAfterSelection);
  CHECK(run_arcsolve({"replay", "m0r0-4", "--actions", actions, "--require-win"}).status == 0);
  CHECK(contains(run_arcsolve({"solve", "m0r0-3", "--after", "click:2,6 pixel:2,30", "--json"}).out,
                 R"("length":52,)"));
  const TemporaryDirectory directory;
  const auto write_lean_file = [&](const std::string& action_prefix) {
    const std::string path = directory / "Level.lean";
    std::filesystem::remove(path);
    REQUIRE(run_arcsolve({"lean", "m0r0-4", "--after", action_prefix, "--output", path}).status ==
            0);
    return read_file(path, 1 << 24);
  };
  CHECK((write_lean_file("click:5,5 pixel:1,1") == write_lean_file("click:5,5 click:5,5")));
}

TEST_CASE("the real engine's recordings of a click in the margin have their score" *
          doctest::skip(!has_shared_data())) {
  for (const char* name : {"margin-click-actions-only.jsonl", "margin-click.jsonl.gz"}) {
    CAPTURE(name);
    const Report report = grade(get_shared_path("faults") / name, make_totals_options());
    CHECK(std::format("{:.2f}", report.score) == "47.62");
    CHECK(report.mismatches == 0);
    CHECK(report.warnings.empty());
  }
}

}  // namespace arcsolve::testing
