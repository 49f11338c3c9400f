#include <doctest/doctest.h>

#include <format>

#include "app/grade/report_text.h"
#include "tests/grade/recorder.h"

namespace arcsolve::testing {
namespace {

std::string format_first_line(const Report& report) {
  const std::string text = format_report(report, false);
  return text.substr(0, text.find('\n'));
}

}  // namespace

TEST_CASE("both scores are given if the file does not determine the mode") {
  Recorder recorder("m0r0");
  recorder.restart_game().play("act", 100).reset_level().repeat_line().win_level();
  const Report report = grade_text(recorder.format_recording());
  CHECK(
      contains(format_first_line(report), "scores 4.76, or 0.31 in competition mode (run 2 of 2"));
  const Report competition_report =
      grade_text(recorder.format_recording(), make_totals_options({.competition = true}));
  CHECK(format_level_totals(competition_report) == "1:won:117:2");
  CHECK(format_score(competition_report) == "0.31");
  // The second score is omitted if it equals the first.
  CHECK(format_score(grade_text(
            Recorder("m0r0").restart_game().repeat_line().win_level().format_recording())) ==
        "4.76");
}

TEST_CASE("a later repeated line shows that a second initial RESET counted") {
  for (const bool local : {false, true}) {
    Recorder recorder("m0r0");
    recorder.restart_game();
    if (local) recorder.mark_full_reset();
    recorder.repeat_line().play("act", 25).win_level();
    CHECK(format_score(grade_text(recorder.format_recording())) ==
          (local ? "2.68" : "2.68, or 2.55 in competition mode"));
    const Report report = grade_text(recorder.repeat_line().win_level().format_recording());
    CHECK(format_level_totals(report) == "1:won:41:1 2:won:24:1");
    CHECK(format_score(report) == "13.50");
  }
}

TEST_CASE("`full_reset` is trusted once it has been true") {
  Recorder continued("m0r0");
  continued.restart_game().mark_full_reset().play("act", 100).reset_level().reset_level();
  Recorder restarted = continued;
  CHECK(format_score(grade_text(continued.win_level().format_recording())) == "0.31");
  CHECK(format_score(grade_text(restarted.mark_full_reset().win_level().format_recording())) ==
        "4.76");
  CHECK(contains(format_first_line(grade_text(restarted.format_recording(),
                                              make_totals_options({.competition = true}))),
                 "doubtful: its RESETs do not all fit the mode"));
}

TEST_CASE("a new `guid` or a full reset in mid-level begins a new run") {
  Recorder first("m0r0");
  first.guid = "a";
  first.restart_game().play("up down", 20);
  for (const RecordingFormat recording_format :
       {RecordingFormat::kCurrent, RecordingFormat::kNoFrames}) {
    for (int variant = 0; variant < 3; ++variant) {
      CAPTURE(variant);
      Recorder second("m0r0");
      second.guid = variant == 0 ? "a" : "b";
      if (variant < 2) second.restart_game();
      if (variant == 0) second.mark_full_reset();
      const Report report = grade_text(first.format_recording(recording_format) +
                                       second.win_level().format_recording(recording_format));
      CHECK(report.runs == 2);
      CHECK(format_level_totals(report) == "1:won:15:0");
      CHECK(format_score(report) == "4.76");
    }
  }
  Recorder other("m0r0");
  other.guid = "b";
  const std::string mixed = first.format_recording(RecordingFormat::kNoFrames) +
                            other.play("up").format_recording(RecordingFormat::kNoFrames);
  CHECK(contains(format_first_line(grade_text(mixed + mixed)), "several plays"));
}

TEST_CASE("the version decides the baselines") {
  Recorder recorder("m0r0");
  recorder.win_level().play("act", 127).win_level().version = "dadda488";
  CHECK(contains(format_first_line(grade_text(recorder.format_recording())),
                 "scores 14.29 (official rules)"));
  recorder.version = "492f87ba";
  CHECK(contains(format_first_line(grade_text(recorder.format_recording())),
                 "scores 10.69 (official rules)"));
  recorder.version = "new";
  CHECK(contains(format_first_line(grade_text(recorder.format_recording())),
                 "10.69 (official rules; the version 'm0r0-new' is not known, so the baselines are "
                 "those of m0r0-492f87ba)"));
}

TEST_CASE("a click off the screen or between pixels counts") {
  for (const char* const x : {"64", "-1", "20.5", "-0.5", "1e30"}) {
    const std::string click = std::format(
        R"({{"game_id": "m0r0", "action_input": {{"id": 6, "data": {{"x": {}, "y": 10}}}}}})", x);
    const Report report = grade_text(
        click + "\n" + Recorder("m0r0").win_level().format_recording(RecordingFormat::kNoFrames));
    CHECK(format_level_totals(report) == "1:won:16:0");
    CHECK(format_score(report) == "4.76");
  }
}

TEST_CASE("a mismatch gives a warning, on the first line") {
  Recorder recorder("m0r0");
  recorder.win_level().lines[3].frames[0][9][9] = 13;
  CHECK(format_first_line(grade_text(recorder.format_recording()))
            .ends_with("doubtful: the rules do not fit 1 line"));
}

TEST_CASE("the reference cases have their scores" * doctest::skip(!has_shared_data())) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"competition.jsonl.gz", "1:won:41:1 2:won:24:1", "13.50"},
      {"two-games-in-one-file.jsonl", "1:won:15:0", "4.76"},
      {"older-version.jsonl", "1:won:15:0 2:won:150:0", "14.29"},
      {"click-off-screen.jsonl", "1:won:16:0", "4.76"},
      {"first-grid-only.jsonl.gz", "1:won:26:0 2:won:46:0", "6.67"},
      {"events.jsonl.gz", "1:won:17:0", "4.76"},
      {"array-of-lines.json", "1:won:15:0", "4.76"}};
  for (const auto& [name, expected_totals, expected_score] : cases) {
    const Report report = grade(get_shared_path("cases") / name, make_totals_options());
    CHECK(format_level_totals(report) == expected_totals);
    CHECK(format_score(report) == expected_score);
  }
}

}  // namespace arcsolve::testing
