// Compares the expansion and pruning of symbolic states with that of each single state.
#include <doctest/doctest.h>

#include <algorithm>
#include <memory>
#include <set>

#include "checker/wa30/spaces.h"
#include "games/generate.h"
#include "games/levels.h"
#include "games/wa30/route_cache.h"
#include "heuristics/wa30/price_optimizer.h"
#include "solver/search/bfs.h"
#include "tests/invariants/random_expressions.h"
#include "tests/support/fixtures.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

using StateKeySet = std::set<AnyKey>;

// Returns each state in `keys`, packed by `single_state_space`.
StateKeySet unpack_state_set(std::span<const Word> keys, const LevelSpace& space,
                             const LevelSpace& single_state_space) {
  StateKeySet states;
  for (std::size_t offset = 0; offset < keys.size(); offset += space.get_key_word_count()) {
    const std::uint64_t state_count =
        count_states(keys.subspan(offset, space.get_key_word_count()), space.get_layout());
    for (std::uint64_t state_index = 0; state_index < state_count; ++state_index) {
      states.insert(single_state_space.pack_key(
          space.to_position(select_state(&keys[offset], space.get_layout(), state_index))));
    }
  }
  return states;
}

// Returns keys for the environment state of `position`, with a random subset of the valid player
// poses.
std::vector<Word> make_random_pose_set(const Position& position, const LevelSpace& symbolic_space,
                                       Random& random) {
  const int percent = random.draw_int(10, 100);
  AnyKey key = symbolic_space.pack_key(position);
  std::vector<Word> keys(key.begin(), key.begin() + symbolic_space.get_key_word_count());
  for (int row = 0; row < position.level().rows; ++row) {
    key[1] = (key[1] & ~kTileMask) | row;
    for (int bit = 0; bit < kWordBits; ++bit) {
      key[0] = Word{1} << bit;
      const std::span<const Word> single_key =
          std::span(key).first(symbolic_space.get_key_word_count());
      if (bit % wa30::kSide < position.level().cols && random.draw_bool(percent) &&
          !symbolic_space.find_flaw(single_key)) {
        keys.insert(keys.end(), single_key.begin(), single_key.end());
      }
    }
  }
  keys.resize(merge_sets(keys, symbolic_space.get_key_word_count()).size());
  return keys;
}

struct ComparisonTotals {
  std::uint64_t state_count = 0;
  int win_count = 0;
};

// Compares along a random walk that picks up doughnuts whenever it can and rarely drops them.
void compare_steps(const Position& level, bool relaxed, int turn_count, Random& random,
                   ComparisonTotals& totals) {
  INFO(level.to_level_toml(), format_rules_and_constraints(level), relaxed ? " relaxed" : "");
  const wa30::Game game(*level.get_level_state<wa30::Level>()->level, level.rules(), relaxed);
  const auto symbolic_space = make_space(game, level, nullptr, true);
  const auto single_state_space = make_space(game, level, nullptr, false);
  REQUIRE(symbolic_space->get_layout().has_set);
  Position position = level.with_budget(std::nullopt);
  Successors successors;
  for (int turn = 0; turn < turn_count && position.outcome() == Outcome::kPlaying; ++turn) {
    const std::vector<Word> keys = make_random_pose_set(position, *symbolic_space, random);
    const StateKeySet parents = unpack_state_set(keys, *symbolic_space, *single_state_space);
    StateKeySet expected = parents;  // the scalar expansion omits self-loops
    bool wins = false;
    for (const AnyKey& parent : parents) {
      game.for_each_successor(game.unpack(parent.data()), [&](const wa30::State& next, bool won) {
        wins |= won;
        if (!won) expected.insert(pack_key(game, next));
      });
    }
    symbolic_space->expand(keys, {}, successors);
    StateKeySet found = unpack_state_set(successors.get_keys(symbolic_space->get_key_word_count()),
                                         *symbolic_space, *single_state_space);
    for (int trial = 0; trial < 2 && successors.count > 0 && !wins; ++trial) {
      const int word_count = symbolic_space->get_key_word_count();
      const Word* const child =
          successors.get_keys(word_count)[random.draw_bits() % successors.count];
      REQUIRE(find_parent(*symbolic_space, {keys, word_count},
                          select_state(child, symbolic_space->get_layout(), random.draw_bits())));
    }
    found.insert(parents.begin(), parents.end());
    REQUIRE(successors.goal_parent.has_value() == wins);
    REQUIRE((found == expected));
    totals.state_count += parents.size();
    totals.win_count += wins;

    position = single_state_space->to_position(
        *std::next(expected.begin(), random.draw_bits() % expected.size()));
    const wa30::State& state = position.get_level_state<wa30::Level>()->state;
    if (!state.holding && state.doughnut_board.contains(state.get_front_cell()) &&
        std::ranges::contains(position.actions(), Action::act()))
      position.apply(Action::act());
  }
}

}  // namespace

