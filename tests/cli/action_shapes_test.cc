// Action lists in other programs' formats, and truncated lists.
#include "games/action_list.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "tests/cli/command_helpers.h"

namespace arcsolve::testing {
namespace {

// Returns the actions as text, or the error message. In m0r0-4, cell 8,3 is at pixel 20,48.
std::string parse_on_mark_level(std::string_view text) {
  try {
    return to_words(parse_actions(load_level("m0r0-4"), text));
  } catch (const InputError& error) {
    return error.what();
  }
}

constexpr auto kBracketedLists = std::to_array<std::string_view>({
    "[[1,null],[6,[20,48]],[3,null]]",
    "[[1,null,null],[6,20,48],[3,null,null]]",
    "[(1, None), (6, (20, 48)), (3, None)]",
    "[(1, None), (6, {'x': 20, 'y': 48}), (3, None)]",
    "[[1.0, nan, nan], [6.0, 20.0, 48.0], [3.0, nan, nan]]",
    R"([["ACTION1", null, null], ["ACTION6", 20, 48], ["ACTION3", null, null]])",
    R"([["1", null, null], ["6", "20", "48"], ["3", null, null]])",
    R"(["up", ["click", {"x": 20, "y": 48}], "left"])",
    R"x(["up", "click(20, 48)", "left"])x",
    "[(<GameAction.ACTION1: 1>, None), ('ACTION6', 20, 48), (<GameAction.ACTION3: 3>, None)]",
    R"([{'id': 1, 'data': None, 'reasoning': {'ok': True, 'why': "it's ]", 'or': '"\''}},
        {'id': 6, 'data': {'x': 20, 'y': 48}}, {'id': 3, 'x': None, 'y': None}])",
});

TEST_CASE("tuples with nulls, and click(X,Y), are played") {
  StringList texts(kBracketedLists.begin(), kBracketedLists.end());
  texts.append_range(
      StringList{"up click(20,48) left", "UP CLICK (20, 48) LEFT", "U pixel(20,48) L",
                 "up click(y=48, x=20) left", "ACTION1;;\nACTION6;20;48\nACTION3;;\n",
                 "[1,null,null]\n[6,20,48]\n[3,null,null]\n",
                 Json::parse(kBracketedLists[0]).dump(2), Json::parse(kBracketedLists[1]).dump(2)});
  for (const std::string& text : texts) {
    CAPTURE(text);
    CHECK(parse_on_mark_level(text) == "up click:8,3 left");
  }
  CHECK(parse_on_mark_level("[(1, None)]") == "up");
  CHECK(parse_on_mark_level("(1, None)") == "up");
  CHECK(parse_on_mark_level("click(31,31) left") == "click:5,5 left");
}

TEST_CASE("every proper prefix of a bracketed list is rejected as truncated") {
  for (const std::string_view text : kBracketedLists) {
    for (std::size_t length = 1; length < text.size(); ++length) {
      CAPTURE(text.substr(0, length));
      CHECK(contains(parse_on_mark_level(text.substr(0, length)), "the list is cut off"));
    }
  }
}

TEST_CASE("an incomplete action list is rejected with its location and cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[[[[", "cut off: the [ at line 1, column 1 is not closed"},
      {"\"up\",\n  \"r", "cut off: the \" at line 2, column 3 is not closed"},
      {"up <GameAction.ACTION1: 1", "cut off: the < at line 1, column 4"},
      {"{\"action\": 1}\n{\"action\": 3", "cut off: the { at line 2, column 1"},
      {R"({"actions": "[1, 3"})", "cut off"},
      {"[(1, 3]", "the ] at line 1, column 7 does not match the ( at line 1, column 2"},
      {"[1, null]", "action 2, 'null': a null is not an action"},
      {"[1, null, 3]", "a null is not an action"},
      {"[[1, 3, null]]", "a null is not an action"},
      {"[[1, null, 3]]", "a null is not an action"},
      {"[[null, null]]", "a null is not an action"},
      {R"([{"action": null}])", "a null is not an action"},
      {R"([{"action": ""}])", "its action is empty"},
      {"[[6, null, null]]", "needs coordinates"},
      {"[[6, 3, 4, 1]]", "needs coordinates"},
      {"click(row=8, col=3)", "a cell as click:ROW,COL"},
      {"click(20)", "write a pixel as click(X,Y)"}};
  for (const auto& test_case : cases) {
    const std::string message = parse_on_mark_level(test_case.first);
    INFO(test_case.first, ": ", message);
    CHECK(contains(message, test_case.second));
  }
}

TEST_CASE("the command plays tuples and rejects a truncated list") {
  CHECK(run_for_json({"replay", "m0r0-4", "--actions", "[[1,null],[3,null]]"}).at("used") == 2);
  check_input_error({"replay", "m0r0-4", "--actions", R"(["up", "up", "left")"},
                    "--actions: the list is cut off");
}

}  // namespace
}  // namespace arcsolve::testing
