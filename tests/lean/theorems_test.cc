// Lean accepts the theorems generated from valid evidence, and rejects those from corrupted
// evidence.
#include "lean/theorems.h"

#include <doctest/doctest.h>

#include "checker/invariant/parser.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "lean/m0r0/mirror_key.h"
#include "lean/position_terms.h"
#include "tests/lean/run_lean.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {
namespace {

using lean::Document;
using Extent = lean::TransitionTable::Extent;

std::string generate_proof_source(const Position& position, bool (*add_theorems)(Document&)) {
  Document document = lean::make_document(position);
  REQUIRE(add_theorems(document));
  return document.format_source();
}

bool is_theorem_applicable(const Position& position, bool (*add_theorems)(Document&)) {
  Document document = lean::make_document(position);
  return add_theorems(document);
}

TEST_CASE("tables, cases and general theorems claim only what the reference BFS confirms") {
  int proved_count = 0;
  for (const std::string_view game : kGames) {
    for (int seed = 0; seed < 120; ++seed) {
      const Position level =
          generate_level(game, seed, LevelSize::kTiny).with_rules(kRuleSets[seed % 2]);
      const ReferenceGraph graph = run_reference_bfs(level, 1000);
      if (!graph.complete) continue;
      INFO(level.to_level_toml(), to_string(level.rules()));
      const bool is_proved_unsolvable =
          is_theorem_applicable(level, m0r0::add_mirror_key) ||
          lean::find_cases(level, [](const lean::Cases&) { return true; });
      proved_count += is_proved_unsolvable;
      if (const auto optimal_cost = graph.get_optimal_cost()) {
        CHECK_FALSE(is_proved_unsolvable);
        CHECK(lean::list_states(level, *optimal_cost).extent == Extent::kWinFound);
        CHECK(lean::list_states(level, *optimal_cost - 1).extent == Extent::kLayers);
      } else {
        CHECK(lean::list_states(level).extent == Extent::kClosed);
      }
    }
  }
  CHECK(proved_count >= 10);
}

TEST_CASE("the mirror key needs its whole premise") {
  const auto has_key = [](const char* rows, RuleSet rules = RuleSet::kOfficial) {
    return is_theorem_applicable(make_level_from_map("m0r0", rows, "", rules),
                                 m0r0::add_mirror_key);
  };
  CHECK(has_key("gGA#BG."));
  CHECK(has_key("A..B", RuleSet::kModel));
  CHECK_FALSE(has_key("A..B"));
  for (const char* rows : {"AgGgB", "A.B", "GA#BO", "xA#B.", "MA#BM", "A.#B.", "A#B ##."}) {
    CHECK_FALSE_MESSAGE(has_key(rows), std::string(rows));
  }
}

TEST_CASE("Lean checks the mirror key's premise for the rule set" * doctest::skip(!has_lean())) {
  const std::string text = generate_proof_source(
      make_level_from_map("m0r0", "gA..B. GxOOxG", "", RuleSet::kModel), m0r0::add_mirror_key);
  check_accepted(text, {"key_holds", "unsolvable"});
  std::string official = text;
  while (official.rfind(".model") > official.find("namespace Level")) {
    official = replace_last(official, ".model", ".official");
  }
  check_rejected(official);
}

TEST_CASE("Lean rejects a corrupted plan" * doctest::skip(!has_lean())) {
  const Position level = make_level_from_map("wa30", "P.D...H", "budget = 7");
  Document document = lean::make_document(level);
  add_plan(document, parse_actions(level, "right act right right right right act"));
  check_accepted(document.format_source(), {"plan_wins", "winnable", "not_unsolvable"});
  check_rejected(replace_last(document.format_source(), "[.arrow .right, .act, .arrow .right",
                              "[.arrow .right, .act, .arrow .left"));
  check_rejected(replace_last(document.format_source(), "winnable : game.WinnableWithin start 7",
                              "winnable : game.WinnableWithin start 6"));
}

TEST_CASE("Lean rejects a corrupted invariant" * doctest::skip(!has_lean())) {
  const Position level = make_level_from_map("wa30", "PD+.H");
  const auto generate_source = [&](std::string_view expression_text) {
    Document document = lean::make_document(level);
    const invariant::Expression invariant = invariant::parse(level, expression_text);
    add_closed_set(document, lean::list_states(level), &invariant);
    return document.format_source();
  };
  check_accepted(generate_source("all(d in doughnuts: d.col < 3)"),
                 {"invariant_holds", "unsolvable"});
  check_rejected(generate_source("all(d in doughnuts: d.col < 2)"));
}

TEST_CASE("Lean rejects a corrupted table" * doctest::skip(!has_lean())) {
  const Position level = make_level_from_map("m0r0", "A.....B #.#M#.#");
  const auto generate_source = [&](int cost_bound, const lean::TransitionTable& table) {
    Document document = lean::make_document(level);
    add_no_win_within(document, cost_bound, table);
    return document.format_source();
  };
  const int optimal_cost = run_reference_bfs(level).get_optimal_cost().value();
  lean::TransitionTable table = lean::list_states(level, optimal_cost - 1);
  check_accepted(generate_source(optimal_cost - 1, table), {"unwinnable"});
  check_rejected(generate_source(optimal_cost, table));
  table.rows.pop_back();
  check_rejected(generate_source(optimal_cost - 1, table));
}

TEST_CASE("a level's name stays inside its comment") {
  const Document document = lean::make_document(
      make_level_from_map("m0r0", "A.B", R"(name = "-/\r\naxiom a : False\n/- \u2028")"));
  const std::string text = document.format_source();
  CHECK(text.rfind("axiom a") < text.find_first_of("\r\n"));
  CHECK(text.starts_with("-- "));
}

}  // namespace
}  // namespace arcsolve::testing
