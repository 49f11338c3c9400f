// Tests each witness kind on a level where it applies and on similar levels where it does not.
#include <doctest/doctest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "checker/m0r0/arguments.h"
#include "checker/wa30/arguments.h"
#include "checker/witness.h"
#include "heuristics/game_witnesses.h"
#include "heuristics/short_invariant.h"
#include "heuristics/witness_search.h"
#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {
namespace {

using m0r0::kMirrorKey, m0r0::kOddColumns, m0r0::kOddRows, m0r0::kSquaresApart;
using wa30::kTooFewContainers;

std::optional<VerifiedWitness> run_witness_search(const Position& position) {
  Effort effort({.threads = 1});
  return find_witness(position, effort);
}

std::optional<VerifiedWitness> run_static_analysis(const Position& position) {
  Effort effort({.threads = 1});
  return find_quick_argument(position, effort);
}

std::string find_witness_kind(const Position& position) {
  const auto verified = run_witness_search(position);
  return verified ? verified->witness.kind : "none";
}

std::string find_witness_reason(const Position& position) {
  const auto verified = run_witness_search(position);
  return verified ? verified->reason : "none";
}

TEST_CASE("the mirror key witness applies only if its preconditions hold") {
  for (const RuleSet rules : kRuleSets) {
    CHECK(find_witness_kind(load_example("stuck", rules)) == kMirrorKey);
    CHECK(find_witness_kind(load_example("opened", rules)) == "none");
    CHECK(run_reference_bfs(load_example("opened", rules)).get_optimal_cost() == 1);
    CHECK(find_witness_kind(make_level_from_map("m0r0", "AgGgB", "", rules)) == "none");
    CHECK(find_witness_kind(make_level_from_map("m0r0", "A.x.B", "", rules)) == kMirrorKey);
    CHECK(find_witness_kind(make_level_from_map("m0r0", "A.#.B M.#..", "", rules)) ==
          kSquaresApart);
  }
  CHECK(find_witness_kind(make_level_from_map("m0r0", "A..B", "", RuleSet::kModel)) == kMirrorKey);
  CHECK(find_witness_kind(make_level_from_map("m0r0", "A..B")) == "none");
}

TEST_CASE("a parity witness requires that no square is ever blocked alone") {
  const std::string odd_rows = "xxxx A... .... .... ..B. xxxx";
  CHECK(find_witness_kind(make_level_from_map("m0r0", odd_rows)) == kOddRows);
  CHECK(find_witness_kind(make_level_from_map("m0r0", "xxxx A... .... .#.. ..B. xxxx")) !=
        kOddRows);
  CHECK(find_witness_kind(make_level_from_map("m0r0", "xxxx A... .... .M.. ..B. xxxx")) !=
        kOddRows);
  CHECK(find_witness_kind(make_level_from_map("m0r0", "xA..B..x", "", RuleSet::kModel)) ==
        kOddColumns);
  CHECK(find_witness_kind(make_level_from_map("m0r0", "xA..B..x")) == "none");
}

TEST_CASE("doors keep the squares apart only if they never open") {
  CHECK(find_witness_kind(make_level_from_map("m0r0", "A.G..B#g")) == kSquaresApart);
  CHECK(find_witness_kind(make_level_from_map("m0r0", ".AGBgx")) == "none");
  // The switch is reachable, but the door closes before a square reaches it.
  const Position far_switch = make_level_from_map("m0r0", "g.A.GGGGG.B");
  CHECK(!run_static_analysis(far_switch));
  CHECK(find_witness_kind(far_switch) == kClosedSet);
}

TEST_CASE("a hazard invalidates separation and parity witnesses") {
  const auto place_direct_square = [](const std::string& rows, Cell cell) {
    const Position start = make_level_from_map("m0r0", rows);
    m0r0::State state = start.get_level_state<m0r0::Level>()->state;
    state.direct = m0r0::to_cell_index(cell);
    return start.with_state<m0r0::Level>(state, 1);
  };
  CHECK(find_witness_kind(place_direct_square("A.B#..", {0, 4})) == kSquaresApart);
  CHECK(find_witness_kind(place_direct_square("A.B#.x", {0, 4})) == "none");
  CHECK(find_witness_kind(place_direct_square("xxx A.B ... xxx", {2, 0})) == "none");
}

TEST_CASE("the wa30 examples report why they are unsolvable") {
  CHECK(find_witness_reason(load_example("walled-in")) == "nobody can reach the doughnut at 0,6");
  CHECK(find_witness_reason(load_example("fence")) ==
        "the doughnut at 0,1 can never leave an area of 2 cells that has no container");
  CHECK(find_witness_reason(load_example("crowded")) ==
        "the doughnuts at 0,2 and 1,1 need 2 container cells, but can be brought to only 1");
  CHECK(find_witness_reason(load_example("no-handover")) ==
        "the player cannot reach the doughnut at 1,1, and no mole has a route to carry it along");
  CHECK(find_witness_kind(load_example("wrong-side")) == kClosedSet);
  CHECK(find_witness_reason(make_level_from_map("wa30", "DP# #.H")) ==
        "the doughnut at 0,0 can never leave its cell");
  CHECK(find_witness_reason(make_level_from_map("wa30", "PD.")) == "the level has no container");

  const Highlights highlights = run_witness_search(load_example("fence"))->highlights;
  CHECK(highlights.witness_cells == std::vector<Cell>{{0, 1}});
  CHECK(highlights.region == std::vector<Cell>{{0, 1}, {0, 2}});
}

TEST_CASE("the model's player crosses a fence, also behind another doughnut") {
  CHECK(find_witness_kind(load_example("fence", RuleSet::kModel)) == "none");
  const Position fence_crossing = make_level_from_map("wa30", "PD+..H ###.DH", "", RuleSet::kModel);
  REQUIRE(run_reference_bfs(fence_crossing).get_optimal_cost());
  CHECK(find_witness_kind(fence_crossing) == "none");
}

TEST_CASE("two doughnuts can block each other") {
  const auto verified = run_witness_search(make_level_from_map("wa30", "PD.DHH"));
  REQUIRE(verified);
  CHECK(verified->witness.kind == kClosedSet);
  CHECK(!verified->highlights.witness_cells.empty());
}

TEST_CASE("static analysis proves large levels unsolvable") {
  for (const RuleSet rules : kRuleSets) {
    CHECK(run_static_analysis(make_walled_in_wa30_8().with_rules(rules)).value().reason ==
          "nobody can reach the doughnut at 0,0");
    CHECK(run_static_analysis(make_large_split_board().with_rules(rules)).value().witness.kind ==
          kSquaresApart);
  }
}

Position load_hard_level(const std::string& name) {
  return load_level(ARCSOLVE_SOURCE_DIR "/benchmarks/hard/unwinnable/" + name + ".toml");
}

TEST_CASE("every full-size unsolvable level has a witness") {
  int level_count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(ARCSOLVE_SOURCE_DIR "/benchmarks/hard/unwinnable")) {
    if (file.path().extension() != ".toml") continue;
    CHECK_MESSAGE(run_witness_search(load_level(file.path().string())), file.path().string());
    ++level_count;
  }
  CHECK(level_count >= 50);
}

