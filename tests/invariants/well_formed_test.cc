#include "checker/core/well_formed.h"

#include <doctest/doctest.h>

#include <string>

#include "checker/invariant/placements.h"
#include "tests/invariants/samples.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

template <class Level, class Mutation>
std::string find_violation_after(const Position& position, const Mutation& mutate) {
  auto state = position.get_level_state<Level>()->state;
  mutate(state);
  return find_flaw(position.with_state<Level>(state, 0)).value_or("none");
}

int count_well_formed(const Position& position) {
  int count = 0;
  invariant::for_each_well_formed(position, [&](const Position&) { return ++count > 0; });
  return count;
}

TEST_CASE("levels start well-formed, and every step from any well-formed state stays so") {
  for (const std::string& name : get_official_level_names()) {
    for (const RuleSet rules : kRuleSets) CHECK(!find_flaw(load_level(name).with_rules(rules)));
  }
  long state_count = 0;
  for_each_generated_level(scale_sample_count(400), [&](const Position& start) {
    CHECK(!find_flaw(start));
    if (invariant::count_placements(start) > 15'000) return;
    int violation_count = 0;
    invariant::for_each_well_formed(start, [&](const Position& state) {
      for (const Action action : state.actions()) {
        const Position next = state.after({&action, 1});
        violation_count += next.outcome() != Outcome::kWon && find_flaw(next);
      }
      return ++state_count > 0;
    });
    CHECK_MESSAGE(violation_count == 0, start.name());
  });
  CHECK_COVERAGE(state_count > 100'000);
}

TEST_CASE("the well-formed states of the smallest levels match closed-form counts") {
  // 6 placements with 4 facings each, and a hold in the 4 where the two are neighbours.
  CHECK(count_well_formed(make_level_from_map("wa30", "PD.")) == 6 * 4 + 4);
  // The player is on the fence in 2 of those placements, and can hold in 1 of them.
  CHECK(count_well_formed(make_level_from_map("wa30", "PD+")) == 4 * 4 + 3);
  CHECK(count_well_formed(make_level_from_map("wa30", "PD+", "", RuleSet::kModel)) == 6 * 4 + 4);
  // Knocked out as above; else 6 orders, in 4 of which the player can hold, and in 4 the thief.
  CHECK(count_well_formed(make_level_from_map("wa30", "PDt")) == 28 + 6 * 4 + 4 + 4 * 4);
  // 12 placements of the squares. Only the official doors can be either way.
  CHECK(count_well_formed(make_level_from_map("m0r0", "AgGB")) == 12 * 2);
  CHECK(count_well_formed(make_level_from_map("m0r0", "AgGB", "", RuleSet::kModel)) == 12);
  // The mark is on 3 cells or 4, selected or not.
  CHECK(count_well_formed(make_level_from_map("m0r0", "AgMB")) == 3 * 6 * 2);
  CHECK(count_well_formed(make_level_from_map("m0r0", "AgMB", "", RuleSet::kModel)) == 4 * 6 * 2);
}

TEST_CASE("a violation of well-formedness in wa30 is named") {
  const auto get_violation = [](const auto& mutate) {
    return find_violation_after<wa30::Level>(make_level_from_map("wa30", "PDh+t"),
                                             [&](wa30::State& state) {
                                               mutate(state);
                                               state.update_boards();
                                             });
  };
  CHECK(get_violation([](auto& state) { state.player = 3; }) ==
        "the player at 0,3 is on terrain that it cannot enter");
  CHECK(get_violation([](auto& state) { state.player = 1; }) ==
        "the player at 0,1 shares its cell");
  CHECK(
      contains(get_violation([](auto& state) { state.holding = true; }), "no doughnut of its own"));
  CHECK(contains(get_violation([](auto& state) {
                   state.holding = true;
                   state.facing = kRight;
                   state.mole_slots[0].carry_state = kLeft;
                 }),
                 "the helper at 0,2 has no doughnut of its own"));
  CHECK(get_violation([](auto& state) { state.mole_slots[0] = {0, wa30::Mole::kKnockedOut}; }) ==
        "a helper cannot be knocked out");
  CHECK(get_violation([](auto& state) { state.mole_slots[1] = {0, wa30::Mole::kKnockedOut}; }) ==
        "none");
  CHECK(get_violation([](auto& state) { state.doughnut_count = 0; }) ==
        "the level has 1 doughnut, 1 helper and 1 thief");
}

TEST_CASE("a violation of well-formedness in m0r0 is named") {
  const auto get_violation = [](const auto& mutate) {
    return find_violation_after<m0r0::Level>(make_level_from_map("m0r0", "AxGMBM"), mutate);
  };
  CHECK(get_violation([](auto& state) { state.direct = m0r0::to_cell_index({0, 2}); }) == "none");
  CHECK(contains(get_violation([](auto& state) { ++state.direct; }), "cannot enter"));
  CHECK(contains(get_violation([](auto& state) { state.direct = 60'000; }), "cannot enter"));
  CHECK(
      contains(get_violation([](auto& state) { state.direct = state.mirror; }), "shares its cell"));
  CHECK(
      contains(get_violation([](auto& state) { state.selected = state.direct; }), "is not a mark"));
  CHECK(contains(get_violation([](auto& state) { state.open_doors = 2; }), "has no door"));
  CHECK(contains(get_violation([](auto& state) { std::ranges::reverse(state.get_marks()); }),
                 "reading order"));
}

}  // namespace
}  // namespace arcsolve::testing
