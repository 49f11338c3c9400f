// Compares MultiSourceBfs with the reference BFS on every reachable state.
#include "solver/search/multi_source_bfs.h"

#include <doctest/doctest.h>

#include "games/generate.h"
#include "heuristics/make_domain.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

// Runs iterations with random sources and growing cost bounds. Returns the number of sources whose
// distance is within their cost bound.
int check_multi_source_iterations(const LevelSpace& space, const ReferenceGraph& graph,
                                  bool is_blind, Random& random, Effort& effort) {
  std::vector<AnyKey> keys;
  keys.reserve(graph.positions.size());
  for (const Position& position : graph.positions) keys.push_back(space.pack_key(position));
  MultiSourceBfs search(space.get_layout(), effort);
  int solved_count = 0;
  for (const int max_cost_bound : {3, 8, 5, 16}) {
    CAPTURE(max_cost_bound);
    std::vector<std::size_t> source_ids;
    std::vector<MultiSourceBfs::Source> sources;
    for (int count = random.draw_int(1, 6); count > 0; --count) {
      source_ids.push_back(random.draw_bits() % keys.size());
      sources.push_back({keys[source_ids.back()], random.draw_int(1, max_cost_bound)});
    }
    search.begin_iteration(sources);
    while (search.get_remaining_cost() > 0) search.expand_layer(space);
    while (search.propagate_layer(space)) continue;

    for (std::size_t index = 0; index < sources.size(); ++index) {
      const MultiSourceBfs::Source& source = sources[index];
      const int distance = graph.goal_distances[source_ids[index]];
      if (distance <= source.cost_bound) {
        CHECK(search.find_exact_distance(source.key) == distance);
        ++solved_count;
      } else if (is_blind) {  // a source that the heuristic prunes is not stored
        CHECK(search.find_lower_bound(source.key) > source.cost_bound);
      }
    }
    int wrong_distance_count = 0;
    int unsound_bound_count = 0;
    for (std::size_t state_id = 0; state_id < keys.size(); ++state_id) {
      const int distance = graph.goal_distances[state_id];
      wrong_distance_count +=
          search.find_exact_distance(keys[state_id]).value_or(distance) != distance;
      unsound_bound_count += search.find_lower_bound(keys[state_id]) > distance;
    }
    CHECK(wrong_distance_count == 0);
    CHECK(unsound_bound_count == 0);
  }
  return solved_count;
}

TEST_CASE(
    "a multi-source BFS gives exact distances and sound lower bounds over several iterations") {
  Random random(1);
  int set_key_solved_count = 0;
  int single_state_solved_count = 0;
  for (int seed = 0; seed < scale_sample_count(48); ++seed) {
    const Position level = generate_level(kGames[seed % 2], seed, LevelSize::kTiny)
                               .with_rules(kRuleSets[seed / 2 % 2]);
    const ReferenceGraph graph = run_reference_bfs(level, 3000);
    if (!graph.complete) continue;
    INFO(level.to_level_toml(), to_string(level.rules()));
    Effort effort({.threads = 1 + seed / 4 % 2});
    const auto domain = make_domain(level, get_heuristic_names(level.game()).back(), effort);
    domain->prepare_bound();
    for (const bool bounded : {false, true}) {
      for (const bool sets : {false, true}) {
        CAPTURE(bounded);
        CAPTURE(sets);
        const auto space = domain->create_space(level, {.bounded = bounded, .sets = sets});
        (space->get_layout().has_set ? set_key_solved_count : single_state_solved_count) +=
            check_multi_source_iterations(*space, graph, !bounded, random, effort);
      }
    }
  }
  CHECK_COVERAGE(set_key_solved_count > 5);
  CHECK_COVERAGE(single_state_solved_count > 50);
}

}  // namespace
}  // namespace arcsolve::testing
