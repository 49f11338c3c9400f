// --forbid, --constraint and --initial-plan.
#include "checker/constraints.h"
#include <tuple>
#include <utility>

#include "app/api/solve.h"
#include "app/grade/custom_game.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "solver/core/files.h"
#include "tests/cli/command_helpers.h"

namespace arcsolve::testing {
namespace {

// An optimal plan for m0r0-1, of 15 actions.
constexpr const char* kFirstLevelPlan = "L U2 R L U4 R2 U2 R2";
// A time limit that ends a search before its first step.
constexpr const char* kExpiredTimeLimit = "--time-limit=1e-9";

TEST_CASE("constraints: the text, the JSON and the page of each query state them") {
  const TemporaryDirectory directory;
  const std::string page_path = directory / "page.html";
  const std::string level = get_example_path("opened");
  for (const auto& [query, expected_exit_status, expected_status] :
       std::vector<std::tuple<StringList, int, std::string>>{
           {{"solve", level}, 1, "unwinnable"},
           {{"prove", level}, 0, "unwinnable"},
           {{"prove", level, "--always", "direct.col < 3"}, 0, "holds"},
           {{"analyse", level}, 0, "unwinnable"},
           {{"check", get_example_path("stuck"), "--invariant", "mirror-key"}, 0, "valid"}}) {
    StringList arguments = query;
    arguments.append_range(StringList{"--forbid", "SWAP,select", "--forbid", "hazard",
                                      "--constraint", "direct.col != 3", "--html", page_path});
    const Json json = run_for_json(arguments, expected_exit_status);
    CHECK(json.at("status") == expected_status);
    CHECK(json.at("forbid") == StringList{"select", "hazard", "swap"});
    CHECK(json.at("constraint") == "direct.col != 3");
    const std::string text = run_arcsolve(arguments).out;
    CHECK(contains(text.substr(0, text.find('\n')),
                   R"(without select, hazard or swap, and while "direct.col != 3" holds)"));
    const std::string page = read_file(page_path, 1 << 20);
    CHECK(contains(page, " under constraints"));
    CHECK(contains(page, "count: without select, hazard or swap, and while"));
  }
  const Json unconstrained = run_for_json({"solve", level, "--html", page_path});
  CHECK(!unconstrained.contains("forbid"));
  CHECK(!unconstrained.contains("constraint"));
  CHECK(!contains(read_file(page_path, 1 << 20), "under constraints"));
}

TEST_CASE("constraints: suggested commands include them") {
  const TemporaryDirectory directory;
  const std::string certificate = directory / "proof.cert";
  const std::string expected_options = "--forbid select --constraint 'direct.row != 0'";
  run_for_json({"prove", "m0r0-4", "--within", "3", "--forbid", "select", "--constraint",
                "direct.row != 0", "--certificate", certificate});
  const Json verdict = run_for_json({"check", "m0r0-4", "--certificate", certificate}, 1);
  CHECK(contains(verdict.at("reason").get<std::string>(), expected_options));
  CHECK(run_shell_script(directory,
                         "arcsolve check m0r0-4 --certificate proof.cert " + expected_options)
            .status == 0);
  run_for_json({"prove", "m0r0-1", "--within", "3", "--forbid", "select", "--constraint",
                "direct.row != 0", "--html", directory / "page.html"});
  CHECK(
      contains(read_file(directory / "page.html", 1 << 20), "arcsolve solve " + expected_options));
}

TEST_CASE("constraints: they apply from the position after --after") {
  const Json plan = run_for_json({"solve", "m0r0-4"}).at("actions");
  const StringList prefix(plan.begin(), plan.end() - 1);
  run_for_json({"solve", "m0r0-4", "--forbid", "select"}, 1);
  CHECK(run_for_json({"solve", "m0r0-4", "--forbid", "select", "--after", join_items(prefix, " ")})
            .at("length") == 1);
  CHECK(run_for_json({"solve", "m0r0-4", "--constraint", "false"}, 1).at("status") == "unwinnable");
}

TEST_CASE("constraints: each level and frame gets its own game's events") {
  const std::string frame_path = ARCSOLVE_SOURCE_DIR "/examples/frame.json";
  const std::vector<Json> results = run_for_json_lines(
      {"solve", "--forbid", "theft,select", "m0r0-4", get_example_path("fence"), frame_path}, 1);
  REQUIRE(results.size() == 3);
  CHECK(results[0].at("forbid") == StringList{"select"});
  CHECK(results[0].at("status") == "unwinnable");
  CHECK(results[1].at("forbid") == StringList{"theft"});
  CHECK(results[2].at("forbid") == StringList{"select"});
  CHECK(contains(run_arcsolve({"solve", "--help"}).out, "m0r0: select, switch, hazard, swap"));
}

TEST_CASE("constraints: invalid ones are rejected before any search") {
  for (const std::string command : {"solve", "prove", "analyse"}) {
    check_input_error({command, "m0r0-1", "--forbid", "theft"},
                      "unknown event 'theft'; the events of m0r0 are select, switch, hazard, swap");
    check_input_error({command, "m0r0-1", "--forbid", ""}, "unknown event ''");
    check_input_error({command, "m0r0-1", "--constraint", ""}, "constraint");
  }
  check_input_error({"solve", "m0r0-1", "wa30-1", "--forbid", "swap,jump"}, "events of wa30 are");
  check_input_error({"solve", "m0r0-1", "wa30-1", "--constraint", "direct.row > 0"}, "wa30-1: ");
}

TEST_CASE("initial plan: solve keeps it at a limit, and otherwise shortens it") {
  const std::string long_plan = std::format("act act {}", kFirstLevelPlan);
  const Json bounded =
      run_for_json({"solve", "m0r0-1", "--initial-plan", long_plan, kExpiredTimeLimit}, 3);
  CHECK(bounded.at("status") == "bounded");
  CHECK(bounded.at("length") == 17);
  const TemporaryDirectory directory;
  for (const std::string& value :
       {long_plan, bounded.at("actions").dump(), bounded.dump(), bounded.at("arc_actions").dump(),
        directory.write("plan.txt", long_plan), "m0r0-1=" + long_plan}) {
    CHECK(run_for_json({"solve", "--initial-plan", value, "m0r0-1", kExpiredTimeLimit}, 3)
              .at("actions") == bounded.at("actions"));
  }
  CHECK(run_for_json({"solve", "m0r0-1", "--initial-plan", long_plan}).at("length") == 15);
  check_input_error({"solve", "m0r0-1", "--initial-plan", directory / "plan.txt", "--html",
                     directory / "plan.txt"},
                    "overwrite");
}

TEST_CASE("initial plan: one that does not win is rejected with the action's index and the cause") {
  const auto check_rejected = [](const std::string& plan, const StringList& options,
                                 std::string_view expected_message) {
    StringList arguments = {"solve", get_example_path("opened"), "--initial-plan", plan};
    arguments.append_range(options);
    check_input_error(arguments, std::format("--initial-plan: {}", expected_message));
  };
  check_rejected("", {}, "the plan has no actions");
  check_rejected("act left", {}, "action 2, 'left': the plan ends here");
  check_rejected("act jump", {}, "action 2, 'jump': m0r0 has no such action");
  check_rejected("right left", {}, "action 2, 'left': the level was already won");
  check_rejected("act right", {"--budget", "1"},
                 "action 2, 'right': the level is not won within its budget of 1 action");
  check_rejected("act right", {"--constraint", "direct.col != 3"},
                 "action 2, 'right': the constraint");
  check_input_error({"solve", "m0r0-4", "--forbid", "select", "--initial-plan",
                     format_plan(run_for_json({"solve", "m0r0-4"}))},
                    "has the forbidden event select");

  const Position level = load_level("m0r0-1");
  CHECK_THROWS_WITH(solve(level, {}, Algorithm::kAuto, parse_actions(level, "up up")),
                    doctest::Contains("initial_plan: action 2, 'up'"));
}

TEST_CASE("initial plan: solve and export match plans to several levels") {
  const TemporaryDirectory directory;
  const std::string plans =
      directory.write("plans.jsonl", run_arcsolve({"solve", "m0r0-4", "m0r0-2", "--json"}).out);
  const std::string first_plan = std::format("m0r0-1=act {}", kFirstLevelPlan);
  const std::vector<Json> results =
      run_for_json_lines({"solve", "m0r0-1", "m0r0-2", "m0r0-3", "--initial-plan", plans,
                          "--initial-plan", first_plan, kExpiredTimeLimit},
                         3);
  REQUIRE(results.size() == 3);
  CHECK(results[0].at("length") == 16);
  CHECK(results[1].at("length") == 23);
  CHECK(results[2].at("length").is_null());

  const std::string output = directory / "game";
  CHECK(run_for_json({"export", "m0r0-1", "m0r0-2", "m0r0-4", "--output", output, "--initial-plan",
                      plans, "--initial-plan", first_plan, kExpiredTimeLimit},
                     3)
            .at("baselines") == std::vector{15, 23, 11});  // the oracle omits the no-op `act`
  Json metadata = Json::parse(read_file(output + "/metadata.json", 1 << 20));
  metadata["baseline_actions"] = {20, 23, 11};
  write_file(output + "/metadata.json", metadata.dump());
  CHECK(run_for_json({"export", output, "--output", output, "--initial-plan", first_plan})
            .at("baselines") == std::vector{16, 23, 11});
  CHECK(run_for_json({"export", "m0r0-1", "--output", output, "--initial-plan", first_plan})
            .at("baselines") == std::vector{15});

  for (const auto& [value, expected_message] : std::vector<std::pair<std::string, std::string>>{
           {"up", "give LEVEL=ACTIONS"},
           {"m0r0-2=up", "names none of the 2 levels"},
           {"m0r0-3=up", "for m0r0-3: action 1"},
           {plans, "no line's `level` is the name of an input"}}) {
    check_input_error({"export", "m0r0-1", "m0r0-3", "--output", output, "--initial-plan", value},
                      expected_message);
  }
}

TEST_CASE("a custom game rejects a level that its level file would change") {
  const Position level = load_level("m0r0-1");
  CHECK_THROWS_WITH(CustomGame({level.with_budget(std::nullopt)}),
                    doctest::Contains("m0r0-1 has no budget"));
  CHECK_THROWS_WITH(CustomGame({constrain(level, {.forbid = {"swap"}})}),
                    doctest::Contains("does not support constraints"));
  CHECK(!CustomGame({load_level("wa30-1").with_budget(std::nullopt)}).levels[0].budget());
}

TEST_CASE("JSON output escapes control characters in users' text") {
  const TemporaryDirectory directory;
  const std::string name = "a\x7f\u0080\u009b\u2028\u00a0\u00e9";
  const std::string level = directory.write(name + ".toml", "game = 'm0r0'\nmap = 'A.B'");
  const std::string text = run_arcsolve({"solve", level, "--json"}).out;
  CHECK(contains(text, "a\\u007f\\u0080\\u009b\\u2028\u00a0\u00e9"));
  CHECK(Json::parse(text).at("level") == name);
}

}  // namespace
}  // namespace arcsolve::testing
