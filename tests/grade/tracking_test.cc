#include <doctest/doctest.h>

#include <format>
#include <map>
#include <nlohmann/json.hpp>

#include "games/generate.h"
#include "games/position_equality.h"
#include "solver/core/files.h"
#include "solver/core/random.h"
#include "tests/grade/recorder.h"

namespace arcsolve::testing {
namespace {

constexpr std::array kRecordingFormats = {RecordingFormat::kCurrent, RecordingFormat::kOlder,
                                          RecordingFormat::kNoFrames, RecordingFormat::kActionsOnly,
                                          RecordingFormat::kActionsLost};

void check_totals(const Recorder& recorder, const std::string& expected, int expected_run_count,
                  std::span<const RecordingFormat> formats = kRecordingFormats) {
  for (const RecordingFormat recording_format : formats) {
    CAPTURE(static_cast<int>(recording_format));
    const Report report = grade_text(recorder.format_recording(recording_format));
    CHECK(format_level_totals(report) == expected);
    CHECK(report.runs == expected_run_count);
    CHECK(report.mismatches == 0);
    CHECK(report.error.empty());
    if (recording_format != RecordingFormat::kActionsOnly) CHECK(report.warnings.empty());
  }
}

}  // namespace

TEST_CASE("the initial RESET may be missing, single or doubled") {
  Recorder recorder("m0r0");
  for (int resets = 0; resets < 3; ++resets, recorder.restart_game()) {
    check_totals(Recorder(recorder).win_level().play("up up"), "1:won:15:0 2:open:2:0", 1);
  }
}

TEST_CASE("a RESET costs an action, but a second one restarts the game at no cost") {
  Recorder recorder("m0r0");
  recorder.restart_game().play("up").reset_level().win_level().play("down").reset_level();
  check_totals(recorder, "1:won:17:1 2:open:2:1", 1);
  check_totals(recorder.restart_game().win_level().win_level(), "1:won:15:0 2:won:23:0", 2);
  check_totals(recorder.restart_game().play("up up"), "1:won:15:0 2:won:23:0", 3);
}

TEST_CASE("a RESET after the final win begins a new run") {
  Recorder recorder("m0r0");
  for (int level = 0; level < 6; ++level) recorder.win_level();
  recorder.send_action({1}).restart_game().win_level();
  check_totals(recorder, "1:won:15:0 2:won:23:0 3:won:53:0 4:won:11:0 5:won:39:0 6:won:38:0", 2);
  CHECK(grade_text(recorder.format_recording()).score == 100);
}

TEST_CASE("later progress shows that RESETs restart only levels") {
  Recorder recorder("m0r0");
  recorder.restart_game()
      .play("up")
      .reset_level()
      .reset_level()
      .win_level()
      .reset_level()
      .win_level();
  const std::string expected = "1:won:18:2 2:won:24:1";
  check_totals(recorder, expected, 1, std::span(kRecordingFormats).first(3));
  CHECK(format_level_totals(grade_text(recorder.format_recording(RecordingFormat::kActionsOnly),
                                       make_totals_options({.only_reset_levels = true}))) ==
        expected);
}

TEST_CASE("competition mode logs a RESET at a level's start as the line before") {
  Recorder recorder("m0r0");
  recorder.restart_game()
      .win_level()
      .repeat_line()
      .repeat_line()
      .win_level()
      .play("up")
      .reset_level()
      .repeat_line();
  check_totals(recorder, "1:won:15:0 2:won:25:2 3:open:3:2", 1,
               std::span(kRecordingFormats).first(2));
  CHECK(format_level_totals(grade_text(recorder.format_recording(RecordingFormat::kActionsLost)))
            .starts_with("1:won:15:0 2:won:25:2"));
}

TEST_CASE("actions after a loss don't count") {
  Recorder m0r0("m0r0");
  m0r0.win_level()
      .play("down up", 75)
      .play("act")
      .send_action({1})
      .send_action({2})
      .reset_level()
      .win_level();
  check_totals(m0r0, "1:won:15:0 2:won:175:1", 1);
  Recorder wa30("wa30");
  check_totals(wa30.play("left right", 100).send_action({1}).reset_level().play("up"),
               "1:open:202:1", 1);
}

TEST_CASE("wa30 ignores ACTION6 and ACTION7, and m0r0 waits on ACTION7") {
  Recorder wa30("wa30");
  wa30.play("up").send_action({6, Pixel{3, 3}}).send_action({7}).play("left right", 3);
  check_totals(wa30, "1:open:9:0", 1);
  CHECK(grade_text(wa30.format_recording()).levels[0].steps.back().after.used() == 7);
  Recorder m0r0("m0r0");
  m0r0.play("act", 4).lines[2].action.id = 7;
  CHECK(grade_text(m0r0.format_recording()).levels[0].steps[2].format_action() == "act");
}

TEST_CASE("missing actions are inferred, and the true position is always kept") {
  for (const std::string_view game : kGames) {
    Recorder recorder{std::string(game)};
    recorder.restart_game().win_level();
    if (game == "m0r0") recorder.win_level();
    Random random(1);
    for (int step = 0; step < 60; ++step) {
      const std::vector<Action> actions = recorder.get_position().actions();
      recorder.play(to_word(actions[random.draw_int(0, static_cast<int>(actions.size()) - 1)]));
    }
    const Report logged = grade_text(recorder.format_recording());
    const Report inferred = grade_text(recorder.format_recording(RecordingFormat::kActionsLost));
    CHECK(logged.inferred == 0);
    CHECK(inferred.inferred == std::ssize(recorder.lines) - 1);
    REQUIRE(format_level_totals(inferred) == format_level_totals(logged));
    int ambiguous_count = 0;
    for (std::size_t index = 0; index < 60; ++index) {
      const GradedStep& expected = logged.levels.back().steps[index];
      const GradedStep& actual = inferred.levels.back().steps[index];
      INFO(game, " ", index, " ", expected.format_action(), " ", actual.format_action(), " ",
           to_words(actual.alternatives));
      CHECK(actual.after.to_state_json() == expected.after.to_state_json());
      CHECK((actual.action == expected.action ||
             std::ranges::count(actual.alternatives, expected.action) == 1));
      ambiguous_count += !actual.alternatives.empty();
    }
    CHECK(ambiguous_count > 0);
  }
}

TEST_CASE("with dropped or altered lines, a step that is certain has the true states") {
  int certain_count = 0;
  int uncertain_count = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Recorder recorder{std::string(kGames[seed % 2])};
    recorder.restart_game();
    for (int level = random.draw_int(0, seed % 2 == 0 ? 1 : 4); level > 0; --level)
      recorder.win_level();
    Tracker tracker({.game = std::string(kGames[seed % 2])});
    std::map<int, std::pair<Position, Position>> expected;  // by line
    for (int step = 0; step < 40; ++step) {
      const Position before = recorder.get_position();
      const std::vector<Action> actions = before.actions();
      const Action action = actions[random.draw_int(0, std::ssize(actions) - 1)];
      expected.emplace(recorder.lines.size(), std::pair(before, before.after({&action, 1})));
      recorder.play(to_word(action));
    }
    for (int line = 0; line < std::ssize(recorder.lines); ++line) {
      const RecordedLine& recorded = recorder.lines[line];
      Observation observation = {.action = seed % 4 < 2 ? recorded.action : ArcAction{},
                                 .levels_completed = recorded.levels_completed,
                                 .frame = recorded.frames.back(),
                                 .frame_count = 1};
      if (expected.contains(line) && random.draw_bool(3)) (*observation.frame)[5][5] = 13;
      // A line is dropped only if its action changes the board.
      const bool may_drop = expected.contains(line) &&
                            expected.at(line).first.rows() != expected.at(line).second.rows();
      if (!may_drop || !random.draw_bool(4)) tracker.observe(observation, line);
    }
    tracker.replay(tracker.get_interpretations()[0], [&](const TrackedStep& tracked) {
      const GradedStep& step = tracked.step;
      if (!expected.contains(step.line)) return;
      ++(step.certain ? certain_count : uncertain_count);
      CAPTURE(step.line);
      if (step.certain)
        CHECK(step.after.to_state_json() == expected.at(step.line).second.to_state_json());
    });
  }
  CHECK(certain_count > uncertain_count);
  CHECK(uncertain_count > 100);
}

