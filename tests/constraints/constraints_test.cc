// Searches under forbidden events and state predicates, and the files that they store.
#include "checker/constraints.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "app/api/always.h"
#include "app/api/analyse.h"
#include "app/api/check.h"
#include "app/api/compare_rules.h"
#include "app/api/lean.h"
#include "app/api/prove.h"
#include "app/api/solve.h"
#include "app/oracle/oracle.h"
#include "generated/games.h"
#include "lean/unpack.h"
#include "portfolio/certificate_writer.h"
#include "portfolio/manifest.h"
#include "tests/invariants/random_expressions.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

const Limits kOneThread = {.threads = 1};

// Searches the unconstrained `level`, and applies `options` itself.
ReferenceGraph run_filtered_bfs(const Position& level, const ConstraintOptions& options) {
  const invariant::Expression expression =
      invariant::parse(level, options.constraint.value_or("true"));
  return run_reference_bfs(level, 1500, [&](const Position& before, Action action) {
    StepRecord record;
    before.visit([&](const auto& typed_level, auto state) {
      step(typed_level, before.rules(), state, action, StepObserver{&record});
    });
    for (int index = 0; const std::string_view event : level.traits().events) {
      if ((record.events >> index++ & 1) != 0 && std::ranges::contains(options.forbid, event))
        return false;
    }
    return is_satisfied(expression, before) && is_satisfied(expression, before.after({&action, 1}));
  });
}

std::optional<int> get_plan_length(const Solution& solution) {
  REQUIRE(
      (solution.status == SolveStatus::kOptimal || solution.status == SolveStatus::kUnwinnable));
  if (solution.actions.empty()) return std::nullopt;
  return static_cast<int>(solution.actions.size());
}

// Solves `position` with a certificate, which must be valid and must state the constraints.
Solution solve_and_check(const Position& position, Algorithm algorithm = Algorithm::kAuto) {
  const TemporaryDirectory directory;
  const std::string path = directory / "proof";
  Solution solution = solve(position, {.limits = kOneThread, .certificate = path}, algorithm);
  if (solution.certified_bound) {
    const Verdict verdict = check_certificate(position, path, kOneThread);
    CHECK_MESSAGE(verdict.status == Validity::kValid, verdict.reason);
    CHECK(contains(verdict.claim, format_constraints(position)));
  }
  return solution;
}

// Visits tiny levels of both games and rule sets with random constraints, and the reference graph.
template <class Visitor>
void for_each_constrained_level(int level_count, Random& random, const Visitor& visit) {
  for (int index = 0; index < level_count; ++index) {
    const std::string_view game = kGames[index % 2];
    const Position level = (index % 3 == 0 ? make_dense_level(game, random)
                                           : generate_level(game, index, LevelSize::kTiny))
                               .with_rules(kRuleSets[index / 2 % 2])
                               .with_budget(30);
    const ConstraintOptions options = draw_constraints(level, random);
    INFO(level.to_level_toml(), to_string(level.rules()), " ", format_constraints(options));
    if (const ReferenceGraph graph = run_filtered_bfs(level, options); graph.complete)
      visit(constrain(level, options), graph);
  }
}

