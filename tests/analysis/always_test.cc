// Compares `prove --always` with the reference BFS.
#include "app/api/always.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "app/api/check.h"
#include "checker/core/fields.h"
#include "checker/core/witness_data.h"
#include "checker/invariant/parser.h"
#include "heuristics/core/level_graph.h"
#include "heuristics/core/refinement.h"
#include "heuristics/game_witnesses.h"
#include "solver/core/random.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

std::string make_random_property(const Position& level, Random& random) {
  static const std::vector<std::string> kWa30Patterns = {
      "player.col != #",
      "!container(player)",
      "!player.holding || player.row != #",
      "all(d in doughnuts: d.col != # || !d.held)",
      "count(d in doughnuts: container(d)) != #",
      "all(m in moles: m.row != #)",
      "all(m in moles: !m.holding)",
      "any(t in thieves: true)",
      "all(d in doughnuts: d.col - player.col != #)",
      "player.facing != # || player.col > 0"};
  static const std::vector<std::string> kM0r0Patterns = {
      "direct.col != #",
      "direct.row - mirror.row != #",
      "!open(G)",
      "opposite-sides",
      "all(m in marks: m.col != #)",
      "all(m in marks: !m.selected)",
      "!door(mirror)",
      "direct.row != mirror.row || direct.col != mirror.col"};
  const auto& patterns = level.game() == "wa30" ? kWa30Patterns : kM0r0Patterns;
  std::string text = patterns[random.draw_bits() % patterns.size()];
  std::ranges::replace(text, '#', static_cast<char>('0' + random.draw_int(0, 4)));
  return text;
}

// Returns the length of a shortest path to a state that violates `expression`, or kForever.
int compute_violation_depth(const ReferenceGraph& graph, const invariant::Expression& expression) {
  if (!is_satisfied(expression, graph.positions[0])) return 0;
  int min_depth = kForever;
  for (const Position& position : graph.positions) {
    for (const Action action : position.actions()) {
      const Position next = position.after({&action, 1});
      if (!is_satisfied(expression, next)) min_depth = std::min(min_depth, next.used());
    }
  }
  return min_depth;
}

TEST_CASE("the verdict, the counterexample and the certificate agree with the reference BFS") {
  Random random(3);
  const TemporaryDirectory directory;
  const SearchOptions options = {.certificate = directory / "always.cert"};
  Effort effort({.threads = 1, .seconds = 0});
  int abstract_proof_count = 0;
  for_each_generated_level(scale_sample_count(300), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level, 2000);
    if (!graph.complete) return;
    const std::string text = make_random_property(level, random);
    INFO(level.to_level_toml(), to_string(level.rules()), ": ", text);
    const invariant::Expression expression = invariant::parse(level, text);
    const int violation_depth = compute_violation_depth(graph, expression);
    const auto cost_bound =
        random.draw_bool(30) ? std::optional(random.draw_int(0, 4)) : std::nullopt;
    const AlwaysProof proof = prove_always(level, text, options, cost_bound);
    if (violation_depth <= cost_bound.value_or(kMaxBudget)) {
      REQUIRE(proof.status == AlwaysStatus::kBroken);
      REQUIRE(std::ssize(proof.actions) == violation_depth);
      REQUIRE(!is_satisfied(expression, level.after(proof.actions)));
    } else {
      REQUIRE(proof.status == AlwaysStatus::kHolds);
      REQUIRE((proof.scope < violation_depth || violation_depth == kForever));
      REQUIRE(check_certificate(level, *options.certificate, {.threads = 1}).status ==
              Validity::kValid);
    }

    // prove_always() decides levels this small without abstraction, so run Refinement directly.
    const invariant::Property property(level, expression, effort);
    const auto closed_set =
        Refinement(level, *make_refiner(level), &property, 300'000, effort).run_to_completion();
    REQUIRE((!closed_set || violation_depth == kForever));
    abstract_proof_count += closed_set.has_value();
  });
  CHECK_COVERAGE(abstract_proof_count > 50);
}