TEST_CASE("any one altered pixel is one mismatch") {
  Recorder original("wa30");
  original.restart_game().win_level().play("down", 5);
  // One pixel in the background, and one at the bar's end, which gives the frame of another step
  // count.
  for (const Pixel pixel : {Pixel{3, 8}, Pixel{61, 63}}) {
    for (const RecordingFormat recording_format :
         {RecordingFormat::kCurrent, RecordingFormat::kActionsLost}) {
      Recorder recorder = original;
      Colour& colour = recorder.lines[5].frames[0][pixel.y][pixel.x];
      colour = 4;
      const Report report = grade_text(recorder.format_recording(recording_format));
      CHECK(report.mismatches == 1);
      CHECK(report.first_mismatch->line == 6);
      CHECK(contains(report.first_mismatch->what,
                     std::format("1 pixel differs, at x={}, y={}", pixel.x, pixel.y)));
      CHECK(format_level_totals(report) == "1:won:26:0 2:open:5:0");
    }
  }
}

TEST_CASE("the winning frame of a level-up is compared too") {
  Recorder recorder("m0r0");
  recorder.win_level().lines.back().frames[0][2][3] = 0;
  const Report report = grade_text(recorder.play("up").format_recording());
  CHECK(report.mismatches == 1);
  CHECK(contains(report.first_mismatch->what, "x=3, y=2"));
  CHECK(format_level_totals(report) == "1:won:15:0 2:open:1:0");
}

