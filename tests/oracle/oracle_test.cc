#include "app/oracle/oracle.h"

#include <doctest/doctest.h>

#include "app/api/solve.h"
#include "app/grade/game_oracle.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "tests/oracle/search_limits.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

void check_answer(const Position& position, const Answer& answer) {
  const int distance = compute_reference_distance(position);
  REQUIRE(answer.distance == Bounds{distance, distance});
  REQUIRE(answer.all_best);
  const std::vector<Action> best = decode_action_mask(position, answer.best);
  for (const Action action : position.actions()) {
    const bool is_best = distance < kForever &&
                         compute_reference_distance(position.after({&action, 1})) == distance - 1;
    CHECK(std::ranges::count(best, action) == is_best);
  }
}

// Calls `test(start, graph)` for small random levels of both games and rule sets.
template <class Test>
void for_each_level(std::uint64_t seed_count, std::size_t max_states, const Test& test) {
  int solvable_count = 0;
  for (std::uint64_t seed = 0; seed < seed_count; ++seed) {
    const Position start = generate_level(kGames[seed % 2], seed, LevelSize::kTiny)
                               .with_rules(kRuleSets[seed / 2 % 2]);
    const ReferenceGraph graph = run_reference_bfs(start, max_states);
    if (!graph.complete) continue;
    CAPTURE(seed);
    test(start, graph);
    solvable_count += graph.get_optimal_cost().has_value();
  }
  CHECK(solvable_count > seed_count / 6);
}

}  // namespace

TEST_CASE("the table has the reference BFS's distance for every state") {
  for_each_level(120, 5000, [](const Position& start, const ReferenceGraph& graph) {
    Oracle oracle(start);
    const std::vector<Answer> answers =
        oracle.query_positions(graph.positions, make_limited_options(2));
    CHECK(oracle.get_table_size() > 0);
    for (std::size_t index = 0; index < answers.size(); ++index) {
      REQUIRE(answers[index].distance ==
              Bounds{graph.goal_distances[index], graph.goal_distances[index]});
    }
  });
}

TEST_CASE("table and searches both give all best actions within the budget" *
          doctest::skip(kIsSanitized)) {
  for_each_level(48, 600, [](const Position& start, const ReferenceGraph& graph) {
    std::vector<Position> positions;
    for (std::size_t index = 0; index < graph.positions.size();
         index += graph.positions.size() / 4 + 1) {
      positions.push_back(graph.positions[index]);
      positions.push_back(graph.positions[index].with_budget(graph.positions[index].used() + 4));
    }
    for (const bool tabulate : {true, false}) {
      Oracle oracle(start, tabulate);
      const std::vector<Answer> answers =
          oracle.query_positions(positions, make_limited_options(2));
      for (std::size_t index = 0; index < positions.size(); ++index) {
        check_answer(positions[index], answers[index]);
        CHECK(oracle.look_up_bounds(positions[index]).all_best);
      }
    }
  });
}

