// Compares `analyse` with the reference BFS.
#include "app/api/analyse.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "app/analysis/count_wins.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

// Counts the paths from `state_id` on which every action decreases the goal distance.
std::uint64_t count_optimal_plans(const ReferenceGraph& graph, int state_id,
                                  std::vector<std::uint64_t>& plan_counts) {
  if (plan_counts[state_id] != 0) return plan_counts[state_id];
  const Position& position = graph.positions[state_id];
  for (const Action action : position.actions()) {
    plan_counts[state_id] += position.after({&action, 1}).outcome() == Outcome::kWon;
  }
  for (const int next : graph.successors[state_id]) {
    if (graph.goal_distances[next] == graph.goal_distances[state_id] - 1)
      plan_counts[state_id] += count_optimal_plans(graph, next, plan_counts);
  }
  return plan_counts[state_id];
}

TEST_CASE("all four results agree with the reference BFS") {
  int later_dead_end_count = 0;
  for_each_generated_level(scale_sample_count(150), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level, 3000);
    if (!graph.complete) return;
    INFO(level.to_level_toml(), to_string(level.rules()));
    const Analysis analysis = analyse(level, {.limits = {.threads = 1}});
    REQUIRE(analysis.unanswered.empty());
    REQUIRE(std::ssize(analysis.shortest.actions) == graph.get_optimal_cost().value_or(0));
    std::vector<std::uint64_t> plan_counts(graph.positions.size());
    REQUIRE(
        analysis.shortest_wins ==
        std::to_string(graph.get_optimal_cost() ? count_optimal_plans(graph, 0, plan_counts) : 0));

    const auto first_dead_end = std::ranges::find(graph.goal_distances, kForever);
    const DeadEnds& dead_ends = analysis.dead_ends;
    REQUIRE(dead_ends.can_get_stuck == (first_dead_end != graph.goal_distances.end()));
    if (first_dead_end == graph.goal_distances.end()) return;
    REQUIRE(std::ssize(dead_ends.actions) ==
            graph.positions[first_dead_end - graph.goal_distances.begin()].used());
    REQUIRE(!run_reference_bfs(level.after(dead_ends.actions)).get_optimal_cost());
    later_dead_end_count += !dead_ends.actions.empty();
  });
  CHECK_COVERAGE(later_dead_end_count > 5);
}

TEST_CASE("the heuristic does not change the number of optimal plans") {
  for (const std::string_view game : kGames) {
    for (int seed = 0; seed < scale_sample_count(30); ++seed) {
      const Position level = generate_level(game, seed, LevelSize::kSmall);
      const ReferenceGraph graph = run_reference_bfs(level, 5000);
      if (!graph.complete || !graph.get_optimal_cost()) continue;
      Effort effort({.threads = 1});
      CHECK(count_shortest_wins(level, *graph.get_optimal_cost(), "auto", effort) ==
            count_shortest_wins(level, *graph.get_optimal_cost(), "none", effort));
    }
  }
  Effort effort({.threads = 1});
  CHECK(count_shortest_wins(load_level("wa30-1"), 26, "auto", effort) == "141");
}

TEST_CASE("the number of optimal plans can exceed 64 bits") {
  // While the helper carries the doughnut, each of the five actions is optimal.
  std::string rows = "P#Dh............ ";
  for (int bend = 0; bend < 2; ++bend)
    rows += "##############.. ##.............. ##..############ ##.............. ";
  rows += "##############H.";
  const Analysis analysis = analyse(make_level_from_map("wa30", rows), {.limits = {.threads = 1}});
  REQUIRE(analysis.shortest.actions.size() > 40);
  CHECK(analysis.shortest_wins.size() > 25);
  CHECK(analysis.shortest_wins.ends_with("25"));
}

TEST_CASE("a shallow dead end is found on a level that is too large to enumerate" *
          doctest::skip(kIsSanitized)) {
  // If the player wastes actions, the thief reaches the doughnut on the fence first.
  const Position level =
      make_level_from_map("wa30",
                          "......+...N ....P.+.... ......+...t ......+++++ ........... "
                          ".HHH....... ........... ...........",
                          "doughnuts = [[1, 6], [4, 1], [4, 3]]");
  const Analysis analysis = analyse(level, {.limits = {.threads = 1, .seconds = 0}});
  REQUIRE(analysis.shortest.status == SolveStatus::kOptimal);
  REQUIRE(analysis.dead_ends.can_get_stuck == true);
  CHECK(analysis.dead_ends.is_shortest);
  CHECK(contains(analysis.dead_ends.reason, "thief"));
}

TEST_CASE("the command reports which analysis reached a limit") {
  const TemporaryDirectory directory;
  const CommandResult small_result =
      run_arcsolve({"analyse", "m0r0-1", "--html", directory / "a.html"});
  CHECK(small_result.status == 0);
  CHECK(contains(small_result.out, "Number of shortest wins: 87\nCan get stuck for good: no"));
  const CommandResult large_result = run_arcsolve({"analyse", "wa30-8", "--time-limit", "0.1"});
  CHECK(large_result.status == 3);
  CHECK(contains(large_result.out, "to tell how many shortest wins there are"));
}

}  // namespace
}  // namespace arcsolve::testing