TEST_CASE("a log may keep only each action's first frame") {
  Recorder recorder("wa30");
  recorder.restart_game().win_level().win_level().play("up");
  for (RecordedLine& line : recorder.lines) line.frames.resize(1);
  check_totals(recorder, "1:won:26:0 2:won:46:0 3:open:1:0", 1);

  // A hazard's first frame shows a square on it.
  Recorder blink("m0r0");
  blink.restart_game().win_level().play("left", 3).play("down", 7).lines.back().frames[0][30][30] =
      13;
  REQUIRE(is_same_state(blink.get_position(), load_level("m0r0-2")));
  for (RecordedLine& line : blink.lines) line.frames.resize(1);
  check_totals(blink, "1:won:15:0 2:open:10:0", 1, std::span(kRecordingFormats).first(1));
}

TEST_CASE("nothing is claimed of a level that is not recognised") {
  Position other = generate_level("wa30", 0);
  Tracker tracker({.game = "wa30"});
  CHECK_FALSE(tracker.observe({.action = ArcAction{}, .frame = other.frame(), .frame_count = 1}));
  CHECK_FALSE(tracker.is_certain());
  CHECK_THROWS_WITH(static_cast<void>(tracker.get_candidate_positions()),
                    "this is not an official level of wa30");
  CHECK(make_report(tracker).warnings[0] == "level 1 is not an official level");

  Recorder recorder("wa30");
  recorder.restart_game().win_level().play("up down", 3);
  Recorder later = recorder;
  for (RecordedLine& line : recorder.lines) line.frames = {other.frame()};
  CHECK(contains(get_grading_error(recorder.format_recording()),
                 "run.jsonl: this is not an official level"));
  CHECK(contains(get_grading_error(recorder.format_recording(RecordingFormat::kEvents)),
                 "this is not an official level"));

  for (RecordedLine& line : std::span(later.lines).subspan(26)) line.frames.back() = other.frame();
  const Report report =
      grade_text(later.format_recording(), {.search = make_limited_options(1, 1e-3)});
  CHECK(format_level_totals(report) == "1:won:26:0 2:open:6:0");
  CHECK(report.levels[0].recognised);
  CHECK_FALSE(report.levels[1].recognised);
  CHECK(report.levels[1].shortest == Bounds{});
  CHECK(std::ranges::none_of(report.levels[1].steps, &GradedStep::certain));
}