TEST_CASE("under constraints, a symbolic step equals the single-state steps") {
  Random random(5);
  ComparisonTotals totals;
  for (int seed = 0; seed < scale_sample_count(600); ++seed) {
    const Position level =
        generate_level("wa30", seed, seed % 3 == 0 ? LevelSize::kSmall : LevelSize::kTiny)
            .with_rules(kRuleSets[seed % 2]);
    compare_steps(constrain(level, draw_constraints(level, random)), seed % 4 < 2, 20, random,
                  totals);
  }
  CHECK_COVERAGE(totals.win_count > 100);
}

TEST_CASE("a cached route equals the one that the rules compute") {
  Random random(3);
  wa30::RouteCache cache;
  const auto draw_cell = [&] {
    return wa30::Board::from_cell(random.draw_int(0, wa30::kCellCount - 1));
  };
  int route_count = 0;
  for (int map = 0; map < 300; ++map) {
    wa30::Board open;
    wa30::Board goals;
    for (int cell = random.draw_int(150, 600); cell > 0; --cell) open |= draw_cell();
    for (int goal = random.draw_int(0, 6); goal > 0; --goal) goals |= draw_cell();
    const wa30::Mole mole = {static_cast<std::uint8_t>(random.draw_int(0, wa30::kCellCount - 1))};
    for (int change = 0; change < 100; ++change) {
      (random.draw_bool(95) ? open : goals) ^= draw_cell();
      goals = goals - wa30::Board::from_cell(mole.cell_index);
      const auto expected = wa30::rules_detail::find_first_step(mole.cell_index, open, goals);
      REQUIRE((cache(mole, wa30::kHelpers, open, goals) == expected));
      const wa30::RouteCache::Route& route = cache.get_route(mole.cell_index, open, goals);
      REQUIRE((route.direction == expected));
      for (const wa30::Board& cells : route.cells) {
        REQUIRE((cells - open).empty());
        REQUIRE((wa30::rules_detail::find_first_step(mole.cell_index, cells, goals) == expected));
      }
      route_count += expected.has_value();
    }
  }
  CHECK(route_count > 10'000);
}

TEST_CASE("expanding a symbolic state gives exactly the successors of its states") {
  Random random(1);
  ComparisonTotals totals;
  for (const RuleSet rules : kRuleSets) {
    for (const bool relaxed : {false, true}) {
      for (int seed = 0; seed < scale_sample_count(40); ++seed) {
        const LevelSize size = seed % 8 == 0 ? LevelSize::kMedium : LevelSize::kSmall;
        compare_steps(generate_level("wa30", seed, size).with_rules(rules), relaxed, 20, random,
                      totals);
      }
      for (const char* rows : {"P.D+.H. .t.+h.H N.D.D.H Nt.#.h. .D...tH", "tDt.N DPH.. NtH.D h.H+.",
                               "h..D..t .#+#.#. D.HH.ND .#HH#N. P.t.Dh.", "PD+hH .D+.H ..t.N"}) {
        for (int play = 0; play < 8; ++play) {
          compare_steps(make_level_from_map("wa30", rows, "", rules), relaxed, 40, random, totals);
        }
      }
      for (const char* name : {"wa30-8", "wa30-9"}) {
        compare_steps(load_level(name).with_rules(rules), relaxed, 30, random, totals);
      }
    }
  }
  CHECK_COVERAGE(totals.state_count > 300'000);
  CHECK_COVERAGE(totals.win_count > 10);
}

TEST_CASE("symbolic and single-state keys give the same layers for any number of tables") {
  Random random(2);
  std::uint64_t state_count = 0;
  for (int seed = 0; seed < 12; ++seed) {
    const Position start =
        generate_level("wa30", seed, LevelSize::kSmall).with_rules(kRuleSets[seed % 2]);
    const wa30::Level& level = *start.get_level_state<wa30::Level>()->level;
    Effort effort({.threads = 2});
    const auto tables = std::make_shared<wa30::PriceTables>(effort);
    // Tables after the first group prune only after duplicate detection.
    for (int count = seed * 12; count >= 0; --count) {
      tables->add(wa30::make_distance_prices(level, start.rules(),
                                             static_cast<float>(random.draw_int(0, 30)) / 10,
                                             static_cast<float>(random.draw_int(0, 60)) / 10));
    }
    const auto run_search = [&](bool symbolic) {
      const auto space = make_space(
          wa30::Game(level, start.rules(), seed % 3 == 0), start,
          std::make_shared<wa30::PriceBound>(level, start.rules(), tables, effort), symbolic);
      Bfs search(*space, std::min(space->compute_start_bound(30), 30) + 9, effort);
      const Search::Status status = search.run();
      return std::pair(status, search.get_layer_sizes());
    };
    const auto expected = run_search(false);
    CHECK(run_search(true) == expected);
    state_count += std::reduce(expected.second.begin(), expected.second.end());
  }
  CHECK(state_count > 10'000);
}

}  // namespace arcsolve::testing