TEST_CASE(
    "multi-source searches give the reference BFS's distances and best actions, in successive "
    "batches") {
  Random random(2);
  int query_count = 0;
  for (std::uint64_t seed = 0; seed < scale_sample_count(60U); ++seed) {
    const Position start = generate_level(kGames[seed % 4 / 3], seed,
                                          seed % 3 == 0 ? LevelSize::kSmall : LevelSize::kTiny)
                               .with_rules(kRuleSets[seed / 4 % 2])
                               .with_budget(std::nullopt);
    const ReferenceGraph graph = run_reference_bfs(start, 30'000);
    if (!graph.complete || !graph.get_optimal_cost()) continue;
    CAPTURE(seed);
    Oracle table_oracle(start);
    Oracle search_oracle(start, false);
    for (int batch = 0; batch < 3; ++batch) {
      std::vector<Position> positions;
      std::vector<int> distances;
      while (positions.size() < 40) {
        const int index = random.draw_int(0, std::ssize(graph.positions) - 1);
        const int remaining_actions = random.draw_int(1, 30);
        positions.push_back(
            graph.positions[index].with_budget(graph.positions[index].used() + remaining_actions));
        distances.push_back(graph.goal_distances[index] <= remaining_actions
                                ? graph.goal_distances[index]
                                : kForever);
      }
      search_oracle.query_positions(positions, make_early_stop_options(random));
      const std::vector<Answer> answers =
          search_oracle.query_positions(positions, make_limited_options(1 + batch % 2));
      const std::vector<Answer> expected =
          table_oracle.query_positions(positions, make_limited_options());
      for (std::size_t index = 0; index < positions.size(); ++index, ++query_count) {
        REQUIRE(answers[index].distance == Bounds{distances[index], distances[index]});
        REQUIRE(answers[index].best == expected[index].best);
      }
    }
  }
  CHECK_COVERAGE(query_count > 2000);
}

TEST_CASE("multi-source searches with optimized tables agree with searches of single positions" *
          doctest::skip(kIsSanitized)) {
  const Position start = load_level("wa30-2");
  const std::vector<Action> plan =
      solve(start.with_budget(std::nullopt), make_limited_options()).actions;
  Random random(3);
  std::vector<Position> positions;
  for (std::size_t used = 8; used + 1 < plan.size(); ++used) {
    const Action random_action = start.actions()[random.draw_int(0, 4)];
    positions.push_back(start.after(std::span(plan).first(used)).after({&random_action, 1}));
  }
  const std::vector<Answer> answers =
      Oracle(start, false).query_positions(positions, make_limited_options(2));
  for (std::size_t index = 0; index < positions.size(); index += 4) {
    const Solution single_solution =
        solve(positions[index].with_budget(std::nullopt), make_limited_options());
    CHECK(answers[index].distance ==
          Bounds{single_solution.lower_bound, single_solution.lower_bound});
  }
}

TEST_CASE("wherever the searches are interrupted, bounds and best actions are correct") {
  Random random(1);
  int unresolved_count = 0;
  for_each_level(40, 300, [&](const Position& start, const ReferenceGraph& graph) {
    Oracle oracle(start, random.draw_bool(25));
    for (int query = 0; query < 8; ++query) {
      const Position& sampled =
          graph.positions[random.draw_int(0, std::ssize(graph.positions) - 1)];
      const Position position = sampled.with_budget(sampled.used() + random.draw_int(1, 12));
      const Answer answer =
          oracle.query_positions({&position, 1}, make_early_stop_options(random))[0];
      const int distance = compute_reference_distance(position);
      CHECK(answer.distance.lower <= distance);
      CHECK(distance <= answer.distance.upper);
      for (const Action action : decode_action_mask(position, answer.best)) {
        CHECK(compute_reference_distance(position.after({&action, 1})) < answer.distance.upper);
      }
      if (answer.all_best) check_answer(position, answer);
      unresolved_count += !answer.all_best;
    }
  });
  CHECK(unresolved_count > 0);
}

TEST_CASE("the table of an official level has its known number of states") {
  Oracle oracle(load_level("m0r0-4"));
  CHECK(oracle.query_positions(std::array{load_level("m0r0-4")}, make_limited_options())[0]
            .distance == Bounds{11, 11});
  CHECK(oracle.get_table_size() == 170'280);
  CHECK_THROWS_AS(oracle.look_up_bounds(load_level("m0r0-5")), InputError);
  CHECK_THROWS_AS(oracle.look_up_bounds(load_level("m0r0-4").with_rules(RuleSet::kModel)),
                  InputError);
}

TEST_CASE("an attached table counts against one memory limit, once") {
  const Position level = make_level_from_map("m0r0", "A......#B");
  Oracle oracle(level);
  Effort effort({.threads = 1});
  CHECK_FALSE(oracle.attach_table(effort));
  oracle.query_positions({&level, 1}, make_limited_options());
  Effort small_effort({.threads = 1, .memory = 1});
  CHECK_FALSE(oracle.attach_table(small_effort));
  {
    const TableAttachment attachment = oracle.attach_table(effort);
    const std::size_t table_bytes = effort.memory();
    CHECK(table_bytes > 0);
    Effort child_effort(effort, {});
    CHECK_FALSE(oracle.attach_table(child_effort));
    CHECK(effort.memory() == table_bytes);
  }
  CHECK(effort.memory() == 0);
  CHECK(oracle.attach_table(effort));
}

TEST_CASE("bounds are sound after a resource limit is reached") {
  const Position start = load_level("wa30-5");
  SearchOptions interrupted = make_limited_options();
  interrupted.limits.interrupted = [] { return true; };
  for (const SearchOptions& options : {make_limited_options(1, 0.05), interrupted}) {
    const Answer answer = Oracle(start).query_positions({&start, 1}, options)[0];
    CHECK(answer.distance.lower <= 91);
    CHECK(answer.distance.upper >= 91);
    CHECK_FALSE(answer.all_best);
  }
}

TEST_CASE("advice holds for every candidate position") {
  const Position level = make_level_from_map("m0r0", "A...B");
  const Position after_right = level.after(parse_actions(level, "right"));
  GameOracle oracle;
  const Answer both = oracle.advise({level, after_right}, true, make_limited_options());
  CHECK(both.distance == Bounds{1, 2});
  CHECK(to_words(decode_action_mask(level, both.best)) == "right");
  CHECK(oracle.advise({level}, true, make_limited_options()).distance == Bounds{2, 2});
  CHECK(oracle.advise({level}, false, make_limited_options()).distance == Bounds{1, kForever});
}

}  // namespace arcsolve::testing
