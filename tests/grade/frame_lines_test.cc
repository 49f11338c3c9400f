// Recordings with frames on lines of their own, or in another version's style.
#include <doctest/doctest.h>

#include <format>

#include "app/grade/score.h"
#include "tests/frames/variants.h"
#include "tests/grade/recorder.h"

namespace arcsolve::testing {
namespace {

// Observes one frame a line. Only an action's first line has the action, and only if `log_actions`.
Report track_frame_by_frame(const Recorder& recorder, bool log_actions) {
  Tracker tracker;
  for (const RecordedLine& line : recorder.lines) {
    for (const Frame& frame : line.frames) {
      const bool has_action = log_actions && &frame == line.frames.data();
      tracker.observe({.action = has_action ? std::optional(line.action) : std::nullopt,
                       .frame = frame,
                       .frame_count = 1});
    }
  }
  return make_report(tracker);
}

}  // namespace

TEST_CASE("a level-up's second frame on its own line is not an action") {
  for (const std::string_view game : kGames) {
    CAPTURE(game);
    Recorder recorder{std::string(game)};
    recorder.restart_game().win_level().win_level();
    const std::string expected_totals =
        format_level_totals(grade_text(recorder.format_recording()));
    const Report report = track_frame_by_frame(recorder, true);
    CHECK(format_level_totals(report) == expected_totals);
    CHECK(report.warnings.empty());
    CHECK(report.inferred == 0);

    // Without actions, that line also fits an action that changes nothing.
    const Report inferred = track_frame_by_frame(recorder, false);
    CHECK(format_level_totals(inferred) == expected_totals);
    CHECK(inferred.mismatches == 0);
    CHECK_FALSE(inferred.warnings.empty());
  }
}

TEST_CASE("the frames of a hazard's blink on their own lines are not actions") {
  Recorder recorder("m0r0");
  std::vector<Frame>& frames =
      recorder.restart_game().win_level().play("L3 D7").lines.back().frames;
  Frame blink = frames[0];
  blink[30][30] = 13;
  frames.insert(frames.begin(), 7, blink);
  const Report report = track_frame_by_frame(recorder.play("up"), true);
  CHECK(format_level_totals(report) == "1:won:15:0 2:open:11:0");
  CHECK(report.warnings.empty());
}

TEST_CASE("a repeated frame without an action gives a warning") {
  Recorder recorder("wa30");
  std::vector<Frame>& frames = recorder.restart_game().play("up").lines.back().frames;
  frames.push_back(frames[0]);
  const Report report = track_frame_by_frame(recorder.play("L3"), true);
  CHECK(report.warnings ==
        std::vector<std::string>{"1 frame without an action may or may not stand for one"});
  for (const GradedStep& step : report.levels[0].steps)
    CHECK_FALSE((step.inferred && step.certain));
}

TEST_CASE("after a mismatch, a winning frame moves the tracker to the next level") {
  Recorder recorder("wa30");
  recorder.restart_game().win_level().play("up");
  for (RecordedLine& line : recorder.lines) line.frames.resize(1);
  recorder.lines.erase(recorder.lines.begin() + 20, recorder.lines.begin() + 26);
  const Report report = track_frame_by_frame(recorder, true);
  CHECK(report.mismatches == 1);
  CHECK(format_level_totals(report) == "1:won:20:0 2:open:1:0");
}

TEST_CASE("a closed door over a mark is no mismatch") {
  Recorder recorder("m0r0");
  recorder.restart_game().win_level().win_level().win_level().win_level().win_level().play(
      kMarkUnderDoorActions);
  Frame& frame = recorder.lines.back().frames[0];
  frame = draw_doors_over_marks(recorder.get_position());
  REQUIRE(frame != recorder.get_position().frame());
  CHECK(grade_text(recorder.format_recording()).mismatches == 0);
  frame[20][20] = 13;
  CHECK(contains(grade_text(recorder.format_recording()).first_mismatch.value().what,
                 "1 pixel differs"));
}

TEST_CASE("the real engine's recordings with such frames are graded without warnings" *
          doctest::skip(!has_shared_data())) {
  CHECK(grade(get_shared_path("faults/door-over-mark.jsonl.gz"), make_totals_options())
            .warnings.empty());
  const Report report =
      grade(get_shared_path("faults/frame-on-its-own-line.jsonl.gz"), make_totals_options());
  CHECK(format_level_totals(report) == "1:won:26:0 2:won:46:0");
  CHECK(report.warnings.empty());
}

}  // namespace arcsolve::testing