TEST_CASE("reasons name the door, the switch, the mark and the mole") {
  const auto check_reason_contains = [](const std::string& level, std::string_view cause) {
    const std::string reason = find_witness_reason(load_hard_level(level));
    CHECK_MESSAGE(contains(reason, cause), reason);
  };
  check_reason_contains("m0r0-door-closes-too-soon", "the G door at 4,6");
  check_reason_contains("m0r0-door-closes-too-soon", "the switch at 4,11");
  check_reason_contains("m0r0-switch-behind-own-door", "no square gets to the switch at 2,9");
  check_reason_contains("m0r0-mark-trapped-in-corridor",
                        "the mark at 5,8 never leaves an area of 3 cells");
  check_reason_contains("m0r0-island", "cannot step onto the cell at 4,7");
  check_reason_contains("wa30-thief-first",
                        "only the thief at 3,12 can get hold of the doughnut at 3,10");
  check_reason_contains("wa30-helper-plugs-door", "holds on for ever");
  check_reason_contains("wa30-helper-grip", "the container at 6,14");
  check_reason_contains("wa30-plug-in-door", "past the doughnut at 5,7");
  check_reason_contains("wa30-player-boxed-in", "the player is shut in to 1 cell");
}

TEST_CASE("a closed set can often be expressed as a short invariant") {
  Effort effort({.threads = 1});
  const Position level = load_hard_level("m0r0-frozen-mark-in-gap");
  CHECK(contains(find_short_invariant(level, run_witness_search(level).value(), effort),
                 "x in marks: x in {[5,10]}"));
}

TEST_CASE("no witness is found for an official level or a won position") {
  for (const std::string& name : get_official_level_names()) {
    for (const RuleSet rules : kRuleSets) {
      CHECK_MESSAGE(!run_static_analysis(load_level(name).with_rules(rules)), name);
    }
  }
  for (const char* name : {"wa30-3", "m0r0-6"})
    CHECK(find_witness_kind(load_level(name)) == "none");
  Position won = load_example("opened");
  won.apply(Action::arrow(kRight));
  CHECK(find_witness_kind(won) == "none");
}

}  // namespace
}  // namespace arcsolve::testing
