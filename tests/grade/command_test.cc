#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "app/frames/frames.h"
#include "app/grade/recording.h"
#include "games/position_equality.h"
#include "solver/core/error.h"
#include "solver/core/files.h"
#include "tests/grade/recorder.h"

namespace arcsolve::testing {

TEST_CASE("an invalid line is reported, and the preceding lines are graded") {
  const std::string valid = Recorder("m0r0").restart_game().win_level().format_recording();
  const std::string next = Recorder("m0r0").play("up").format_recording();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {next.substr(0, next.size() / 2), "corrupt or cut off"},
      {next.substr(0, next.size() - 2), "corrupt or cut off"},
      {"hello\n" + next, "'hello' is not a JSON object"},
      {"{'frame': []}\n", "Python's quotes"},
      {R"({"type": "action", "action_name": "JUMP"})", "action is 'jump'"},
      {R"({"type": "summary", "board": []})", "`type` is 'summary'"},
      {R"({"type": "plan", "action_name": "ACTION1"})", "`type` is 'plan'"},
      {R"({"game_id": "m0r0-1234", "action_input": {"id": 1}})", "changes from 'm0r0-0'"},
      {"{\"a\": \"\xFF\"}\n", "not UTF-8"},
      {R"({"data": {"game_id": "ls20-1", "action_input": {"id": 1}}})", "'ls20-1', not wa30"},
      {R"({"data": {"game_id": "wa30", "action_input": {"id": 1}}})",
       "changes from 'm0r0-0' to 'wa30'"},
      {R"({"data": {"action_input": {"id": "ACTION9"}}})", "`action_input.id`"},
      {R"({"data": {"action_input": {"id": 6, "data": {"x": 4}}}})", "ACTION6 needs"},
      {R"({"data": {"action_input": {"id": 1}, "frame": [[[1, 2]]]}})", "64 rows of 64"},
      {R"({"data": {"action_input": {"id": 1}, "frame": [[[16]]]}})", "not a colour"},
  };
  for (const auto& [line, expected_message] : cases) {
    const Report report = grade_text(valid + line);
    CAPTURE(report.error);
    CHECK(contains(report.error, "run.jsonl:17: "));
    CHECK(contains(report.error, expected_message));
    CHECK(format_level_totals(report) == "1:won:15:0");
    CHECK(report.warnings == std::vector<std::string>{"the file was not read to its end"});
  }
  CHECK_THROWS_AS(grade_text(""), InputError);
  CHECK_THROWS_AS(grade_text(R"({"data": {"action_input": {"id": 1}}})"), InputError);
}

TEST_CASE("line ends, a byte-order mark, blank lines and summaries change nothing") {
  std::string text = "\xEF\xBB\xBF";
  for (const char byte : Recorder("m0r0").win_level().format_recording())
    text += byte == '\n' ? "\r\n\r\n" : std::string(1, byte);
  const Report report = grade_text(text + R"({"data": {"won": 0, "score": 4.76, "cards": {}}})");
  CHECK(format_level_totals(report) == "1:won:15:0");
  CHECK(report.error.empty());
}

TEST_CASE("the records may be one list, span several lines, or end in a bare carriage return") {
  const std::string text =
      Recorder("m0r0").win_level().format_recording(RecordingFormat::kNoFrames);
  const auto replace_char = [](std::string_view source, char byte, std::string_view replacement) {
    std::string result;
    for (const char character : source)
      result += character == byte ? replacement : std::string_view(&character, 1);
    return result;
  };
  const std::string list = "[" + replace_char(text.substr(0, text.size() - 1), '\n', ",") + "]";
  for (const std::string& variant :
       {list, replace_char(list, '{', "\n{\n  "), replace_char(text, '\n', "\r")}) {
    const Report report = grade_text(variant);
    CHECK(format_level_totals(report) == "1:won:15:0");
    CHECK(report.warnings.empty());
  }
  CHECK(grade_text(replace_char(text, '\n', "\r")).levels[0].steps[4].line == 5);
  CHECK(contains(grade_text(list.substr(0, list.size() - 1)).error, "the list is cut off"));

  std::string frames;
  Recorder recorder("m0r0");
  for (const RecordedLine& line : recorder.restart_game().win_level().lines) {
    frames += format_frame_json(line.frames.back()) + "\n";
  }
  CHECK(format_level_totals(grade_text(frames)) == "1:won:15:0");
}

TEST_CASE("an event log is graded as its recording is, and one event can be solved") {
  Recorder recorder("m0r0");
  recorder.restart_game().play("up").reset_level().win_level().win_level().win_level();
  const Report report = grade_text(recorder.format_recording(RecordingFormat::kEvents));
  CHECK(format_level_totals(report) == "1:won:17:1 2:won:23:0 3:won:53:0");
  CHECK(report.warnings.empty());
  CHECK(report.inferred == 0);
  CHECK(grade_text(recorder.format_recording(RecordingFormat::kEvents) +
                   recorder.format_recording(RecordingFormat::kEvents))
            .runs == 2);

  const std::string events =
      Recorder("m0r0").restart_game().play("up").format_recording(RecordingFormat::kEvents);
  const std::string last_event = events.substr(events.rfind("{\"board"));
  CHECK(is_same_state(read_frame_json(last_event).get_assumed_position(),
                      Recorder("m0r0").play("up").get_position()));
}

