// Compares verdicts on random invariants and generated levels with an expansion of every state.
#include <doctest/doctest.h>

#include <format>
#include <set>
#include <string>

#include "checker/core/well_formed.h"
#include "checker/invariant/checker.h"
#include "checker/invariant/parser.h"
#include "checker/invariant/placements.h"
#include "solver/core/random.h"
#include "solver/core/text.h"
#include "tests/invariants/random_expressions.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

using invariant::Expression, invariant::Kind;

bool is_violating_action(const Expression& expression, const Position& state, Action action) {
  const Position next = state.after({&action, 1});
  return next.outcome() == Outcome::kWon || !is_satisfied(expression, next);
}

bool is_safe(const Expression& expression, const Position& state) {
  return !is_satisfied(expression, state) ||
         std::ranges::none_of(state.actions(), [&](Action action) {
           return is_violating_action(expression, state, action);
         });
}

struct VerdictCounts {
  int valid = 0;
  int invalid = 0;
  int unknown = 0;
};

void check_against_brute_force(const Position& level, const ReferenceGraph& graph,
                               const std::string& text, VerdictCounts& counts) {
  INFO(level.name(), " under ", to_string(level.rules()), " ", format_constraints(level), ": ",
       text);
  const Expression expression = invariant::parse(level, text);
  Effort effort({.threads = 1});
  // With at most 1000 placements, most verdicts depend on the local moves alone.
  const Verdict verdict = invariant::check(level, expression, effort, 1000);
  if (verdict.status == Validity::kUnknown) {
    ++counts.unknown;
  } else if (verdict.status == Validity::kInvalid) {
    ++counts.invalid;
    const auto& [obligation, state, action] = verdict.counterexample.value();
    REQUIRE(!find_flaw(state));
    REQUIRE(is_satisfied(expression, state) == (obligation != "start"));
    if (action) REQUIRE(is_violating_action(expression, state, *action));
  } else {
    ++counts.valid;
    bool safe = is_satisfied(expression, level);
    for (const Position& state : graph.positions) safe = safe && is_safe(expression, state);
    if (invariant::count_placements(level) < 30'000) {
      invariant::for_each_well_formed(
          level, [&](const Position& state) { return safe = safe && is_safe(expression, state); });
    }
    REQUIRE(safe);
  }
}

// Returns a predicate for the features of `state` that `feature_mask` selects, 3 bits per kind.
std::string make_state_predicate(const Position& state, std::uint64_t feature_mask) {
  struct PredicateFormats {
    std::string_view location;
    std::string_view detail;
  };
  constexpr invariant::ByKind<PredicateFormats> kPredicateFormats = {{
      PredicateFormats{"player in {0}", "player.facing == {3} && player.holding == {1}"},
      {"any(x in doughnuts: x in {0})", "any(x in doughnuts: x in {0} && x.held == {2})"},
      {"any(x in helpers: x in {0})", "any(x in helpers: x in {0} && x.holding == {1})"},
      {"any(x in thieves: x in {0})", "any(x in thieves: x in {0} && x.holding == {1})"},
      {"direct in {0}", "true"},
      {"mirror in {0}", "true"},
      {"any(x in marks: x in {0})", "any(x in marks: x in {0} && x.selected == {2})"},
      {"true", "open(G) == ({3} % 2 == 1) && open(O) == ({3} > 1)"},
  }};
  const invariant::Entities entities = invariant::things_of(state);
  std::string text = "true";
  for (const Kind kind : invariant::kAllKinds) {
    const std::uint64_t choice = (feature_mask >>= 3) % 8;
    for (const invariant::Pose& pose : entities[kind]) {
      const auto add_conjunct = [&](std::string_view pattern) {
        const std::string cell_set = std::format("{{[{},{}]}}", pose.cell.row, pose.cell.col);
        const bool holding = is_holding(kind, pose);
        const bool has_detail = pose.detail != 0;
        const int facing = pose.detail % 4;
        text += " && " +
                std::vformat(pattern, std::make_format_args(cell_set, holding, has_detail, facing));
      };
      if (!is_present(kind, pose)) {
        add_conjunct("!any(x in thieves: true)");
        continue;
      }
      if (choice > 0) add_conjunct(kPredicateFormats[kind].location);
      if (choice > 3) add_conjunct(kPredicateFormats[kind].detail);
    }
  }
  return text;
}

