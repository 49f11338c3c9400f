// A position's outcome follows from its state, budget and step count, however it was made.
#include <doctest/doctest.h>

#include <map>

#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "games/position_equality.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {
namespace {

Position copy_state(const Position& target, const Position& source, bool last_action_won = false) {
  return source.visit([&]<class Level>(const Level& /*level*/, const auto& state) {
    return target.with_state<Level>(state, source.used(), last_action_won);
  });
}

void require_equal(const Position& actual, const Position& expected) {
  REQUIRE(actual.outcome() == expected.outcome());
  REQUIRE(actual.used() == expected.used());
  REQUIRE(actual.budget() == expected.budget());
  REQUIRE(actual.remaining() == expected.remaining());
  REQUIRE(is_same_state(actual, expected));
  REQUIRE(actual.frame() == expected.frame());
}

}  // namespace

TEST_CASE("with_budget, with_state and with_rules commute with playing") {
  std::map<std::pair<Outcome, Outcome>, int> transition_counts;
  for (std::uint64_t seed = 0; seed < 1200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto draw_budget = [&] {
      return random.draw_bool(20) ? std::nullopt : std::optional(random.draw_int(1, 12));
    };
    const RuleSet rules = kRuleSets[seed / 2 % 2];
    const Position start =
        generate_level(kGames[seed % 2], seed, LevelSize::kTiny).with_rules(rules);
    const Position first_start = start.with_budget(draw_budget());
    const Position second_start = start.with_budget(draw_budget());
    Position first = first_start;
    Position second = second_start;
    while (first.outcome() == Outcome::kPlaying && first.used() < 20) {
      const std::vector<Action> actions = first.actions();
      const Action action = actions[random.draw_int(0, static_cast<int>(actions.size()) - 1)];
      // In m0r0 the action after the budget moves nothing, so the two states may then differ.
      const bool both_move = first.remaining() > 0 && second.remaining() > 0;
      first.apply(action);
      if (second.outcome() == Outcome::kPlaying) second.apply(action);

      const Position rebudgeted = first.with_budget(second.budget());
      ++transition_counts[{first.outcome(), rebudgeted.outcome()}];
      if (both_move) require_equal(rebudgeted, second);
      if (second.outcome() == Outcome::kLost) REQUIRE(rebudgeted.outcome() == Outcome::kLost);
      require_equal(rebudgeted.with_budget(first.budget()), first);

      const auto* const m0r0_state = first.get_level_state<m0r0::Level>();
      const bool won_by_swap = first.outcome() == Outcome::kWon && m0r0_state != nullptr &&
                               m0r0_state->state.direct != m0r0_state->state.mirror;
      require_equal(copy_state(first_start, first, won_by_swap), first);
      require_equal(copy_state(second_start, first, won_by_swap), rebudgeted);
      require_equal(copy_state(first, first), first);
      require_equal(copy_state(first, first_start), first_start);
      require_equal(first.restarted(), first_start);
      require_equal(first.with_rules(rules), start);
    }
  }
  for (const auto& transition :
       {std::pair(Outcome::kPlaying, Outcome::kLost), std::pair(Outcome::kLost, Outcome::kPlaying),
        std::pair(Outcome::kWon, Outcome::kLost), std::pair(Outcome::kWon, Outcome::kWon)}) {
    CHECK(transition_counts[transition] > 10);
  }
}

TEST_CASE("a position that is past its new budget cannot be played") {
  const Position start = load_level("wa30-1");
  Position position = start.after(parse_actions(start, "up up up up")).with_budget(2);
  CHECK(position.outcome() == Outcome::kLost);
  CHECK_THROWS_AS(position.apply(Action::act()), InputError);
}

TEST_CASE("the exact level file loads with the position's budget, or is an error") {
  const Position m0r0 = load_level("m0r0-1");
  for (const Position& position : {m0r0.with_budget(7), m0r0.with_rules(RuleSet::kModel),
                                   load_level("wa30-1").with_budget(std::nullopt)}) {
    CHECK(parse_level(position.to_exact_level_toml()).with_rules(position.rules()).budget() ==
          position.budget());
  }
  CHECK_THROWS_WITH(static_cast<void>(m0r0.with_budget(std::nullopt).to_exact_level_toml()),
                    "m0r0-1 has no budget, but a level file of m0r0 always has a budget");
}

}  // namespace arcsolve::testing