TEST_CASE("a file in an unknown format is rejected with its cause") {
  for (const char* const other : {R"({"step": 1, "action": "move_up", "state": "NOT_FINISHED"})",
                                  "{\n \"environments\": [\n  {\"score\": 4.76}\n ]\n}", "[]"}) {
    CHECK(contains(get_grading_error(other),
                   "no line has an action or a frame: the toolkit's `action_input`"));
  }
  CHECK(contains(get_grading_error(R"({"environments": []})"), "a scorecard"));
  CHECK(contains(get_grading_error(std::string("\xFF\xFE{\0}\0", 6)), "UTF-16"));

  Recorder without_actions("m0r0");
  for (RecordedLine& line : without_actions.win_level().lines) line.action = {};
  CHECK(contains(get_grading_error(without_actions.format_recording(RecordingFormat::kNoFrames)),
                 "the actions cannot be recovered"));
  CHECK(contains(get_grading_error(without_actions.format_recording(RecordingFormat::kActionsOnly)),
                 "the actions cannot be recovered"));
  without_actions.lines[14].frames.clear();
  CHECK(contains(grade_text(without_actions.format_recording()).warnings.back(),
                 "1 RESET without a frame"));

  const std::string mixed =
      Recorder("m0r0").win_level().format_recording() + R"({"move": 1, "state": "WIN"})";
  CHECK(contains(grade_text(mixed).warnings.at(0), "1 line had a `state`"));
  CHECK_THROWS_AS(Tracker({.game = "m0r0"}).observe({}), InputError);
}

TEST_CASE("a long recording is scored in full within a small memory limit") {
  const std::string attempt = Recorder("m0r0").play("act", 99).reset_level().format_recording(
      RecordingFormat::kActionsOnly);
  std::string text;
  for (int count = 0; count < 1000; ++count) text += attempt;
  text += Recorder("m0r0").win_level().win_level().format_recording(RecordingFormat::kActionsOnly);
  const TemporaryDirectory directory;
  const std::string path = directory.write("long.jsonl", text);
  GradeOptions options = make_totals_options();
  options.search.limits.memory = 32 << 20;
  const Report report = grade(path, options);
  CHECK(format_level_totals(report) == "1:won:100015:1000 2:won:23:0");
  CHECK(report.warnings.empty());
  CHECK(report.levels[0].steps.size() * kBytesPerListedStep < 8 << 20);
  CHECK(report.levels[1].steps.size() == 23);
  options.search.limits.memory = 1 << 20;
  CHECK(contains(grade(path, options).error, "the memory limit"));
}

TEST_CASE("a recording may come through a pipe, and a wait on one can be interrupted") {
  const TemporaryDirectory directory;
  const std::string path =
      directory.write("run.jsonl", Recorder("m0r0").win_level().format_recording());
  const CommandResult piped =
      run_program({"sh", "-c", R"(gzip < "$1" | "$0" grade --totals -)", ARCSOLVE_COMMAND, path});
  CHECK(contains(piped.out, "m0r0 scores 4.76"));

  REQUIRE(run_program({"mkfifo", directory / "fifo"}).status == 0);
  GradeOptions options = make_totals_options();
  options.search.limits.interrupted = [polls = 0]() mutable { return ++polls > 2; };
  CHECK_THROWS_WITH(grade(directory / "fifo", options), doctest::Contains("interrupted"));
}

TEST_CASE("gzipped recordings are read, up to a truncation") {
  const TemporaryDirectory directory;
  const std::string path =
      directory.write("run.jsonl", Recorder("m0r0").win_level().win_level().format_recording());
  REQUIRE(run_program({"gzip", path}).status == 0);
  CHECK(format_level_totals(grade(path + ".gz", make_totals_options())) == "1:won:15:0 2:won:23:0");
  const std::string compressed = read_file(path + ".gz", 1 << 20);
  const Report truncated = grade_text(compressed.substr(0, compressed.size() - 200));
  CHECK(contains(truncated.error, "compressed data is corrupt or cut off"));
  CHECK(format_level_totals(truncated).starts_with("1:won:15:0 2:open"));
}

TEST_CASE("the command grades several files, and continues after an invalid one") {
  const TemporaryDirectory directory;
  const std::string valid = directory.write(
      "good.jsonl", Recorder("m0r0").play("act", 45).win_level().format_recording());
  const CommandResult single_result = run_arcsolve({"grade", valid, "--json", "--threads", "1"});
  CHECK(single_result.status == 0);
  const auto json = nlohmann::json::parse(single_result.out);
  CHECK(json["score"].get<double>() == doctest::Approx(25.0 / 21));
  CHECK(json["levels"][0]["shortest"] == 15);
  CHECK(json["levels"][0]["steps"][0]["cost"] ==
        nlohmann::json{{"lower", 1}, {"upper", 1}, {"exact", true}});

  const CommandResult multi_result =
      run_arcsolve({"grade", "--totals", valid, directory / "missing.jsonl", valid});
  CHECK(multi_result.status == 2);
  CHECK(contains(multi_result.err, "missing.jsonl: cannot read it"));
  CHECK(contains(multi_result.out, "Summary of m0r0: 2 recordings, mean score 1.19"));
  CHECK(contains(multi_result.out, "Never fired: hazard_resets"));
}

}  // namespace arcsolve::testing
