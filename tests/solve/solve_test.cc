#include "app/api/solve.h"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "app/api/check.h"
#include "app/api/prove.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "games/m0r0/game.h"
#include "solver/search/bfs.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

// Solves with a certificate, and checks both.
void check_answer(const Position& position, std::optional<int> optimal_cost, Algorithm algorithm,
                  SearchOptions options = {}) {
  const TemporaryDirectory directory;
  options.certificate = directory / "proof";
  const Solution solution = solve(position, options, algorithm);
  INFO(position.to_level_toml(), to_string(position.rules()), " ", to_string(algorithm));
  REQUIRE(solution.status == (optimal_cost ? SolveStatus::kOptimal : SolveStatus::kUnwinnable));
  if (optimal_cost) {
    CHECK(std::ssize(solution.actions) == optimal_cost);
    CHECK(solution.lower_bound == optimal_cost);
    CHECK(position.after(solution.actions).outcome() == Outcome::kWon);
  }
  const Verdict verdict = check_certificate(position, *options.certificate);
  CHECK_MESSAGE(verdict.status == Validity::kValid, verdict.reason);
  CHECK(contains(verdict.claim, "a shortest win") == optimal_cost.has_value());
}

}  // namespace

TEST_CASE("every algorithm agrees with the reference BFS, from the start and from mid-game") {
  constexpr int kLevelCount = 240;
  int solvable_count = 0;
  for (int seed = 0; seed < scale_sample_count(kLevelCount); ++seed) {
    const LevelSize size = seed % 3 == 0 ? LevelSize::kSmall : LevelSize::kTiny;
    const Position level =
        generate_level(kGames[seed % 2], seed, size).with_rules(kRuleSets[seed / 2 % 2]);
    const ReferenceGraph graph = run_reference_bfs(level);
    if (!graph.complete) continue;
    const std::size_t start_id = seed % 5 == 0 ? graph.positions.size() / 2 : 0;
    const int distance = graph.goal_distances[start_id];
    // A budget equal to or just below the optimal cost exposes an inadmissible heuristic.
    std::optional<int> budget;
    if (seed % 7 != 0)
      budget =
          graph.positions[start_id].used() + std::max(std::min(distance, 30) - seed % 7 / 5, 1);
    const Position position = graph.positions[start_id].with_budget(budget);
    const bool is_solvable = distance < kForever && distance <= position.remaining();
    const std::optional<int> optimal_cost = is_solvable ? std::optional(distance) : std::nullopt;
    solvable_count += is_solvable;

    const SearchOptions options = {.limits = {.threads = 1 + seed % 3}};
    for (const Algorithm algorithm : {Algorithm::kAuto, Algorithm::kBfs, Algorithm::kAstar}) {
      check_answer(position, optimal_cost, algorithm, options);
    }
    SearchOptions pruned = options;
    pruned.heuristic = get_heuristic_names(position.game()).back();
    check_answer(position, optimal_cost, Algorithm::kBfs, pruned);
  }
  CHECK_COVERAGE(solvable_count > kLevelCount / 5);
}