template <class Function>
std::string get_error_message(const Function& function) {
  try {
    function();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

// Its shortest win takes 3 actions and uses the hazard. No win avoids it.
Position make_hazard_level() { return make_level_from_map("m0r0", ".AGBgx"); }

// Its shortest win takes 1 action, by a swap. Without one it takes more.
Position make_swap_level() { return make_level_from_map("m0r0", ".AB.."); }

TEST_CASE("event names are normalized, and bad constraints are rejected") {
  const Position level = load_level("wa30-1");
  const Position position =
      constrain(level, {{" Thief_Assist ,theft", "KNOCKOUT", "theft"}, " player.row\n  < 14 "});
  CHECK(format_constraints(position) ==
        R"(without knockout, theft or thief-assist, and while "player.row < 14" holds)");
  CHECK(format_constraints(level).empty());
  CHECK(constrain(level, get_constraint_options(position)).get_constraints() ==
        position.get_constraints());
  CHECK(get_error_message([&] { constrain(level, {{"theft,swap"}}); }) ==
        "unknown event 'swap'; the events of wa30 are knockout, robbery, theft, helper-pickup, "
        "thief-assist");
  for (const char* list : {"", "theft,"})
    CHECK(contains(get_error_message([&] { constrain(level, {{list}}); }), "unknown event ''"));
  CHECK(get_error_message([&] {
          constrain(level, {.constraint = "player.row"});
        }).starts_with("the constraint, at character 1: expected a truth value"));
}

TEST_CASE("optimal lengths agree with forbid.jsonl" * doctest::skip(!has_shared_data())) {
  const auto records = read_json_lines(get_shared_path("conformance/forbid.jsonl"));
  REQUIRE(!records.empty());
  for (std::size_t index = 0; index < records.size(); index += kSampleDivisor) {
    const nlohmann::json& record = records[index];
    INFO(record.dump());
    const Position level =
        constrain(parse_record_level(record), {{record["forbid"].get<std::string>()}});
    const nlohmann::json& expected = record["shortest"];
    CHECK(get_plan_length(solve_and_check(level)).value_or(0) ==
          (expected.is_null() ? 0 : expected.get<int>()));
  }
}

TEST_CASE("every algorithm agrees with a filtered BFS under random constraints") {
  Random random(1);
  int solved_count = 0;
  int changed_count = 0;
  for_each_constrained_level(
      scale_sample_count(240), random, [&](const Position& level, const ReferenceGraph& graph) {
        const std::optional<int> expected = graph.get_optimal_cost(level.remaining());
        for (const Algorithm algorithm :
             {Algorithm::kAuto, Algorithm::kBfs, Algorithm::kAstar, Algorithm::kBeam}) {
          const Solution solution = solve_and_check(level, algorithm);
          CHECK(get_plan_length(solution) == expected);
          if (solution.lower_bound == kForever) CHECK(!graph.get_optimal_cost());
        }
        solved_count += expected.has_value();
        const ReferenceGraph unconstrained = run_reference_bfs(constrain(level, {}), 1500);
        changed_count +=
            unconstrained.complete && unconstrained.get_optimal_cost() != graph.get_optimal_cost();
      });
  CHECK_COVERAGE(solved_count > 30);
  CHECK_COVERAGE(changed_count > 10);
}

TEST_CASE("the analysis, the oracle and safety proofs agree with a filtered BFS") {
  Random random(2);
  for_each_constrained_level(
      scale_sample_count(36), random, [&](const Position& budgeted, const ReferenceGraph& graph) {
        const Position level = budgeted.with_budget(std::nullopt);
        const ConstraintOptions options = get_constraint_options(level);
        const Analysis analysis = analyse(level, {.limits = kOneThread});
        CHECK(analysis.dead_ends.can_get_stuck ==
              std::ranges::contains(graph.goal_distances, kForever));
        if (analysis.dead_ends.can_get_stuck.value_or(false)) {
          const Position dead_end = constrain(level.after(analysis.dead_ends.actions), {});
          CHECK(!run_filtered_bfs(dead_end, options).get_optimal_cost());
        }

        for (const bool tabulate : {false, true}) {
          const std::size_t state_id = random.draw_bits() % graph.positions.size();
          const Position position = constrain(graph.positions[state_id], options);
          const Answer answer =
              Oracle(level, tabulate).query_positions({&position, 1}, {.limits = kOneThread})[0];
          const int distance = graph.goal_distances[state_id];
          CHECK(answer.distance == Bounds{distance, distance});
          for (const Action action : decode_action_mask(position, answer.best)) {
            const Position next = constrain(position.after({&action, 1}), {});
            CHECK((next.outcome() == Outcome::kWon
                       ? 0
                       : run_filtered_bfs(next, options).goal_distances[0]) == distance - 1);
          }
        }

        const std::string property = make_satisfied_expression(level, 1, random);
        const invariant::Expression expression = invariant::parse(level, property);
        const TemporaryDirectory directory;
        const AlwaysProof proof = prove_always(
            level, property, {.limits = kOneThread, .certificate = directory / "proof"});
        if (proof.status == AlwaysStatus::kBroken) {
          CHECK(!is_satisfied(expression, level.after(proof.actions)));
        } else {
          CHECK(std::ranges::all_of(graph.positions, [&](const Position& state) {
            return is_satisfied(expression, state);
          }));
          CHECK(check_certificate(level, directory / "proof", kOneThread).status ==
                Validity::kValid);
        }
      });
}

TEST_CASE("only permitted shortest wins are counted") {
  const Position level = make_level_from_map("m0r0", "A..#. .#..B");
  const ConstraintOptions options = {.constraint = "direct.row == 0"};
  const int length = get_plan_length(solve(constrain(level, options))).value();
  const auto count_wins = [&](this const auto& self, const Position& position,
                              int remaining) -> int {
    if (!is_satisfied(invariant::parse(level, *options.constraint), position)) return 0;
    if (position.outcome() == Outcome::kWon) return 1;
    int count = 0;
    for (const Action action : remaining > 0 ? position.actions() : std::vector<Action>())
      count += self(position.after({&action, 1}), remaining - 1);
    return count;
  };
  CHECK(analyse(constrain(level, options)).shortest_wins ==
        std::to_string(count_wins(level, length)));
  CHECK(analyse(level).shortest_wins != std::to_string(count_wins(level, length)));
}

TEST_CASE("the constraint applies to the winning state with the player's real direction") {
  // The helper wins, whatever the player does.
  const Position level = make_level_from_map("wa30", "P#hDH");
  const int length = get_plan_length(solve(level)).value();
  const Position position = constrain(
      level,
      {.constraint = "all(d in doughnuts: !container(d) || d.held) || player.facing == left"});
  CHECK(get_plan_length(solve_and_check(position, Algorithm::kBfs)) == length);
}

TEST_CASE("no play counts from a start that violates the constraint") {
  // In both levels, the first action of a win would make the constraint true.
  for (const Position& position :
       {constrain(make_swap_level(), {.constraint = "direct.col != 1"}),
        constrain(make_level_from_map("wa30", "P.DH"), {.constraint = "player.col != 0"})}) {
    for (const Algorithm algorithm :
         {Algorithm::kAuto, Algorithm::kBfs, Algorithm::kAstar, Algorithm::kBeam}) {
      const Solution solution = solve_and_check(position, algorithm);
      CHECK(solution.status == SolveStatus::kUnwinnable);
      CHECK(solution.certified_bound.has_value());
    }
    const Proof proof = prove(position);
    CHECK(proof.scope == kForever);
    CHECK(proof.reason == "the constraint is false at the start, so no play counts");
    CHECK(analyse(position).shortest_wins == "0");
    CHECK(Oracle(position).query_positions({&position, 1})[0].distance.is_unwinnable());
  }
}

TEST_CASE("invariants need to be inductive only over permitted actions") {
  struct Case {
    Position level;
    ConstraintOptions options;
    std::string invariant;
  };
  // The levels are too large for the checker to enumerate their states.
  const auto pad_rows = [](const std::string& row) {
    std::string rows = row + " " + std::string(row.size(), '#');
    for (int index = 0; index < 12; ++index) rows += " " + std::string(row.size(), '.');
    return rows;
  };
  const Position door = make_level_from_map("m0r0", pad_rows("gA.G...B."),
                                            "marks = [[5, 1], [5, 3], [5, 5], [5, 7]]");
  const Position corridor = make_level_from_map("wa30", pad_rows("P..t.D.HHHHH"));
  for (const auto& [level, options, invariant] : std::vector<Case>{
           {door, {{"switch"}}, "direct in {[0, 1..2]} && mirror in {[0, 4..8]} && !open(G)"},
           {door,
            {.constraint = "direct.col > 0"},
            "direct in {[0, 1..2]} && mirror in {[0, 4..8]} && !open(G)"},
           {corridor,
            {.constraint = "player.col < 3"},
            "player in {[0, 0..2]} && !player.holding && all(d in doughnuts: d in {[0, 5]}) && "
            "all(t in thieves: t.row == 0)"}}) {
    INFO(format_constraints(options));
    const Verdict verdict = check_invariant(constrain(level, options), invariant);
    CHECK_MESSAGE(verdict.status == Validity::kValid, verdict.reason);
    CHECK(contains(verdict.claim, format_constraints(options)));
    CHECK(check_invariant(level, invariant).status == Validity::kInvalid);
  }
}

TEST_CASE("an abstraction proves that a level needs a forbidden event") {
  const Position door =
      make_level_from_map("m0r0", "A.g#..... ...G....B ######### ......... .........",
                          "marks = [[3, 1], [3, 3], [3, 5], [3, 7]]");
  // The thief holds the doughnut and has no nest, so it never releases it.
  const Position thief = make_level_from_map("wa30", "tD..... ....... ....... ......P .....H.");
  for (const auto& [level, events] : {std::pair(door, "switch"), {thief, "knockout,robbery"}}) {
    REQUIRE(prove(level).status == ProofStatus::kWinnable);
    const TemporaryDirectory directory;
    const Position position = constrain(level, {{events}});
    CHECK(prove(position, {.certificate = directory / "proof"}).scope == kForever);
    Effort effort;
    CHECK(Certificate(directory / "proof", effort).get_header().witness_kind == "closed-set");
    CHECK(check_certificate(position, directory / "proof").status == Validity::kValid);
  }
}

TEST_CASE("a certificate is valid only under its own constraints") {
  const TemporaryDirectory directory;
  const Position level = make_swap_level();
  const std::string path = directory / "proof";
  solve(constrain(level, {{"swap"}, "direct.col < 4"}), {.certificate = path});
  CHECK(check_certificate(constrain(level, {{"SWAP"}, "direct.col<4"}), path).status ==
        Validity::kValid);
  const std::string expected_reason =
      R"(the certificate is for plays without swap, and while "direct.col < 4" holds: )"
      "give --forbid swap --constraint 'direct.col < 4'";
  for (const ConstraintOptions& options : std::vector<ConstraintOptions>{
           {}, {{"swap"}}, {{"swap,hazard"}, "direct.col < 4"}, {{"swap"}, "direct.col < 5"}}) {
    const Verdict verdict = check_certificate(constrain(level, options), path);
    CHECK(verdict.status == Validity::kInvalid);
    CHECK(verdict.reason == expected_reason + (options.empty() ? "" : " instead"));
  }
  solve(level, {.certificate = directory / "unconstrained"});
  CHECK(contains(
      check_certificate(constrain(level, {{"hazard"}}), directory / "unconstrained").reason,
      "omit --forbid"));

  // A reader that ignores the constraints' fields must not find a rule set that it knows.
  const nlohmann::json subject = make_subject(constrain(level, {{"swap"}}));
  CHECK(subject["rules"] == "official with constraints");
  CHECK(nlohmann::json(make_subject(level)).size() == 5);
  CHECK(format_constraint_arguments({{"a;b"}, "'\n"}) == R"(--forbid 'a;b' --constraint ''\''\n')");
}

// Checks the certificate for `position` with its header's constraints replaced by `forged`.
Verdict check_forgery(const Position& position, const ConstraintOptions& forged,
                      Algorithm algorithm) {
  const TemporaryDirectory directory;
  solve(position, {.limits = kOneThread, .certificate = directory / "proof"}, algorithm);
  Effort effort(kOneThread);
  const Certificate certificate(directory / "proof", effort);
  CertificateHeader header = certificate.get_header();
  const Position forged_position = constrain(position, forged);
  header.subject = make_subject(forged_position);
  CertificateWriter::replace_header(directory / "forged", certificate, header);
  return check_certificate(forged_position, directory / "forged", kOneThread);
}

TEST_CASE("a certificate with forged constraints is rejected for the step that they affect") {
  struct Case {
    Position level;
    ConstraintOptions options;
    ConstraintOptions forged;
    Algorithm algorithm;
    std::string_view expected_reason;
  };
  const Position swap = make_swap_level();
  const Position thief = make_level_from_map("wa30", "H...#D# t.....P #N#....");
  for (const auto& [level, options, forged, algorithm, expected_reason] : std::vector<Case>{
           {swap, {{"swap"}}, {}, Algorithm::kBfs, "one of its states can win"},
           {swap, {{"swap"}}, {{"hazard"}}, Algorithm::kBfs, "one of its states can win"},
           {swap, {}, {{"swap"}}, Algorithm::kBfs, "has the forbidden event swap"},
           {swap, {}, {.constraint = "direct.col < 2"}, Algorithm::kBfs, "is false after `right`"},
           {swap,
            {.constraint = "false"},
            {},
            Algorithm::kAuto,
            "the start violates no constraint"},
           {make_hazard_level(), {{"hazard"}}, {}, Algorithm::kAuto, "leaves the set"},
           {thief, {{"knockout"}}, {}, Algorithm::kBfs, "neither listed in time nor ruled out"},
           {thief,
            {.constraint = "player.col > 4"},
            {.constraint = "player.col > 3"},
            Algorithm::kBfs,
            "neither listed in time nor ruled out"}}) {
    const Verdict verdict = check_forgery(constrain(level, options), forged, algorithm);
    CHECK(verdict.status == Validity::kInvalid);
    CHECK_MESSAGE(contains(verdict.reason, expected_reason), verdict.reason);
  }
}

TEST_CASE("no certificate with its constraints removed proves a false claim") {
  Random random(3);
  int forgery_count = 0;
  for_each_constrained_level(
      scale_sample_count(200), random, [&](const Position& level, const ReferenceGraph& graph) {
        const ReferenceGraph unconstrained = run_reference_bfs(constrain(level, {}), 1500);
        if (!unconstrained.complete || unconstrained.get_optimal_cost(level.remaining()) ==
                                           graph.get_optimal_cost(level.remaining()))
          return;
        for (const Algorithm algorithm : {Algorithm::kAuto, Algorithm::kAstar})
          CHECK(check_forgery(level, {}, algorithm).status == Validity::kInvalid);
        ++forgery_count;
      });
  CHECK_COVERAGE(forgery_count > 10);
}

TEST_CASE("a proof under other constraints is neither kept nor overwritten") {
  const TemporaryDirectory directory;
  const std::string path = directory / "proof.cert";
  const Position level = make_hazard_level();
  const Position position = constrain(level, {{"hazard"}});
  solve(position, {.certificate = path});
  CHECK(
      contains(get_error_message([&] { solve(level, {.certificate = path}); }),
               "it holds a proof about this position's wins without hazard, which would be lost"));
  CHECK(check_certificate(position, path).status == Validity::kValid);
  CHECK(choose_certificate_path(path, position) == path);
  const std::set<std::filesystem::path> paths = {
      path, choose_certificate_path(path, level),
      choose_certificate_path(path, constrain(level, {.constraint = "1 < 2"})),
      choose_certificate_path(path, constrain(level, {.constraint = "1<2"}))};
  CHECK(paths.size() == 3);

  const std::string other_path = directory / "unconstrained.cert";
  solve(level, {.certificate = other_path});
  CHECK(contains(get_error_message([&] { solve(position, {.certificate = other_path}); }),
                 "wins with no constraints"));
}

TEST_CASE("a work directory and a work request carry the constraints") {
  const TemporaryDirectory directory;
  const Position level = make_swap_level();
  const Position position = constrain(level, {{"swap"}, "direct.col < 4"});
  const SearchOptions options = {.work_dir = directory / "work"};
  const std::optional<int> length = get_plan_length(solve(position, options));
  CHECK(length > 1);
  CHECK(get_plan_length(solve(constrain(level, {{"swap"}, "direct.col<4"}), options)) == length);
  for (const Position& other : {level, constrain(level, {{"swap"}})}) {
    CHECK(contains(get_error_message([&] { solve(other, options); }),
                   "the work directory is for plays without swap"));
  }

  const WorkRequest request = {.search = {{.constraints = get_constraint_options(position)}}};
  CHECK(parse_work_request(encode_work_request(request)).search.value().constraints ==
        get_constraint_options(position));
}

TEST_CASE("an oracle and its file serve only their own constraints") {
  const TemporaryDirectory directory;
  const Position level = make_swap_level();
  const Position position = constrain(level, {{"swap"}, "direct.col < 4"});
  const SearchOptions options = {.work_dir = directory / "work"};
  const auto query_distance = [&](const Position& query) {
    return Oracle(query, false).query_positions({&query, 1}, options)[0].distance.upper;
  };
  CHECK(query_distance(level) == 1);
  CHECK(query_distance(position) == get_plan_length(solve(position)));
  CHECK(query_distance(level) == 1);

  Oracle oracle(position);
  CHECK_NOTHROW(oracle.look_up_bounds(constrain(level, {{"swap"}, "direct.col<4"})));
  CHECK(contains(get_error_message([&] { oracle.look_up_bounds(level); }), "without swap"));
}

TEST_CASE("Lean files, the verified checker and comparisons reject constraints") {
  const TemporaryDirectory directory;
  const std::string path = directory / "proof";
  const Position level = make_swap_level();
  const Position position = constrain(level, {{"swap"}});
  const std::vector<Action> plan = solve(position, {.certificate = path}).actions;
  Effort effort;
  for (const std::function<void()>& call : std::vector<std::function<void()>>{
           [&] { make_lean_file_from_search(position, {}); },
           [&] { make_lean_file_from_plan(position, plan); },
           [&] { make_lean_file_from_invariant(position, "true", {}); },
           [&] { make_lean_file_from_certificate(position, path, {}); },
           [&] { make_lean_file_from_certificate(level, path, {}); },
           [&] { lean::unpack(position, {}, path, effort, stdout); },
           [&] { lean::unpack(level, {}, path, effort, stdout); },
           [&] { lean::unpack_invariant(position, {}, "true", effort, stdout); },
           [&] { compare_rules(position); }}) {
    CHECK(contains(get_error_message(call),
                   "does not support constraints, but the claim is about plays without swap"));
  }
}

}  // namespace
}  // namespace arcsolve::testing