Position sample_well_formed_state(const Position& level, Random& random) {
  Position chosen = level;
  int state_count = 0;
  invariant::for_each_well_formed(level, [&](const Position& state) {
    if (random.draw_int(0, state_count++) == 0) chosen = state;
    return true;
  });
  return chosen;
}

// With one disjunct omitted from a closed list, often a single move violates the invariant. This
// detects a move type that the checker overlooks.
TEST_CASE("no verdict on a list of reachable states contradicts brute force") {
  Random random(4);
  VerdictCounts counts;
  for (const std::string rows :
       {"P#hD", "P#hDt", "P#hD.H#D", "P#tD.N", "PDt", "PDh", "Pt.D", "PD+.", "PD+tN", "P#hD ##.N",
        "A.G.#B. g...#..", "AgG..GgB", "A.g#GGGB", "Ax#.B M.#g.", "AMg#GB", "A.G##.B ..G##.g"}) {
    for (const RuleSet rules : kRuleSets) {
      const Position level =
          make_level_from_map(contains(rows, "P") ? "wa30" : "m0r0", rows, "", rules);
      for (int trial = 0; trial < scale_sample_count(60); ++trial) {
        Position start = sample_well_formed_state(level, random).with_budget(std::nullopt);
        if (trial % 3 == 2) start = constrain(start, draw_constraints(start, random));
        const ReferenceGraph graph = run_reference_bfs(start);
        const std::uint64_t feature_mask = random.draw_bits();
        std::set<std::string> cases;
        for (const Position& state : graph.positions)
          cases.insert(make_state_predicate(state, feature_mask));
        if (cases.size() > 60) continue;
        check_against_brute_force(start, graph, join_items(cases, " || "), counts);
        for (int omission = 0; omission < 3 && cases.size() > 1; ++omission) {
          std::set<std::string> subset = cases;
          subset.erase(std::next(subset.begin(), random.draw_int(0, std::ssize(cases) - 1)));
          check_against_brute_force(start, graph, join_items(subset, " || "), counts);
        }
      }
    }
  }
  CHECK_COVERAGE(counts.valid > 200);
  CHECK_COVERAGE(counts.invalid > 1000);
}

TEST_CASE("no verdict on a random invariant contradicts brute force") {
  Random random(3);
  VerdictCounts counts;
  for_each_generated_level(scale_sample_count(2000), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level, 3000);
    ExpressionGenerator generator(level, random);
    check_against_brute_force(level, graph, make_satisfied_expression(level, 3, random), counts);
    if (!graph.complete) return;
    const std::string confinement = generator.make_confinement(graph.positions);
    check_against_brute_force(level, graph, confinement, counts);
    // On an unsolvable level, the verdict depends on whether the random conjunct is inductive.
    for (int trial = 0; trial < (graph.get_optimal_cost() ? 0 : 8); ++trial) {
      check_against_brute_force(
          level, graph,
          confinement + " && " + make_satisfied_expression(level, trial % 3 + 1, random), counts);
    }
  });
  MESSAGE(counts.valid, " valid, ", counts.invalid, " invalid, ", counts.unknown, " unknown");
  CHECK_COVERAGE(counts.valid > counts.invalid / 10);
  CHECK_COVERAGE(counts.unknown < counts.invalid / 10);
}

// A counterexample must be a permitted action, or is_violating_action() throws.
TEST_CASE("no verdict under random constraints contradicts brute force") {
  Random random(5);
  VerdictCounts counts;
  int constraint_dependent_count = 0;
  for_each_generated_level(scale_sample_count(500), [&](const Position& unconstrained) {
    const Position level = constrain(unconstrained, draw_constraints(unconstrained, random));
    const ReferenceGraph graph = run_reference_bfs(level, 1000);
    if (!graph.complete) return;
    const std::string confinement =
        ExpressionGenerator(level, random).make_confinement(graph.positions);
    const int valid_count = counts.valid;
    check_against_brute_force(level, graph, confinement, counts);
    constraint_dependent_count +=
        counts.valid > valid_count &&
        run_reference_bfs(unconstrained, 1000).goal_distances.size() > graph.goal_distances.size();
    check_against_brute_force(
        level, graph, confinement + " && " + make_satisfied_expression(level, 1, random), counts);
  });
  MESSAGE(counts.valid, " valid, ", counts.invalid, " invalid, ", counts.unknown, " unknown");
  CHECK_COVERAGE(constraint_dependent_count > 20);
}

}  // namespace
}  // namespace arcsolve::testing
