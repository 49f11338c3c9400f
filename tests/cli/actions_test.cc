// Tests every action notation and every input source for actions.
#include <utility>

#include "games/action_list.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "solver/core/text.h"
#include "tests/cli/command_helpers.h"

namespace arcsolve::testing {
namespace {

// Returns the actions as text, or the error message. In m0r0-4, cell 5,5 is at pixel 31,31, and
// cell 8,3 at 20,48.
std::string normalize_action_text(std::string_view text) {
  try {
    return to_words(parse_actions(load_level("m0r0-4"), text));
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST_CASE("each notation gives the same actions") {
  for (
      const char* text : {
          "U2 @8,3 A",
          "`u u @8, 3 a`",
          "UP UP 6@20,48 SPACE",
          "1 1 6@20,48 5",
          "ACTION1 ACTION1 ACTION6 20 48 ACTION5",
          "ACTION1\r\nACTION1\r\nACTION6,20,48\r\n\r\nACTION7\r\n",
          "ACTION1, ACTION1, ACTION6(y=48, x=20), ACTION5",
          "UP UP MOUSE(row=48, col=20) SPACE",
          "[1, 1, [6, 20, 48], 5]",
          R"([1.0, 1.0, {"id": 6.0, "x": 20.0, "y": 48.0}, 5.0])",
          "[1, 1, (6, (20, 48)), 5]",
          "[['up', 'up'], ['click:8,3', 'act']]",
          "[(1, {}), (1, {}), (6, {'x': 20, 'y': 48}), (5, {})]",
          R"([(<GameAction.ACTION1: 1>, {}), GameAction.ACTION1,
              (<GameAction.ACTION6: 6>, {'x': 20, 'y': 48}), <GameAction.ACTION5: 5>])",
          R"([{"id": 1}, {"id": 1, "data": {}}, {"id": 6, "data": {"x": 20, "y": 48}}, {"id": 5}])",
          R"({"action": 1} {"action": "up", "id": 2, "reasoning": "it's \"}\""}
              {"action": "ACTION6", "y": 48, "x": 20} {"action_id": 5, "step": 4})",
          R"({"level": "m0r0-4", "actions": ["up", "up", "click:8,3", "act"]})",
      }) {
    CAPTURE(text);
    CHECK(normalize_action_text(text) == "up up click:8,3 act");
  }
  CHECK(normalize_action_text("A2 X L A3") == "act act deselect left act act act");
}

TEST_CASE("an ambiguous list is rejected with its cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"up 2", "mixes numbers and words ('2' and 'up')"},
      {"1) up 2) up", "mixes numbers and words ('1' and 'up')"},
      {"1. up\n2. up", "mixes numbers and words"},
      {"[('UP', 3)]", "mixes numbers and words"},
      {"1,up\n2,up", "mixes numbers and words"},
      {"ACTION1 12", "mixes numbers and words"},
      {"[1,[3,1],2]", "'[3,1]' mixes a group of numbers"},
      {"(1,3) (2,4)", "mixes a group of numbers"},
      {"1) 3 2) 4", "numbering"},
      {"1,3\n2,3\n3,4\n", "its own number"},
      {"up x3", "no such action"},
      {"U0", "no such action"},
      {"A3 A4", "repeats `act`"},
      {"[1, 6, 3, 4]", "needs coordinates"},
      {"[6, 3, 4]", "needs coordinates"},
      {"click 3 4", "needs coordinates"},
      {"mouse(3,4)", "mixes"},
      {"ACTION6(3,4,5)", "two numbers"},
      {R"({"id": 6, "data": {"x": 1.5, "y": 2}})", "needs coordinates"},
      {R"({"id": 6, "x": 4294967297, "y": 2})", "off the screen"},
      {R"({"action": "up", "count": 3})", "unknown field 'count'"},
      {R"(up {"count": 3})", "needs a field"},
      {R"([{"action": }])", "not a valid JSON object"},
      {"{\"actions\":" + std::string(100'000, '[') + std::string(100'000, ']') + "}",
       "nested too deeply"},
      {"U2000000000", "over the limit"},
      {std::string("\xFF\xFEu\0p\0", 6), "UTF-16"}};
  for (const auto& test_case : cases) {
    const std::string message = normalize_action_text(test_case.first);
    INFO(test_case.first.substr(0, 60), ": ", message);
    CHECK(contains(message, test_case.second));
  }
}

TEST_CASE("actions come from a file or standard input, and a level from standard input") {
  const TemporaryDirectory directory;
  const Json solution = run_for_json({"solve", "m0r0-4"});
  for (const Json& plan_json : {solution, solution.at("actions"), solution.at("arc_actions")}) {
    const std::string file = directory.write("plan", plan_json.dump(2));
    CHECK(run_for_json({"replay", "m0r0-4", "--actions", file}).at("outcome") == "won");
    CHECK(run_for_json({"show", "m0r0-4", "--after", file}).at("outcome") == "won");
  }
  CHECK(run_shell_script(directory, "arcsolve replay m0r0-4 --actions - --require-win <plan")
            .status == 0);
  CHECK(
      run_shell_script(
          directory, "arcsolve show m0r0-4 --toml | arcsolve replay - --actions plan --require-win")
          .status == 0);
  CHECK(
      contains(run_shell_script(directory, "echo up >U2; arcsolve replay m0r0-4 --actions U2").out,
               "2 actions"));
  check_input_error({"replay", "-", "--actions", "-"}, "only one");
  check_input_error({"replay", "m0r0-4", "--actions", directory / "none.txt"},
                    "none.txt: cannot read");
  const std::string invalid_file = directory.write("bad.txt", "up jump");
  check_input_error({"replay", "m0r0-4", "--actions", invalid_file}, "bad.txt: action 2");
  check_input_error(
      {"replay", "m0r0-4", "--actions", directory / "plan", "--html", directory / "plan"},
      "overwrite");
}

TEST_CASE("--require-win fails unless the actions win") {
  run_for_json({"replay", get_example_path("opened"), "--actions", "right", "--require-win"}, 0);
  run_for_json({"replay", get_example_path("opened"), "--actions", "left", "--require-win"}, 1);
  run_for_json({"replay", get_example_path("opened"), "--actions", "left"}, 0);
}

TEST_CASE("one list plays a whole game") {
  StringList plans;
  for (const Json& solution : run_for_json_lines({"solve", "m0r0"}))
    plans.push_back(format_plan(solution));
  const auto run_replay = [](const std::string& list, int status) {
    return run_for_json_lines({"replay", "m0r0", "--actions", list, "--require-win"}, status);
  };
  const std::string all_plans = join_items(plans, "\n");
  const std::vector<Json> levels = run_replay("RESET " + all_plans, 0);
  REQUIRE(levels.size() == 6);
  for (const Json& level : levels) CHECK(level.at("outcome") == "won");
  CHECK(run_replay(plans[0], 1).size() == 1);
  CHECK(run_replay(plans[0] + " left RESET " + plans[1], 1).at(1) == levels[1]);
  check_input_error({"replay", "m0r0", "--actions", plans[0] + " RESET"}, "toolkit's mode");
  check_input_error({"replay", "m0r0", "--actions", all_plans + " up"}, "already won");
}

}  // namespace
}  // namespace arcsolve::testing
