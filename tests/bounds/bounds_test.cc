// Compares every heuristic with the reference BFS's goal distances, on every reachable state and
// transition.
#include <doctest/doctest.h>

#include "checker/constraints.h"
#include "checker/wa30/price_bound.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/wa30/rules.h"
#include "heuristics/m0r0/meeting_tables.h"
#include "heuristics/wa30/price_optimizer.h"
#include "solver/core/random.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

#include <deque>
#include <functional>
#include <memory>

namespace arcsolve::testing {
namespace {

constexpr int kHorizon = 24;

// Returns the number of states for which `bound` is exact. Calls `set_remaining_cost(actions)`
// before the queries for each value of `actions`.
template <class Level, class Bound>
int check_bound(
    const ReferenceGraph& graph, const Bound& bound,
    const std::function<void(int)>& set_remaining_cost = [](int) {}) {
  const auto get_state = [&](std::size_t state_id) {
    return graph.positions[state_id].get_level_state<Level>()->state;
  };
  int exact_count = 0;
  bool admissible = true;
  bool monotone = true;
  bool consistent = true;
  std::vector<bool> was_pruned(graph.positions.size(), true);
  for (int actions = 1; actions <= kHorizon; ++actions) {
    set_remaining_cost(actions);
    for (std::size_t state_id = 0; state_id < graph.positions.size(); ++state_id) {
      const int distance = graph.goal_distances[state_id];
      const bool is_pruned = bound.rules_out(get_state(state_id), actions);
      admissible &= !is_pruned || actions < distance;
      monotone &= !is_pruned || was_pruned[state_id];
      exact_count += is_pruned && actions > 2 && actions + 1 == distance;
      was_pruned[state_id] = is_pruned;
    }
  }
  for (std::size_t state_id = 0; state_id < graph.positions.size(); ++state_id) {
    admissible &= graph.goal_distances[state_id] == kForever ||
                  !bound.rules_out(get_state(state_id), kForever);
    const int actions = 1 + static_cast<int>(state_id % (kHorizon - 1));
    for (const int next : graph.successors[state_id])
      consistent &=
          bound.is_consistent_on_transition(get_state(state_id), get_state(next), actions);
  }
  CHECK(admissible);
  CHECK(monotone);
  CHECK(consistent);
  return exact_count;
}

// Random prices make nearly every move type optimal in some state, which exposes a missing type.
wa30::PriceTable make_random_prices(Random& random, int max_price, int horizon = kHorizon) {
  wa30::PriceTable table(wa30::kPriceSlice * random.draw_int(1, horizon) + horizon);
  for (std::int16_t& price : table)
    price = static_cast<std::int16_t>(random.draw_int(-max_price, max_price));
  return table;
}

// Returns a state with the level's entities on random cells.
wa30::State make_random_state(const wa30::Level& level, Random& random) {
  wa30::State state = level.start;
  wa30::Board free_cells = level.walkable;
  const auto assign_free_cell = [&](std::uint8_t& cell_index) {
    do {
      cell_index = wa30::to_cell_index(
          {random.draw_int(0, level.rows - 1), random.draw_int(0, level.cols - 1)});
    } while (!free_cells.contains(cell_index));
    free_cells ^= wa30::Board::from_cell(cell_index);
  };
  assign_free_cell(state.player);
  for (std::uint8_t& cell_index : state.get_doughnuts()) assign_free_cell(cell_index);
  for (wa30::Mole& mole : state.get_moles()) assign_free_cell(mole.cell_index);
  state.update_boards();
  return state;
}

int check_prices(const Position& position, Random& random) {
  const ReferenceGraph graph = run_reference_bfs(position, 12'000);
  if (!graph.complete) return 0;
  INFO(position.to_level_toml(), format_rules_and_constraints(position));
  const wa30::Level& level = *position.get_level_state<wa30::Level>()->level;
  Effort effort({.threads = 1});
  const auto tables = std::make_shared<wa30::PriceTables>(effort);
  tables->add(wa30::make_distance_prices(level, position.rules(), 2, 2));
  for (const int max_price : {1, 5, 100, 1000, 32767, 32767})
    tables->add(make_random_prices(random, max_price));
  wa30::Samples samples(level);
  while (samples.size() < 64) {
    samples.add(graph.positions[random.draw_bits() % graph.positions.size()]
                    .get_level_state<wa30::Level>()
                    ->state);
  }
  for (const int actions : {5, 9}) {
    wa30::PriceOptimizer optimizer(level, position.rules(), actions, effort);
    optimizer.load((*tables)[0]);
    optimizer.optimize(samples, {.iteration_count = 40});
    tables->add(optimizer.make_table());
  }
  wa30::PriceBound bound(level, position.rules(), tables, effort);
  bound.prepare_consistency_check(kHorizon);
  return check_bound<wa30::Level>(graph, bound,
                                  [&](int actions) { bound.set_remaining_cost(actions); });
}

m0r0::MeetingBound make_meeting_bound(const Position& position) {
  Effort effort({.threads = 1});
  m0r0::MeetingBound bound(*position.get_level_state<m0r0::Level>()->level, position.rules());
  REQUIRE(bound.set_tables(compute_square_pdb(bound.get_relaxed(), effort),
                           compute_push_pdb(bound.get_relaxed(), effort)));
  REQUIRE(bound.is_sound(effort));
  return bound;
}

int check_meeting_bound(const Position& position) {
  const ReferenceGraph graph = run_reference_bfs(position, 12'000);
  if (!graph.complete) return 0;
  INFO(position.to_level_toml(), to_string(position.rules()),
       " forbidden_events: ", position.get_constraints().forbidden_events);
  return check_bound<m0r0::Level>(graph, make_meeting_bound(position));
}

int compute_start_value(const Position& position) {
  return make_meeting_bound(position).compute_value(position.get_level_state<m0r0::Level>()->state);
}

// Ignores the bits of `events` that are not events of the game.
Position forbid_events(const Position& position, EventMask events) {
  return position.with_constraints(
      {.forbidden_events = events % (1U << position.traits().events.size())});
}

}  // namespace

TEST_CASE("wa30: any prices give a sound bound") {
  Random random(1);
  int exact_count = 0;
  for (int seed = 0; seed < scale_sample_count(160); ++seed) {
    exact_count += check_prices(
        generate_level("wa30", seed, LevelSize::kTiny).with_rules(kRuleSets[seed % 2]), random);
  }
  // Dense boards, on which doughnuts often change holder.
  for (const char* rows : {"PD+hH .D+.H", "P+h. D+HH D+h.", "PDt h.N HH.", "PDDN tHHt",
                           "P.D+H ..++h t.N+.", "PD+.H .D+tH N.+h.", "hDh tPt NH.",
                           // Thieves that lose their doughnut, and then skip a turn or take another
                           // one.
                           "tDP tDH .NH", "tDt DPH NtH", "PDt HD. HNt", "t.Dt NDPH +..H"}) {
    for (const RuleSet rules : kRuleSets)
      exact_count += check_prices(make_level_from_map("wa30", rows, "", rules), random);
  }
  CHECK_COVERAGE(exact_count > 10'000);
}

TEST_CASE("wa30: any prices give a sound bound under each forbidden event") {
  Random random(4);
  for (const std::string_view event : wa30::kEventNames) {
    int exact_count = 0;
    for (int index = 0; const char* rows :
                        {"PD+hH .D+.H", "PDt h.N HH.", "hDh tPt NH.", "tDP tDH .NH", "PDt HD. HNt",
                         "P..t H#D. .N#. ...h", "P.D.H ..... N...t", "P.D.H ###.. t.N+h"}) {
      const Position level = make_level_from_map("wa30", rows, "", kRuleSets[index++ % 2]);
      exact_count += check_prices(constrain(level, {.forbid = {std::string(event)}}), random);
    }
    CHECK_MESSAGE(exact_count > 0, event);
  }
}

// A search decreases the remaining cost and restores snapshots. An optimizer resumes from a table
// that another one produced.
TEST_CASE("wa30: a table gives the same slacks however they are computed") {
  Random random(3);
  const Position position = make_level_from_map("wa30", "Nt.D..h N.DPt.. D.+HD.. tD+HH..");
  const wa30::Level& level = *position.get_level_state<wa30::Level>()->level;
  Effort effort({.threads = 1});
  wa30::Samples samples(level);
  while (samples.size() < 64) samples.add(make_random_state(level, random));
  wa30::PriceOptimizer optimizer(level, position.rules(), kHorizon, effort);
  optimizer.load(wa30::make_distance_prices(level, position.rules(), 2, 2));
  optimizer.optimize(samples, {.iteration_count = 40});
  const auto tables = std::make_shared<wa30::PriceTables>(effort);
  tables->add(optimizer.make_table());
  tables->add(make_random_prices(random, 100));

  std::vector<float> optimized;
  std::vector<float> reloaded;
  optimizer.compute_slacks(samples, optimized);
  optimizer.load((*tables)[0]);
  optimizer.compute_slacks(samples, reloaded);
  CHECK(optimized == reloaded);

  wa30::PriceBound bound(level, position.rules(), tables, effort);
  wa30::SlackContributions contributions(level, position.rules());
  for (int actions = kHorizon; actions > 0; --actions) {
    const TableChoice choice = actions % 3 == 0 ? TableChoice{1, 0, 1} : TableChoice{0, 1};
    bound.use_tables(choice);
    bound.set_remaining_cost(actions);
    const wa30::StateTerms terms(bound.get_term_indexer(), make_random_state(level, random));
    for (std::size_t lane = 0; lane < choice.size(); ++lane) {
      contributions.begin((*tables)[choice[lane]]);
      contributions.advance_to(actions);
      CHECK(bound.get_slack_matrix().sum_terms(0, terms.get_terms()).lanes[lane] + 0 ==
            contributions.compute_slack(terms));
    }
  }
}

// Transitions in which a thief loses its doughnut and skips are rare, so they are tested with many
// more price tables.
TEST_CASE("wa30: the price of a skip is attributed to the thief that causes it") {
  Random random(2);
  int skip_count = 0;
  for (const char* rows : {"Nt.D. .D.Pt D.HHD ..HH.", "Nt.D. N.DPt D.HHD tDHH."}) {
    const Position position = make_level_from_map("wa30", rows);
    const wa30::Level& level = *position.get_level_state<wa30::Level>()->level;
    Effort effort({.threads = 1});
    // Each bound checks consistency for its most recently added tables.
    const auto tables = std::make_shared<wa30::PriceTables>(effort);
    std::deque<wa30::PriceBound> bounds;
    for (int max_price = 1; max_price <= 64; ++max_price) {
      tables->add(make_random_prices(random, max_price, 4));
      if (max_price % wa30::kLanes == 0)
        bounds.emplace_back(level, position.rules(), tables, effort).prepare_consistency_check(4);
    }
    // If only the skip has a price, the slack is the thieves' reward for causing one.
    wa30::SlackContributions skip_only(level, position.rules());
    wa30::PriceTable table(wa30::kPriceSlice);
    table.insert(table.end(), {0, 0, 0, 7});
    skip_only.begin(table);
    skip_only.advance_to(4);
    bool reward_included = true;
    bool consistent = true;
    for (int turn = 0; turn < 20'000; ++turn) {
      wa30::State state = make_random_state(level, random);
      for (int step = 0; step <= turn % 4; ++step) {
        wa30::step(level, position.rules(), state,
                   {static_cast<Action::Kind>(random.draw_int(0, 4)), {}});
      }
      wa30::State next = state;
      wa30::move_player(level, position.rules(), next, {Action::Kind::kAct, {}});
      const wa30::CellIndex load_cell = next.get_load_cell();
      if (!(state.get_cells_held_by(wa30::kThieves) - level.get_nests()).contains(load_cell))
        continue;
      const auto holder =
          std::ranges::find(state.get_moles(), load_cell, &wa30::Mole::get_load_cell);
      wa30::move_moles(level, position.rules(), next);
      if (next.mole_slots[holder - state.get_moles().begin()].is_holding()) continue;
      ++skip_count;
      reward_included &= skip_only.compute_slack({wa30::TermIndexer(level), state}) >= 7;
      for (const wa30::PriceBound& bound : bounds) {
        for (int actions = 0; actions < 4; ++actions)
          consistent &= bound.is_consistent_on_transition(state, next, actions);
      }
    }
    CHECK(reward_included);
    CHECK(consistent);
  }
  CHECK(skip_count > 200);
}

TEST_CASE("m0r0: the tables pass their check and give a sound bound") {
  int exact_count = 0;
  for (int seed = 0; seed < scale_sample_count(400); ++seed) {
    const Position position =
        generate_level("m0r0", seed, seed % 4 == 0 ? LevelSize::kSmall : LevelSize::kTiny)
            .with_rules(kRuleSets[seed % 3 == 0]);
    exact_count += check_meeting_bound(seed % 5 < 3 ? position : forbid_events(position, seed / 5));
  }
  CHECK_COVERAGE(exact_count > 10'000);
}

// In narrow maps marks separate the squares, and a hazard reset is often the shortest way to win.
TEST_CASE("m0r0: the bound is sound where a hazard reset moves marks") {
  Random random(4);
  int exact_count = 0;
  for (int seed = 0; seed < scale_sample_count(50); ++seed) {
    std::string upper_row = "#######";
    std::string lower_row = "A.....B";
    for (char& glyph : upper_row) glyph = "####...xgG"[random.draw_int(0, 9)];
    upper_row[random.draw_int(0, 6)] = 'x';
    lower_row[random.draw_int(1, 5)] = ".gG"[random.draw_int(0, 2)];
    lower_row[random.draw_int(1, 5)] = ".M"[random.draw_int(0, 1)];
    upper_row[random.draw_int(0, 6)] = 'M';
    const Position position =
        make_level_from_map("m0r0", upper_row + " " + lower_row, "", kRuleSets[seed % 2]);
    exact_count += check_meeting_bound(seed % 5 < 4 ? position : forbid_events(position, seed / 5));
  }
  CHECK_COVERAGE(exact_count > 5'000);
}

TEST_CASE("m0r0: the bound counts a mark's pushes although a hazard is adjacent") {
  // 3 arrows, and a click, 3 pushes and a deselection. The other mark needs no push.
  CHECK(compute_start_value(make_level_from_map("m0r0", "##.#####M xA..M..Bx")) == 8);
}

TEST_CASE("m0r0: the relaxation omits the moves with a forbidden event") {
  const auto compute_value_without = [](const Position& position, Event event) {
    return compute_start_value(forbid_events(position, get_event_bit(event)));
  };
  const Position on_switches = make_level_from_map("m0r0", "gg#M", "direct=[0,0]\nmirror=[0,1]");
  CHECK(compute_start_value(on_switches) == 1);
  CHECK(compute_value_without(on_switches, m0r0::kSwapEvent) > kForever);
  CHECK(compute_value_without(on_switches, m0r0::kSwitchEvent) > kForever);

  const Position level = make_level_from_map("m0r0", "x..A.B..x#M");
  const Position separated = level.after(parse_actions(level, "left left"));
  CHECK(compute_start_value(separated) == 2);
  CHECK(compute_value_without(separated, m0r0::kHazardEvent) == 3);
}

}  // namespace arcsolve::testing
