// benchmark.json of Tufa Labs' harness, and padded gzip files.
#include <doctest/doctest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "solver/core/files.h"
#include "tests/grade/recorder.h"

namespace arcsolve::testing {
namespace {

nlohmann::json make_game_run(const Recorder& recorder,
                             const std::string& game_id = "m0r0-492f87ba") {
  nlohmann::json history = nlohmann::json::array();
  for (const RecordedLine& line : recorder.lines) {
    const auto& [id, pixel] = line.action;
    nlohmann::json data = nlohmann::json::object();
    if (pixel) data = {{"x", pixel->x}, {"y", pixel->y}};
    const std::string name = id == kResetId ? "RESET" : std::format("ACTION{}", id);
    history.push_back({{"action", {{"id", name}, {"data", data}}}, {"generated_tokens", 10}});
  }
  return {{"game_id", game_id}, {"history", history}, {"state", "gave_up"}, {"hint", nullptr}};
}

std::string make_benchmark(const std::vector<nlohmann::json>& runs, int indent = -1) {
  return nlohmann::json{{"end_time", "[{"}, {"game_runs", runs}, {"label", "demo"}}.dump(indent);
}

TEST_CASE("a benchmark's run is graded, and each of its RESETs keeps the level") {
  Recorder recorder("m0r0");
  nlohmann::json run =
      make_game_run(recorder.reset_level().win_level().reset_level().win_level().win_level());
  run["actions_per_level"] = {16, 24, 53, 0, 0, 0};
  run["base_actions_per_level"] = {30, 111, 203, 26, 500, 237};
  run["levels_completed"] = 3;
  run["number_of_levels"] = 6;
  for (const int indent : {-1, 2}) {
    const Report report = grade_text(make_benchmark({run}, indent));
    CHECK(format_level_totals(report) == "1:won:16:1 2:won:24:1 3:won:53:0");
    CHECK(report.levels.at(1).steps.at(0).line == 17);
    CHECK(report.warnings.empty());
    CHECK(report.error.empty());
    CHECK(!report.competition_score);
  }
}

TEST_CASE("a run whose totals contradict its actions gives a warning") {
  const std::vector<std::pair<nlohmann::json, std::string>> cases = {
      {{{"levels_completed", 2}}, "`levels_completed` is 2, but the actions win 1"},
      {{{"actions_per_level", {15, 4}}}, "has 4 for level 2, but the replay has 0"},
      {{{"base_actions_per_level", {9}}}, "has 9 for level 1, but the score uses 30"},
      {{{"number_of_levels", 7}}, "another number of levels"}};
  for (const auto& [fields, expected_warning] : cases) {
    nlohmann::json run = make_game_run(Recorder("m0r0").win_level());
    run.update(fields);
    const Report report = grade_text(make_benchmark({run}));
    REQUIRE(report.warnings.size() == 1);
    CHECK(contains(report.warnings[0], expected_warning));
  }
}

TEST_CASE("an invalid run stops the parser, and the earlier runs are graded") {
  const nlohmann::json valid_run = make_game_run(Recorder("m0r0").win_level());
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"game_id": "m0r0"})", "`history` is missing"},
      {R"({"history": []})", "`game_id` is missing"},
      {"7", "`game_id` is missing"},
      {R"({"game_id": "m0r0", "history": [{"action": {"id": 1}}, {}]})", "history[1]: `action.id`"},
      {R"({"game_id": "m0r0", "history": [{"action": {"id": 6}}]})", "history[0]: ACTION6 needs"},
      {R"({"game_id": "m0r0", "history": [], "levels_completed": "1"})",
       "`levels_completed` is not an integer"}};
  for (const auto& [invalid_run, expected_message] : cases) {
    const Report report =
        grade_text(std::format("{{\"game_runs\": [{},\n{}\n]}}", valid_run.dump(), invalid_run));
    CHECK(format_level_totals(report) == "1:won:15:0");
    CHECK(contains(report.error, "run.jsonl:2: game_runs[1]: " + expected_message));
  }
  CHECK(contains(get_grading_error(make_benchmark({make_game_run(Recorder("m0r0"), "ls20-1")})),
                 "`game_runs` has 1 run, and none is of wa30 or m0r0"));
}

TEST_CASE("every proper prefix of a benchmark gives an error") {
  const std::string text = make_benchmark({make_game_run(Recorder("m0r0").play("up"))});
  for (std::size_t length = 1; length < text.size(); ++length) {
    std::string error;
    try {
      error = grade_text(text.substr(0, length)).error;
    } catch (const InputError& thrown) {
      error = thrown.what();
    }
    CAPTURE(length);
    CHECK(contains(error, "cut off"));
  }
}

