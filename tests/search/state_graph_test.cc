// StateGraph and GoalDistances against the reference breadth-first search.
#include <doctest/doctest.h>

#include <algorithm>
#include <vector>

#include "heuristics/core/level_graph.h"
#include "solver/search/goal_distances.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {
namespace {

using Edges = StateGraph::Edges;

std::vector<StateId> list_edges(const StateGraph& graph) {
  std::vector<StateId> edges;
  for (StateId id = 0; id < graph.size(); ++id) edges.append_range(graph.get_successors(id));
  return edges;
}

TEST_CASE("a state graph has the depths, edges and distances of the reference search") {
  int compared_count = 0;
  for_each_generated_level(60, [&](const Position& level) {
    const ReferenceGraph reference = run_reference_bfs(level, 3000);
    if (!reference.complete) return;
    INFO(level.to_level_toml(), to_string(level.rules()));
    Effort effort({.threads = 2});
    LevelGraph graph(level, Edges::kStore, effort);
    REQUIRE(graph.expand_to_depth(kForever, 3000));
    const GoalDistances distances(graph, effort);
    std::vector<bool> is_matched(graph.size());
    for (std::size_t index = 0; index < reference.positions.size(); ++index) {
      const Position& position = reference.positions[index];
      const StateId id = graph.find_position(position).value();
      REQUIRE(distances.get_distance(id) == reference.goal_distances[index]);
      std::vector<StateId> expected_successors;
      for (const Action action : position.actions()) {
        const Position next = position.after({&action, 1});
        expected_successors.push_back(
            next.outcome() == Outcome::kWon ? kGoalId : graph.find_position(next).value());
      }
      REQUIRE(std::ranges::equal(graph.get_successors(id), expected_successors));
      // States that differ only in their doughnut IDs may have the same state ID.
      if (is_matched[id]) continue;
      is_matched[id] = true;
      REQUIRE(graph.get_depth(id) == position.used());
      const std::vector<Action> actions = graph.extract_actions(id);
      REQUIRE(std::ssize(actions) == position.used());
      REQUIRE(graph.find_position(level.after(actions)) == id);
    }
    REQUIRE(std::ranges::count(is_matched, false) == 0);
    ++compared_count;
  });
  CHECK(compared_count > 50);
}

TEST_CASE("a state graph depends neither on the threads nor on the batch size") {
  for (const char* name : {"m0r0-4", "wa30-7"}) {
    const Position level = load_level(name);
    Effort one_thread({.threads = 1});
    LevelGraph expected(level, Edges::kStore, one_thread);
    while (expected.get_complete_depth() < 17) expected.expand_batch(37);
    Effort four_threads({.threads = 4});
    LevelGraph graph(level, Edges::kStore, four_threads);
    REQUIRE(graph.expand_to_depth(17, 10'000'000));
    CHECK(graph.size() > 20'000);
    CHECK(graph.copy_keys(0, graph.size()) == expected.copy_keys(0, expected.size()));
    CHECK(list_edges(graph) == list_edges(expected));
  }
}

TEST_CASE("a skipped state has no edges, and a recorded path reaches its predecessors") {
  const Position level = make_level_from_map("m0r0", "A......#B");
  Effort effort({.threads = 1});
  LevelGraph graph(level, Edges::kStore, effort);
  while (!graph.is_complete()) graph.expand_batch(8, [](StateId id) { return id == 3; });
  REQUIRE(graph.size() == 4);
  CHECK(graph.get_successors(3).empty());
  GoalDistances distances(graph, effort);
  CHECK(distances.get_distance(0) == kForever);
  distances.add_path(3, 10);
  CHECK(distances.get_distance(0) == 13);
  distances.add_path(1, 1);  // it has a path already
  CHECK(distances.get_distance(0) == 13);
}

TEST_CASE("a state graph keeps its finished batches at the memory limit") {
  const Position level = load_level("wa30-1");
  Effort effort({.threads = 2, .memory = std::size_t{12} << 20});
  LevelGraph graph(level, Edges::kStore, effort);
  CHECK_THROWS_AS(graph.expand_to_depth(kForever, 100'000'000), LimitReached);
  const StateId last_id = graph.size() - 1;
  const std::vector<Action> actions = graph.extract_actions(last_id);
  CHECK(std::ssize(actions) == graph.get_depth(last_id));
  CHECK(std::ranges::equal(graph.get_state_space().to_node(level.after(actions)),
                           graph.get_key(last_id)));
}

}  // namespace
}  // namespace arcsolve::testing
