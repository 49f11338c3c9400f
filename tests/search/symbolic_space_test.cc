// Compares a BFS on m0r0's set keys with one on single-state keys.
#include "heuristics/m0r0/symbolic_space.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "games/generate.h"
#include "solver/search/bfs.h"
#include "tests/support/fixtures.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

struct SymbolicSearchCounts {
  int compared = 0;
  int won = 0;
  int with_hazards = 0;
  int with_doors = 0;
};

// Applies up to `action_count` random actions, and skips those that would win.
Position apply_random_actions(Position position, int action_count, Random& random) {
  for (; action_count > 0; --action_count) {
    const std::vector<Action> actions = position.actions();
    const Position next = position.after({&actions[random.draw_bits() % actions.size()], 1});
    if (next.outcome() == Outcome::kPlaying) position = next;
  }
  return position;
}

void compare_symbolic_search(const Position& from, int cost_bound, Effort& effort,
                             SymbolicSearchCounts& counts) {
  constexpr std::uint64_t kMaxComparedStates = 10'000;
  const m0r0::Level& level = *from.get_level_state<m0r0::Level>()->level;
  const m0r0::Game game(level, from.rules());
  const auto symbolic_space = m0r0::make_symbolic_space(game, from);
  if (!symbolic_space) return;
  const SingleStateSpace<m0r0::Game> single_state_space(game, from);
  Bfs expected(single_state_space, cost_bound, effort);
  Bfs actual(*symbolic_space, cost_bound, effort);
  Search::Status status = Search::Status::kRunning;
  while (status == Search::Status::kRunning &&
         expected.count_stored_states() < kMaxComparedStates) {
    status = expected.advance();
    REQUIRE((actual.advance() == status));
  }
  CHECK(actual.get_layer_sizes() == expected.get_layer_sizes());
  CHECK(actual.lower_bound() == expected.lower_bound());
  if (status == Search::Status::kWon) {
    const auto plan = find_path_actions(*symbolic_space, from, actual.winning_path());
    REQUIRE(plan.has_value());
    CHECK(std::ssize(*plan) == expected.lower_bound());
    CHECK(from.after(*plan).outcome() == Outcome::kWon);
    ++counts.won;
  }
  ++counts.compared;
  counts.with_hazards +=
      std::ranges::contains(level.terrain, m0r0::Terrain::kHazard, &m0r0::Terrain::kind);
  counts.with_doors += level.door_colours != 0;
}

TEST_CASE("m0r0 set keys give the layers and lower bound of single-state keys and a valid plan") {
  Random random(1);
  SymbolicSearchCounts counts;
  for (int seed = 0; seed < scale_sample_count(80); ++seed) {
    Effort effort({.threads = 1 + seed % 2});
    const LevelSize size = seed % 4 == 0 ? LevelSize::kTiny : LevelSize::kSmall;
    for (const RuleSet rules : kRuleSets) {
      const Position start =
          generate_level("m0r0", seed, size).with_rules(rules).with_budget(std::nullopt);
      for (const int action_count : {0, 25}) {
        INFO(start.to_level_toml(), to_string(rules), " after ", action_count, " actions");
        compare_symbolic_search(apply_random_actions(start, action_count, random),
                                seed % 3 == 0 ? 6 : kForever, effort, counts);
      }
    }
  }
  CHECK_COVERAGE(counts.compared > 80);
  CHECK_COVERAGE(counts.won > 20);
  CHECK_COVERAGE(counts.with_hazards > 10);
  CHECK_COVERAGE(counts.with_doors > 10);
}

}  // namespace
}  // namespace arcsolve::testing
