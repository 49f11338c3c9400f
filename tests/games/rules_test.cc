#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <set>

#include "games/action_list.h"
#include "games/generate.h"
#include "games/m0r0/game.h"
#include "games/wa30/game.h"
#include "solver/core/key.h"
#include "solver/core/random.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {
namespace {

Position apply_action_text(const Position& level, std::string_view action_text) {
  return level.after(parse_actions(level, action_text));
}

std::vector<std::string> make_rows(std::initializer_list<std::string> lines) { return lines; }

template <class Level>
void check_packing(const Level& level, RuleSet rules, const typename Level::State& state) {
  const typename Level::Game game(level, rules);
  AnyKey key;
  key.fill(~Word{0});
  game.pack(state, key.data());
  REQUIRE((key[count_key_words(game.key_bits()) - 1] >> kParentShardShift) == 0);
  key[count_key_words(game.key_bits()) - 1] |= ~kStateMask;
  typename Level::State expected = state;
  if constexpr (std::is_same_v<Level, wa30::Level>) {
    if (state.mole_count == 0) std::ranges::sort(expected.get_doughnuts());
  }
  REQUIRE(game.unpack(key.data()) == expected);
}

}  // namespace

TEST_CASE("m0r0: squares that swap win only in the real game") {
  CHECK(run_reference_bfs(make_level_from_map("m0r0", "A..B")).get_optimal_cost() == 2);
  CHECK(!run_reference_bfs(make_level_from_map("m0r0", "A..B", "", RuleSet::kModel))
             .get_optimal_cost());
}

TEST_CASE("m0r0: a hazard leaves the doors as they were") {
  const Position level = make_level_from_map("m0r0", ".AGBgx");
  CHECK(apply_action_text(level, "left left").to_state_json()["open_doors"] == "G");
  CHECK(apply_action_text(level, "left left right").outcome() == Outcome::kWon);
  CHECK(run_reference_bfs(level).get_optimal_cost() == 3);
  CHECK(apply_action_text(level.with_rules(RuleSet::kModel), "left left")
            .to_state_json()["open_doors"] == "");
}

TEST_CASE("m0r0: only the model lets a mark onto a switch") {
  const Position level = make_level_from_map("m0r0", "AMgB");
  CHECK(apply_action_text(level, "click:0,1 right").rows() == make_rows({"AMgB"}));
  CHECK(apply_action_text(level.with_rules(RuleSet::kModel), "click:0,1 right").rows() ==
        make_rows({"A.MB"}));
}

TEST_CASE("each game has its own rule for an exhausted budget") {
  const Position wa30 = make_level_from_map("wa30", "PDH", "budget = 4");
  CHECK(apply_action_text(wa30, "right act right act").outcome() == Outcome::kWon);
  CHECK(apply_action_text(wa30, "up up up up").outcome() == Outcome::kLost);
  const Position m0r0 = make_level_from_map("m0r0", "A.B", "budget = 1");
  CHECK(apply_action_text(m0r0, "up").outcome() == Outcome::kPlaying);
  CHECK(apply_action_text(m0r0, "up right").outcome() == Outcome::kLost);
  CHECK(apply_action_text(m0r0.with_rules(RuleSet::kModel), "up up right").outcome() ==
        Outcome::kWon);
}

TEST_CASE("wa30: only the model lets the player follow a doughnut onto a fence") {
  CHECK(!run_reference_bfs(make_level_from_map("wa30", "PD+.H")).get_optimal_cost());
  CHECK(run_reference_bfs(make_level_from_map("wa30", "PD+.H", "", RuleSet::kModel))
            .get_optimal_cost() == 6);
}

TEST_CASE("wa30: moles break ties by doughnut ID and by direction") {
  const Position between = make_level_from_map("wa30", "DhD P.H");
  CHECK(apply_action_text(between, "left").to_state_json()["helpers"][0]["holds"] == 0);
  CHECK(apply_action_text(between.with_rules(RuleSet::kModel), "left")
            .to_state_json()["helpers"][0]["holds"] == 1);
  CHECK(apply_action_text(make_level_from_map("wa30", "D..P .... ..hH"), "up").rows() ==
        make_rows({"D..P", "....", ".h.H"}));
  // The first helper's grab costs the second its turn.
  CHECK(apply_action_text(make_level_from_map("wa30", "hD.HH h..DP"), "down").rows() ==
        make_rows({"hD.HH", "h..DP"}));
}

TEST_CASE("wa30: a thief takes the player's doughnut, and can be knocked out") {
  CHECK(apply_action_text(make_level_from_map("wa30", "PDtNH", "facing = 'right'"), "act")
            .to_state_json()["holds"] == nullptr);
  CHECK(apply_action_text(make_level_from_map("wa30", "PtDNH", "facing = 'right'"), "act")
            .to_state_json()["thieves"][0] == nullptr);
}

TEST_CASE("keys hold whole states and leave the parent shard bits free") {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Position position = generate_level(kGames[seed % 2], seed, static_cast<LevelSize>(seed / 2 % 4))
                            .with_rules(kRuleSets[seed / 8 % 2]);
    for (int step = 0; step < 100 && position.outcome() == Outcome::kPlaying; ++step) {
      position.visit([&](const auto& level, const auto& state) {
        check_packing(level, position.rules(), state);
      });
      const std::vector<Action> actions = position.actions();
      position.apply(actions[random.draw_bits() % actions.size()]);
    }
  }
}

TEST_CASE("wa30: with relaxed keys, every concrete successor is still among a state's successors") {
  int tie_count = 0;
  for (int seed = 0; seed < 2000; ++seed) {
    Random random(seed);
    const RuleSet rules = kRuleSets[seed % 2];
    Position position = generate_level("wa30", seed, LevelSize::kTiny).with_rules(rules);
    const wa30::Game game(*position.get_level_state<wa30::Level>()->level, rules, true);
    while (position.outcome() == Outcome::kPlaying) {
      std::multiset<AnyKey> relaxed;
      game.for_each_successor(
          game.unpack(pack_key(game, position.get_level_state<wa30::Level>()->state).data()),
          [&](const wa30::State& next, bool) { relaxed.insert(pack_key(game, next)); });
      tie_count += relaxed.size() > 5;
      for (const Action action : position.actions()) {
        REQUIRE(relaxed.contains(
            pack_key(game, position.after({&action, 1}).get_level_state<wa30::Level>()->state)));
      }
      position.apply(position.actions()[random.draw_int(0, 4)]);
    }
  }
  CHECK(tie_count > 10);
}

}  // namespace arcsolve::testing