TEST_CASE("frames that never match do not make the number of hypotheses grow") {
  Tracker tracker({.game = "wa30"});
  Observation noise = {.action = ArcAction{}, .frame = Frame{}, .frame_count = 1};
  for (auto& row : *noise.frame) row.fill(13);
  for (int line = 0; line < 100; ++line) {
    REQUIRE_FALSE(tracker.observe(noise));
    REQUIRE(tracker.get_interpretations().size() <= 8);
  }
}

TEST_CASE("after dropped lines, the frames determine the position") {
  Recorder recorder("m0r0");
  recorder.restart_game().win_level().win_level();
  Recorder with_gap = recorder;
  with_gap.lines.erase(with_gap.lines.begin() + 4, with_gap.lines.begin() + 7);
  CHECK(grade_text(with_gap.format_recording()).mismatches == 1);
  CHECK(format_level_totals(grade_text(with_gap.format_recording())) == "1:won:12:0 2:won:23:0");
  recorder.lines.erase(recorder.lines.begin(), recorder.lines.begin() + 15);
  CHECK(format_level_totals(grade_text(recorder.format_recording())) == "2:won:23:0");
}

TEST_CASE("the model is compared with the real game, with or without frames") {
  const GradeOptions model = make_totals_options({.rules = RuleSet::kModel});
  CHECK(grade_text(Recorder("wa30").win_level().win_level().format_recording(), model).mismatches ==
        0);
  // The model of m0r0 has no step limit.
  Recorder recorder("m0r0");
  recorder.play("act", 151).reset_level().play("up");
  for (const RecordingFormat recording_format :
       {RecordingFormat::kCurrent, RecordingFormat::kActionsOnly}) {
    const Report report = grade_text(recorder.format_recording(recording_format), model);
    CHECK(report.mismatches == 1);
    CHECK(report.first_mismatch->what == "the game is recorded as lost, expected playing");
    CHECK(format_level_totals(report) == "1:open:153:1");
  }
  CHECK(grade_text(Recorder("m0r0", RuleSet::kModel).play("act", 160).format_recording(), model)
            .mismatches == 0);
}

TEST_CASE("rule counts show what a run never exercised") {
  const nlohmann::json counts = to_json(grade_text(
      Recorder("wa30").play("up up act down").reset_level().format_recording()))["rule_counts"];
  CHECK(counts == nlohmann::json{{"walk", 2},
                                 {"drag", 1},
                                 {"press", 1},
                                 {"moles_act", 0},
                                 {"timer_tick", 4},
                                 {"time_up", 0},
                                 {"level_up", 0},
                                 {"reset_to_start", 1}});
}

TEST_CASE("the real recordings have their expected totals" * doctest::skip(!has_shared_data())) {
  const auto expected =
      nlohmann::json::parse(read_file(get_shared_path("recordings/expected.json"), 1 << 20));
  REQUIRE(expected.size() == 7);
  for (const auto& entry : expected.items()) {
    CAPTURE(entry.key());
    const Report report = grade(get_shared_path("recordings") / entry.key(), make_totals_options());
    auto levels = nlohmann::json::array();
    for (const GradedLevel& level : report.levels) {
      levels.push_back({{"level", level.number},
                        {"won", level.won},
                        {"actions", level.actions},
                        {"resets", level.resets}});
    }
    CHECK(levels == entry.value());
    CHECK(report.mismatches == 0);
    CHECK(report.error.empty());
    // That recording is of the older version, which has other baselines.
    if (levels.size() >= 6 && entry.key() != "m0r0-actions-only.jsonl")
      CHECK(std::format("{:.2f}", report.score) == (report.game == "wa30" ? "83.47" : "85.86"));
  }
}

}  // namespace arcsolve::testing
