// Compares the Lean definitions of the rules and of the invariant language with the C++ ones.
#include <doctest/doctest.h>

#include <algorithm>
#include <format>

#include "checker/invariant/entities.h"
#include "checker/invariant/parser.h"
#include "games/generate.h"
#include "games/levels.h"
#include "lean/core/document.h"
#include "lean/core/expression_term.h"
#include "lean/position_terms.h"
#include "lean/transition_table.h"
#include "solver/core/random.h"
#include "solver/core/text.h"
#include "tests/lean/expressions.h"
#include "tests/lean/run_lean.h"

namespace arcsolve::testing {
namespace {

std::vector<Action> make_test_actions(const Position& position, Random& random) {
  std::vector<Action> actions = position.actions();
  if (position.game() == "m0r0") {
    const LevelBase& level = position.level();
    const int row = random.draw_int(0, level.rows - 1);
    actions.push_back(Action::click({row, random.draw_int(0, level.cols - 1)}));
  }
  return actions;
}

// Returns `step_count` states of a random walk that restarts after each win.
std::vector<Position> sample_random_walk(const Position& start, int step_count, Random& random) {
  std::vector<Position> positions = {start.with_budget(std::nullopt)};
  while (std::ssize(positions) < step_count) {
    Position next = positions.back();
    const std::vector<Action> actions = next.actions();
    next.apply(actions[random.draw_int(0, static_cast<int>(actions.size()) - 1)]);
    positions.push_back(next.outcome() == Outcome::kWon ? positions.front() : next);
  }
  return positions;
}

// `checks` may use `read`, which decodes a key into a state.
std::string format_level_namespace(const Position& start, std::string_view checks) {
  static int namespace_count = 0;
  return std::format("namespace Level{0}\nopen {1}\n{2}def read := ({3}).state\n{4}end Level{0}\n",
                     ++namespace_count, lean::get_game_module(start),
                     lean::format_position_definitions(start), lean::format_coding_term(start),
                     checks);
}

// Checks every action from every state of a random walk. Each state's transitions are packed into
// one numeral, because Lean would take far longer to elaborate separate terms than to check them.
std::string format_step_checks(const Position& start, int step_count, Random& random) {
  std::vector<std::string> cases;
  for (const Position& position : sample_random_walk(start, step_count, random)) {
    const lean::Numeral key = lean::state_key(position);
    lean::Numeral row = key;
    for (const Action action : make_test_actions(position, random)) {
      const Position next = position.after({&action, 1});
      row.append_bits(static_cast<unsigned>(action.kind) + 1, 3);
      row.append_bits(lean::to_grid_index(action.cell), 13);
      row.append_bits(next.outcome() == Outcome::kWon, 1);
      row.append_bits(lean::state_key(next));
    }
    cases.push_back(row.to_term());
  }
  return format_level_namespace(
      start, std::format("#guard read {} == start\n"
                         "#guard [{}].all (agrees game action read {})\n",
                         lean::state_key(start).to_term(), join_items(cases, ", "),
                         lean::state_key(start).get_bit_count()));
}

constexpr std::string_view kStepChecker = R"(
def Wa30.action (kind _cell : Nat) : Action := if kind < 4 then .arrow (unpackDir kind) else .act
def M0r0.action (kind cell : Nat) : Action :=
  if kind < 4 then .arrow (Wa30.unpackDir kind) else [.act, .click cell].getD (kind - 4) .deselect

partial def agrees {S A : Type} [BEq S] (g : Game S A) (action : Nat → Nat → A)
    (read : Nat → S) (width row : Nat) (low := width) : Bool :=
  let played := action (bits row low 3 - 1) (bits row (low + 3) 13)
  row >>> low = 0 ||
    (match g.step (read (bits row 0 width)) played with
      | .won => bits row (low + 16) 1 = 1
      | .ok next => bits row (low + 16) 1 = 0 && next == read (bits row (low + 17) width))
    && agrees g action read width row (low + 17 + width)
)";

void check_guards(const std::string& text) {
  const CommandResult result =
      run_lean(lean::format_theory({"Wa30Table", "M0r0Table", "Wa30Things", "M0r0Things"}) +
               std::string(kStepChecker) + text);
  INFO(result.out.substr(0, 2000), result.err);
  CHECK(result.status == 0);
}

TEST_CASE("the Lean rules agree with the C++ rules" * doctest::skip(!has_lean())) {
  std::vector<Position> levels = {
      // Each way in which the rule sets differ, and a full screen whose edges are open.
      make_level_from_map("m0r0", "A..B"),
      make_level_from_map("m0r0", ".AGBgx"),
      make_level_from_map("m0r0", "AgGM xoOB"),
      make_level_from_map("m0r0", "G.Mx gU.u", "direct = [1, 0]\nmirror = [1, 3]"),
      make_level_from_map("wa30", "PD+.H", "facing = 'right'"),
      make_level_from_map("wa30", "D.D.N .hDtN PHHH."),
      load_level("wa30-8"),
      load_level("wa30-9")};
  for (const std::string_view game : kGames) {
    for (int seed = 0; seed < 40; ++seed) {
      levels.push_back(
          generate_level(game, seed, static_cast<LevelSize>(std::max(seed % 6 - 2, 0))));
    }
  }
  Random random(1);
  std::string text;
  for (const Position& level : levels) {
    for (const RuleSet rules : kRuleSets)
      text += format_step_checks(level.with_rules(rules), 80, random);
  }
  check_guards(text);
}

TEST_CASE("invariants mean the same in Lean" * doctest::skip(!has_lean())) {
  Random random(1);
  std::string text;
  for (const auto& [level, invariants] : make_varying_expressions()) {
    std::vector<Position> positions;
    for (int walk = 0; walk < 20; ++walk) {
      std::ranges::move(sample_random_walk(level, 20, random), std::back_inserter(positions));
    }
    for (const char* expression_text : invariants) {
      const invariant::Expression expression = invariant::parse(level, expression_text);
      std::array<std::vector<std::string>, 2> keys;
      for (const Position& position : positions) {
        std::vector<std::string>& bucket = keys[is_satisfied(expression, position)];
        if (bucket.size() < 40) bucket.push_back(lean::state_key(position).to_term());
      }
      CHECK_MESSAGE((!keys[0].empty() && !keys[1].empty()), std::string(expression_text));
      text += format_level_namespace(
          level, std::format("def expression : Expr := {}\n"
                             "def test (s : State) := expression.holds s.things\n"
                             "#guard [{}].all fun key => !test (read key)\n"
                             "#guard [{}].all fun key => test (read key)\n",
                             lean::format_expression_term(level.level(), expression),
                             join_items(keys[0], ", "), join_items(keys[1], ", ")));
    }
  }
  check_guards(text);
}

}  // namespace
}  // namespace arcsolve::testing