TEST_CASE("a proof is invalid for another expression or a larger cost bound") {
  const Position level = make_level_from_map("wa30", "P...D.H");
  Effort effort({.threads = 1});
  LevelGraph graph(level, StateGraph::Edges::kDiscard, effort);
  graph.expand_to_depth(2, 100);
  const std::vector<Word> keys = graph.copy_keys(0, graph.size());
  const auto is_valid = [&](std::string_view text, const std::vector<std::int32_t>& cost_bound) {
    const std::string data = join_fields(
        {text, to_field<std::int32_t>(cost_bound), kClosedStates, to_field<Word>(keys)});
    return check_witness(level, {std::string(kAlways), data}, effort).status == Validity::kValid;
  };
  CHECK(is_valid("player.col < 3", {2}));
  CHECK(!is_valid("player.col < 2", {2}));
  CHECK(!is_valid("player.col < 3", {3}));
  CHECK(!is_valid("player.col < 3", {}));
}

TEST_CASE("an invariant is accepted as a proof only if the reference BFS confirms it") {
  Random random(4);
  Effort effort({.threads = 1, .seconds = 0});
  int accepted_count = 0;
  for_each_generated_level(scale_sample_count(300), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level, 2000);
    if (!graph.complete) return;
    const auto verified = find_quick_argument(level, effort);
    const std::string text = verified && !verified->invariant.empty()
                                 ? verified->invariant
                                 : make_random_property(level, random);
    INFO(level.to_level_toml(), to_string(level.rules()), ": ", text);
    const AlwaysData data = {text, kForever, {std::string(kInvariant)}};
    if (check_witness(level, {std::string(kAlways), data.write()}, effort).status !=
        Validity::kValid)
      return;
    REQUIRE(compute_violation_depth(graph, invariant::parse(level, text)) == kForever);
    ++accepted_count;
  });
  CHECK_COVERAGE(accepted_count > 10);
}

TEST_CASE("an invariant that relates the squares to a mark always holds") {
  const TemporaryDirectory directory;
  const Position level = load_level(
      ARCSOLVE_SOURCE_DIR "/benchmarks/hard/unwinnable/m0r0-mark-trapped-in-corridor.toml");
  const AlwaysProof proof = prove_always(
      level, "any(m in marks: m in {[5,7..9]} && direct.col < m.col && m.col < mirror.col)",
      {.certificate = directory / "always.cert"});
  CHECK(proof.status == AlwaysStatus::kHolds);
  CHECK(proof.scope == kForever);
  CHECK(check_certificate(level, directory / "always.cert", {}).status == Validity::kValid);
}

TEST_CASE("prove --always on official levels") {
  const TemporaryDirectory directory;
  const std::string certificate = directory / "left.cert";
  CHECK(run_arcsolve({"prove", "wa30-4", "--always", "!container(player)"}).status == 0);
  CHECK(
      run_arcsolve({"prove", "wa30-3", "--always", "player.col < 8", "--certificate", certificate})
          .status == 0);
  const CommandResult check_result =
      run_arcsolve({"check", "wa30-3", "--certificate", certificate});
  CHECK(check_result.status == 0);
  CHECK(contains(check_result.out, "`player.col < 8` holds in every state"));
  const CommandResult lean_result = run_arcsolve(
      {"lean", "wa30-3", "--certificate", certificate, "--output", directory / "a.lean"});
  CHECK(lean_result.status == 2);
  CHECK(contains(lean_result.err, "--always"));

  const CommandResult violated_result =
      run_arcsolve({"prove", "wa30-1", "--always", "!container(player)", "--json", "--html",
                    directory / "a.html"});
  CHECK(violated_result.status == 1);
  CHECK(contains(violated_result.out, R"("actions":["up",)"));
  CHECK(run_arcsolve({"prove", "wa30-1", "--always", "player."}).status == 2);
}

TEST_CASE("prove_always gives the status unknown at a resource limit") {
  const AlwaysProof proof = prove_always(load_level("wa30-1"), "any(d in doughnuts: !container(d))",
                                         {.limits = {.memory = 100'000}});
  CHECK(proof.status == AlwaysStatus::kUnknown);
  CHECK(proof.stopped_by == Limit::kMemory);
}

}  // namespace
}  // namespace arcsolve::testing
