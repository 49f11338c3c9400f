// Verdicts on selected invariants.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <string>

#include "app/api/check.h"
#include "solver/core/error.h"
#include "tests/invariants/samples.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

// Returns "valid", "unknown", or the name of the violated obligation.
std::string get_check_outcome(const Position& position, const std::string& text) {
  const Verdict verdict = check_invariant(position, text);
  return verdict.counterexample ? verdict.counterexample->obligation
                                : std::string(to_string(verdict.status));
}

TEST_CASE("the mirror key") {
  for (const RuleSet rules : kRuleSets) {
    CHECK(get_check_outcome(load_example("stuck", rules), "mirror-key") == "valid");
    CHECK(get_check_outcome(load_example("opened", rules), "mirror-key") == "no-win");
    CHECK(get_check_outcome(make_level_from_map("m0r0", "AgGgB", "", rules), "mirror-key") ==
          "no-win");
    CHECK(get_check_outcome(make_level_from_map("m0r0", "A.#.B M.#.M", "", rules), "mirror-key") ==
          "kept");
    CHECK(get_check_outcome(make_level_from_map("m0r0", "A.#B.", "", rules), "mirror-key") ==
          "start");
  }
  CHECK(get_check_outcome(make_level_from_map("m0r0", "A..B", "", RuleSet::kModel), "mirror-key") ==
        "valid");
  CHECK(get_check_outcome(make_level_from_map("m0r0", "A..B"), "mirror-key") == "no-win");
}

TEST_CASE("a fence blocks the player only under the official rules") {
  const std::string left_of_fence = "player.col < 2 && all(d in doughnuts: d.col < 3)";
  CHECK(get_check_outcome(load_example("fence"), left_of_fence) == "valid");
  CHECK(get_check_outcome(load_example("fence", RuleSet::kModel), left_of_fence) == "kept");
  // True in every reachable state, but not inductive: the player could be beyond the fence.
  CHECK(get_check_outcome(load_example("fence"), "all(d in doughnuts: d.col < 3)") == "kept");
}

TEST_CASE("door updates are delayed only under the official rules") {
  CHECK(get_check_outcome(make_level_from_map("m0r0", "AG#OB g.#.o", "", RuleSet::kModel),
                          "mirror-key") == "valid");
  CHECK(get_check_outcome(make_level_from_map("m0r0", "AG#OB g.#.o"), "mirror-key") == "kept");
  const std::string separated = "opposite-sides && (open(G) == switch(direct)) && direct.col < 2";
  CHECK(get_check_outcome(make_level_from_map("m0r0", "Ag#BG x.#..", "", RuleSet::kModel),
                          separated) == "valid");
  CHECK(get_check_outcome(make_level_from_map("m0r0", "Ag#BG .x#.."), separated) == "kept");
}

TEST_CASE("a single move in a state that is never reached refutes an invariant") {
  // A thief on the right would steal from the helper.
  const Action act = Action::act();
  CHECK(get_check_outcome(
            make_level_from_map("wa30", "P#Dt#h#...").after({&act, 1}),
            "player.col == 0 && ("
            "any(d in doughnuts: d.col == 2) && any(h in helpers: h.col == 5) && "
            "any(t in thieves: t.col == 3) || "
            "any(d in doughnuts: d.col == 8) && any(h in helpers: h.col == 7 && h.holding) && "
            "any(t in thieves: t.col == 9))") == "kept");
  // A door stops the square on one cell, and nothing does on the other.
  CHECK(get_check_outcome(make_level_from_map("m0r0", "AG.#..#..B"),
                          "!open(G) && direct in {[0,0], [0,4]} && mirror.col > 6") == "kept");
}

TEST_CASE("13 doughnuts and 4 moles") {
  for (const RuleSet rules : kRuleSets) {
    const Position level = make_walled_in_wa30_8().with_rules(rules);
    const std::string cornered = "any(d in doughnuts: d.row == 0 && d.col == 0)";
    CHECK(get_check_outcome(level, cornered) == "valid");
    CHECK(get_check_outcome(level, "any(d in doughnuts: d.row + d.col < 1)") == "valid");
    CHECK(get_check_outcome(level, "count(d in doughnuts: container(d)) < 13") == "kept");
    CHECK(get_check_outcome(level, "any(d in doughnuts: d.col < 3)") == "kept");
    CHECK(get_check_outcome(level, "any(d in doughnuts: d.col < player.col)") == "kept");
    CHECK(get_check_outcome(level, cornered + " && all(h in helpers: h.row != 7)") == "kept");
    CHECK(get_check_outcome(level, cornered + " && count(t in thieves: true) == 2") == "kept");
    CHECK(get_check_outcome(level, "true") == "no-win");
  }
}

TEST_CASE("the largest board") {
  const Position level = make_large_split_board();
  CHECK(get_check_outcome(level, "direct.col < 31 && mirror.col > 31") == "valid");
  CHECK(get_check_outcome(level, "opposite-sides && count(m in marks: m.col < 31) == 2") ==
        "valid");
  CHECK(get_check_outcome(level, "mirror-key") == "kept");
}