TEST_CASE("a benchmark may be larger than the limit of one record") {
  std::vector<nlohmann::json> runs(100, make_game_run(Recorder("m0r0").play("act", 100), "ls20-1"));
  runs.push_back(make_game_run(Recorder("m0r0").win_level()));
  GradeOptions options = make_totals_options();
  options.search.limits.memory = 1 << 20;
  const Report report = grade_text(make_benchmark(runs), options);
  CHECK(format_level_totals(report) == "1:won:15:0");
  CHECK(report.file.ends_with("run.jsonl[100]"));
}

TEST_CASE("the command grades each run of a benchmark, and writes a page for each") {
  const TemporaryDirectory directory;
  const std::string path = directory.write(
      "benchmark.json",
      make_benchmark({make_game_run(Recorder("m0r0")), make_game_run(Recorder("m0r0"), "ls20-1"),
                      make_game_run(Recorder("wa30").play("up"), "wa30-ee6fef47"),
                      make_game_run(Recorder("m0r0").win_level())}));
  const CommandResult result =
      run_arcsolve({"grade", "--totals", path, "--html", directory / "pages/"});
  CHECK(result.status == 0);
  CHECK(contains(result.err, "skipped 1 run of other games"));
  CHECK(contains(result.out, "benchmark.json[0]: m0r0 scores 0.00"));
  CHECK(contains(result.out, "benchmark.json[2]: wa30 scores 0.00"));
  CHECK(contains(result.out, "benchmark.json[3]: m0r0 scores 4.76"));
  CHECK(contains(result.out, "Summary of m0r0: 2 recordings, mean score 2.38"));
  for (const int run_index : {0, 2, 3}) {
    CHECK(std::filesystem::exists(directory / std::format("pages/benchmark.{}.html", run_index)));
  }

  const CommandResult one_page = run_arcsolve({"grade", path, "--html", directory / "page.html"});
  CHECK(one_page.status == 2);
  CHECK(contains(one_page.err, "3 recordings, so --html needs a directory"));
  CHECK_THROWS_WITH(grade(path, make_totals_options()), doctest::Contains("it holds 3 recordings"));
}

TEST_CASE("with custom levels, only the runs of that game are graded") {
  const std::string text = make_benchmark({make_game_run(Recorder("m0r0").play("up")),
                                           make_game_run(Recorder("m0r0").win_level(), "mine-1")});
  CustomGame game({load_level("m0r0-1")});
  GradeOptions options = make_totals_options();
  use_levels(game, options);
  CHECK(contains(grade_text(text, options).error, "the game changes from 'm0r0' to 'mine'"));
  game.game_id = "mine-1";
  use_levels(game, options);
  CHECK(grade_text(text, options).score == 100);
}

TEST_CASE("zero bytes after a gzip member are padding, and other bytes are an error") {
  const TemporaryDirectory directory;
  const std::string path =
      directory.write("run.jsonl", Recorder("m0r0").restart_game().win_level().format_recording());
  REQUIRE(run_program({"gzip", path}).status == 0);
  const std::string member = read_file(path + ".gz", 1 << 20);
  for (const std::size_t padding_size : {1, 512, 200'000}) {
    const std::string padded = member + std::string(padding_size, '\0');
    const Report report = grade_text(padded);
    CHECK(format_level_totals(report) == "1:won:15:0");
    CHECK(report.warnings.empty());
    CHECK(grade_text(padded + padded).runs == 2);
    CHECK(contains(grade_text(padded + "x").error, "corrupt or cut off"));
    const std::string truncated = member.substr(0, member.size() - 6);
    CHECK(contains(grade_text(truncated + std::string(padding_size, '\0')).error,
                   "corrupt or cut off"));
  }
}

TEST_CASE("the reference benchmark and padded recording get their scores" *
          doctest::skip(!has_shared_data())) {
  for (const auto& [name, action_count] :
       {std::pair("benchmark.json", 15), std::pair("zero-padded.jsonl.gz", 19)}) {
    const Report report = grade(get_shared_path("faults") / name, make_totals_options());
    CHECK(report.levels.at(0).actions == action_count);
    CHECK(report.score == doctest::Approx(100.0 / 21));
    CHECK(report.warnings.empty());
  }
}

}  // namespace
}  // namespace arcsolve::testing