TEST_CASE(
    "on levels too large for the reference BFS, heuristic search agrees with uninformed search") {
  int compared_count = 0;
  for (int seed = 0; seed < scale_sample_count(24); ++seed) {
    const Position level = generate_level(kGames[seed % 4 == 0], seed,
                                          seed % 4 == 0 ? LevelSize::kMedium : LevelSize::kSmall)
                               .with_rules(kRuleSets[seed % 3 == 0]);
    const Solution uninformed = solve(level, {.limits = {.memory = 24 << 20}}, Algorithm::kBfs);
    if (uninformed.stopped_by || uninformed.stats.stored < 20'000) continue;
    ++compared_count;
    const std::optional<int> optimal_cost =
        uninformed.actions.empty() ? std::nullopt : std::optional<int>(uninformed.actions.size());
    check_answer(level, optimal_cost, Algorithm::kAuto);
    check_answer(level, optimal_cost, Algorithm::kAstar);
  }
  CHECK_COVERAGE(compared_count >= 4);
}

TEST_CASE("every conformance puzzle gets its exact answer and a certificate" *
          doctest::skip(kIsSanitized || !has_shared_data())) {
  const auto puzzles = read_json_lines(get_shared_path("conformance/puzzles.jsonl"));
  REQUIRE(puzzles.size() >= 126);
  for (const nlohmann::json& puzzle : puzzles) {
    const std::optional<int> optimal_cost =
        puzzle["shortest"].is_null() ? std::nullopt : std::optional<int>(puzzle["shortest"]);
    for (const Algorithm algorithm : {Algorithm::kAuto, Algorithm::kBfs, Algorithm::kAstar}) {
      check_answer(parse_record_level(puzzle), optimal_cost, algorithm);
    }
  }
}

TEST_CASE("the official levels have their published shortest lengths" *
          doctest::skip(kIsSanitized)) {
  for (const auto& [name, optimal_cost] :
       std::initializer_list<std::pair<const char*, int>>{{"m0r0-1", 15},
                                                          {"m0r0-2", 23},
                                                          {"m0r0-3", 53},
                                                          {"m0r0-4", 11},
                                                          {"m0r0-5", 39},
                                                          {"m0r0-6", 38},
                                                          {"wa30-1", 26},
                                                          {"wa30-2", 46},
                                                          {"wa30-3", 67},
                                                          {"wa30-4", 43},
                                                          {"wa30-6", 46},
                                                          {"wa30-7", 36}}) {
    check_answer(load_level(name), optimal_cost, Algorithm::kAuto, {.limits = {.seconds = 0}});
  }
}

TEST_CASE("solve is deterministic on one thread without a time limit" *
          doctest::skip(kIsSanitized)) {
  const Position level = load_level("wa30-2");
  const SearchOptions options = {.limits = {.threads = 1, .seconds = 0}};
  const Solution first = solve(level, options);
  const Solution second = solve(level, options);
  REQUIRE(first.status == SolveStatus::kOptimal);
  CHECK(second.actions == first.actions);
  CHECK(second.lower_bound == first.lower_bound);
  CHECK(second.layers == first.layers);
  CHECK(second.stats.stored == first.stats.stored);
  CHECK(second.stats.expanded == first.stats.expanded);
}

TEST_CASE("the m0r0 levels have their published numbers of states") {
  struct GameWithoutGoals : m0r0::Game {
    using m0r0::Game::Game;
    void for_each_successor(const State& state,
                            const std::function<void(const State&, bool)>& visit) const {
      m0r0::Game::for_each_successor(state, [&](const State& next, bool won) {
        if (!won) visit(next, false);
      });
    }
  };
  for (const auto& [name, expected_state_count] :
       std::initializer_list<std::pair<const char*, std::uint64_t>>{{"m0r0-1", 2'584},
                                                                    {"m0r0-2", 11'100},
                                                                    {"m0r0-4", 170'280},
                                                                    {"m0r0-5", 6'714},
                                                                    {"m0r0-6", 1'582'220}}) {
    const auto level = load_level(name).get_level_state<m0r0::Level>()->level;
    const GameSpace space(GameWithoutGoals(*level, RuleSet::kOfficial), level->start);
    Effort effort;
    Bfs search(space, kForever, effort);
    search.run();
    CHECK(search.table().size() == expected_state_count);
  }
}

TEST_CASE("the result is sound after a resource limit is reached") {
  const Position level = load_level("wa30-9");
  std::optional<int> length;
  const Solution stopped =
      solve(level, {.limits = {.interrupted = [&] { return length.has_value(); }},
                    .on_progress = [&](const Progress& progress) { length = progress.length; }});
  CHECK(stopped.status == SolveStatus::kBounded);
  CHECK(stopped.stopped_by == Limit::kInterrupt);
  CHECK(stopped.lower_bound <= 57);
  CHECK(level.after(stopped.actions).outcome() == Outcome::kWon);

  for (const Algorithm algorithm : {Algorithm::kBfs, Algorithm::kAstar}) {
    const Solution out_of_memory = solve(level, {.limits = {.memory = 8 << 20}}, algorithm);
    CHECK(out_of_memory.status == SolveStatus::kUnknown);
    CHECK(out_of_memory.stopped_by == Limit::kMemory);
    CHECK(out_of_memory.stats.peak_bytes <= 8 << 20);
  }
}

TEST_CASE("a search that reaches the memory limit falls back to the heuristic and to witnesses") {
  const SearchOptions options = {.limits = {.threads = 1, .seconds = 0, .memory = 4 << 20}};
  CHECK(solve(load_level("m0r0-3"), options).status == SolveStatus::kOptimal);
  for (const std::string name : {"m0r0-door-order", "wa30-ring-corridor"}) {
    const Position level =
        load_level(ARCSOLVE_SOURCE_DIR "/benchmarks/hard/unwinnable/" + name + ".toml");
    CHECK(prove(level, options).scope == kForever);
  }
}

TEST_CASE("prove distinguishes unsolvable from unsolvable within the budget") {
  const Position level = load_level("m0r0-1");
  const Proof short_budget = prove(level.with_budget(14));
  CHECK(short_budget.status == ProofStatus::kUnwinnable);
  CHECK(short_budget.scope == 14);
  CHECK(contains(short_budget.reason, "a shortest win takes 15"));

  const Proof bounded_proof = prove(level, {}, 3);
  CHECK(bounded_proof.scope == 3);
  std::vector<std::uint64_t> layers(3);
  for (const Position& reached : run_reference_bfs(level).positions) {
    if (reached.used() < 3) ++layers[reached.used()];
  }
  CHECK(bounded_proof.layers == layers);
  CHECK(prove(level, {}, 15).status == ProofStatus::kWinnable);
  CHECK(prove(make_level_from_map("wa30", "PD+.H", "budget = 2")).scope == kForever);
}

TEST_CASE("a win that exceeds the budget is unwinnable within that budget only") {
  const Position start = load_level("m0r0-1");
  const Position won = start.after(solve(start).actions);
  const Proof proof = prove(won.with_budget(won.used() - 1));
  CHECK(proof.status == ProofStatus::kUnwinnable);
  CHECK(proof.scope == 0);
}

TEST_CASE("a lost position is unwinnable, and a won one is rejected") {
  const Position level = make_level_from_map("wa30", "PDH", "budget = 4");
  check_answer(level.after(parse_actions(level, "up up up up")), std::nullopt, Algorithm::kAuto);
  CHECK_THROWS(solve(level.after(parse_actions(level, "right act right act"))));
}

}  // namespace arcsolve::testing