TEST_CASE("what a confined mole must do is taken into account" * doctest::skip(kIsSanitized)) {
  const auto load_hard_level = [](const std::string& name) {
    return load_level(ARCSOLVE_SOURCE_DIR "/benchmarks/hard/unwinnable/" + name + ".toml");
  };
  const std::string prefix =
      "any(d in doughnuts: d in {[1,13]}) && !(player in {[0..2,12..15]}) && any(t in thieves: t "
      "in ";
  CHECK(get_check_outcome(load_hard_level("wa30-thief-never-lets-go"), prefix + "{[1,14]})") ==
        "valid");
  CHECK(get_check_outcome(load_hard_level("wa30-thief-never-lets-go"), prefix + "{[1..2,14]})") !=
        "valid");
  CHECK(get_check_outcome(
            load_hard_level("wa30-thief-never-lets-go"),
            "count(d in doughnuts: d in {[0..2,12..15]}) == 1 && !(player in {[0..2,12..15]}) && "
            "any(t in thieves: t in {[0..2,12..15]} && (t.holding || "
            "any(d in doughnuts: abs(d.row - t.row) + abs(d.col - t.col) == 1)))") == "valid");

  // Enumerates the room's states along the two moles' cycle.
  Position position = load_hard_level("wa30-sealed-tug-of-war");
  std::string cases = "false";
  const auto format_cell_test = [](int cell_index) {
    return "x in {[" + std::to_string(cell_index / 16) + "," + std::to_string(cell_index % 16) +
           "]}";
  };
  const auto format_mole_test = [&](const wa30::Mole& mole) {
    return format_cell_test(mole.cell_index) +
           (mole.is_holding() ? " && x.holding)" : " && !x.holding)");
  };
  for (int turn = 0; turn < 20; ++turn, position.apply(Action::act())) {
    const wa30::State& state = position.get_level_state<wa30::Level>()->state;
    cases += " || any(x in doughnuts: " + format_cell_test(state.doughnut_cells[1]) +
             ") && any(x in helpers: " + format_mole_test(state.mole_slots[0]) +
             " && any(x in thieves: " + format_mole_test(state.mole_slots[1]);
  }
  CHECK(get_check_outcome(position.restarted(),
                          "count(d in doughnuts: d in {[0..4,10..15]}) == 1 && "
                          "!(player in {[0..4,10..15]}) && (" +
                              cases + ")") == "valid");
}

TEST_CASE(
    "an unconfirmed counterexample is resolved on a small level, and stays unknown on a large "
    "one") {
  // The player can take the doughnut, but the thief retakes it in the same turn.
  const std::string thief_retakes =
      "!player.holding && all(d in doughnuts: d in {[0,1]}) && any(t in thieves: t in {[0,2]})";
  CHECK(get_check_outcome(make_level_from_map("wa30", "PDt# ..##"), thief_retakes) == "valid");
  std::string large = "PDt#............ ..##............";
  for (int row = 2; row < 10; ++row) large += " ................";
  CHECK(get_check_outcome(make_level_from_map("wa30", large), thief_retakes) == "unknown");
}

TEST_CASE("check_invariant gives the status unknown at a resource limit") {
  const Position level = make_large_split_board();
  const Verdict timed_out = check_invariant(level, "opposite-sides", {.seconds = 1e-9});
  CHECK(timed_out.status == Validity::kUnknown);
  CHECK(contains(timed_out.reason, "time limit"));
  CHECK(contains(check_invariant(level, "mirror-key", {.memory = 1000}).reason, "memory limit"));
  CHECK(contains(check_invariant(level, "mirror-key", {.interrupted = [] { return true; }}).reason,
                 "interrupt"));
}

TEST_CASE("a won position is rejected") {
  const Action right = Action::arrow(kRight);
  CHECK_THROWS_AS(check_invariant(load_example("opened").after({&right, 1}), "true"), InputError);
}

TEST_CASE("the JSON of a verdict") {
  const Position level = make_level_from_map("m0r0", "A..B");
  const auto json = to_json(level, check_invariant(level, "mirror-key"));
  CHECK(json["status"] == "invalid");
  CHECK(json["rules"] == "official");
  CHECK(json["counterexample"]["obligation"] == "no-win");
  CHECK(json["counterexample"]["board"][0] == ".AB.");
  CHECK(json["counterexample"]["action"] == "right");
  CHECK(json["counterexample"]["wins"] == true);
  CHECK(to_json(level, check_invariant(level, "false"))["counterexample"]["action"].is_null());
  const Position unsolvable = load_example("stuck");
  CHECK(to_json(unsolvable, check_invariant(unsolvable, "mirror-key"))["counterexample"].is_null());
}

}  // namespace
}  // namespace arcsolve::testing
