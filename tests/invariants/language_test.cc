// Semantics and parse errors of invariant expressions.
#include <doctest/doctest.h>

#include <string>

#include "checker/invariant/entities.h"
#include "checker/invariant/parser.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "tests/invariants/samples.h"

namespace arcsolve::testing {
namespace {

bool is_true(const Position& position, const std::string& text) {
  return invariant::is_satisfied(invariant::parse(position, text), position);
}

std::string get_parse_error(const Position& position, const std::string& text) {
  try {
    invariant::parse(position, text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string repeat_text(const std::string& text, int count) {
  std::string result;
  for (int index = 0; index < count; ++index) result += text;
  return result;
}

void check_all_true(const Position& position, std::initializer_list<std::string> expressions) {
  for (const std::string& text : expressions) {
    CHECK_MESSAGE(is_true(position, text), text);
    CHECK_MESSAGE(!is_true(position, "!(" + text + ")"), text);
  }
}

TEST_CASE("arithmetic and logic") {
  check_all_true(load_example("stuck"),
                 {"10 - 3 - 2 == 5", "1 + 7 % 4 == 4", "-7 % 3 == 2", "abs(2 - 5) == 3", "--4 == 4",
                  "9 % cols == 2 && rows == 5", "true || false && false", "!false && !(2 < 2)",
                  "2 <= 2 && 2 >= 2 && 3 > 2 && 2 != 3 && !(3 <= 2) && !(2 >= 3)",
                  "(1 < 2) == true && (1 > 2) != true", " TRUE\r\n&&\tDirect.Row == 2 "});
}

TEST_CASE("the entities and terrain of m0r0") {
  Position position = make_level_from_map("m0r0", "Ag#GB MxO.M");
  position.apply(Action::arrow(kRight));
  position.apply(Action::click({1, 4}));
  check_all_true(position,
                 {"direct.row == 0 && direct.col == 1 && mirror.col == 4", "open(G) && !open(o)",
                  "switch(direct) && floor(mirror) && !floor(direct)", "door(0, 3) && door(1, 2)",
                  "hazard(direct.row + 1, direct.col)", "wall(0, 2) && wall(-1, 0) && wall(0, 99)",
                  "!floor(0, 64) && !floor(2, 0)", "count(m in marks: m.row == 1) == 2",
                  "all(m in marks: m.selected == (m.col == 4))",
                  "any(m in marks: all(n in marks: n.col <= m.col) && m.col == mirror.col)",
                  "direct in {[1,0], [0..1,1..2]} && !(mirror in {[0,0..3]}) && !(direct in {})",
                  "opposite-sides && odd-columns && !odd-rows && !mirror-key"});
  CHECK(invariant::parse(position, "mirror-key") ==
        invariant::parse(position,
                         "direct.row == mirror.row && direct.col + mirror.col == cols - 1"));
}

TEST_CASE("the entities and terrain of wa30") {
  Position position = make_level_from_map("wa30", "Pt%Dh D+HN.", "facing = 'right'");
  position.apply(Action::act());
  check_all_true(
      position,
      {"player.facing == right && !player.holding", "any(d in doughnuts: d.col < 3)",
       "!any(t in thieves: true) && all(t in thieves: false)", "count(m in moles: true) == 1",
       "all(h in helpers: h.holding)", "all(d in doughnuts: d.held == (d.row == 0))",
       "wall(0, 2) && fence(1, 1) && container(1, 2) && nest(1, 3) && floor(player)"});
}

TEST_CASE("a malformed expression is rejected with its location and cause") {
  const auto check_parse_error = [](const std::string& text, const std::string& expected_message) {
    const std::string message = get_parse_error(load_example("walled-in"), text);
    CHECK_MESSAGE(contains(message, expected_message), text, " gave ", message);
  };
  check_parse_error("", "character 1: expected a number, a name or `(`, but found the end");
  check_parse_error("player.row = 1", "character 12: write `==`");
  check_parse_error("player.row", "character 1: expected a truth value");
  check_parse_error("1 + true == 2", "character 5: expected a number");
  check_parse_error("(true", "expected `)`");
  check_parse_error("true)", "expected an operator or the end");
  check_parse_error("0 < player.row < 3", "do not chain");
  check_parse_error("player.row % 0 == 1", "positive number");
  check_parse_error("1 % player.row == 1", "positive number");
  check_parse_error("player.row * 2 == 1", "unknown symbol '*'");
  check_parse_error("player.colour == 1", "expected `row` or `col` or `facing`");
  check_parse_error("player.held", "has no `held`");
  check_parse_error("mirror-key", "belongs to m0r0");
  check_parse_error("any(d in donuts: true)", "`doughnuts` or `helpers`");
  check_parse_error("any(d in doughnuts: true) && d.row == 1", "unknown name 'd'");
  check_parse_error("any(d in doughnuts: any(d in moles: true))", "already refers to an entity");
  check_parse_error("player in {[0,7]}", "last column is 6");
  check_parse_error("player in {[2..1,0]}", "2..1 ends before it starts");
  check_parse_error("99999999999999999999 > 1", "exceeds the maximum");
  check_parse_error(std::string("true\0", 5), "unknown symbol");
  check_parse_error("\x1b[2J", "\\u{1b}");
}

TEST_CASE("an expression that exceeds a limit is rejected") {
  const Position position = load_level("wa30-8");
  for (const std::string opener : {"(", "!", "-", "abs(", "wall(1,"}) {
    CHECK(contains(get_parse_error(position, repeat_text(opener, 15'000)),
                   "nested more than 100 deep"));
  }
  CHECK(get_parse_error(position, repeat_text("(", 99) + "true" + repeat_text(")", 99)) ==
        "accepted");
  CHECK(contains(get_parse_error(position, repeat_text("(", 10'000'000)), "longer than"));
  CHECK(contains(get_parse_error(position, repeat_text("1+", 20'000) + "1 > 0"),
                 "more than 10,000 terms"));
  CHECK(is_true(position, repeat_text("100000+", 9'000) + "1 > 0"));
  std::string nested;
  for (char name = 'a'; name <= 'z'; ++name)
    nested += std::string("any(") + name + " in doughnuts:";
  CHECK(contains(get_parse_error(position, nested + "true" + repeat_text(")", 26)), "unroll"));
}

TEST_CASE("a mutated expression is parsed or rejected") {
  const Position position = load_example("walled-in");
  const std::string original =
      "count(d in doughnuts: d in {[0..1,2]} || !wall(d.row, abs(-d.col) % 2)) >= player.row";
  Random random(1);
  int error_count = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = original;
    const int offset = random.draw_int(0, static_cast<int>(text.size()) - 1);
    text.replace(offset, random.draw_int(0, 3),
                 original.substr(random.draw_int(0, 80), random.draw_int(0, 3)));
    const std::string message = get_parse_error(position, text);
    CHECK((message == "accepted" || message.starts_with("the invariant, at character")));
    error_count += message != "accepted";
  }
  CHECK(error_count > 2000);
}

}  // namespace
}  // namespace arcsolve::testing
