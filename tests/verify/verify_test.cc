// Tests the checker in lean/Verify. Its soundness is proved, so these tests cover the rest: its
// rules, its level parser, and that it confirms valid evidence.
#include "tests/support/verify.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <regex>
#include <span>
#include <sstream>
#include <string>

#include "app/api/solve.h"
#include "checker/invariant/entities.h"
#include "checker/invariant/parser.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/files.h"
#include "solver/core/random.h"
#include "tests/games/traces.h"
#include "tests/lean/expressions.h"

namespace arcsolve::testing {
namespace {

constexpr std::string_view kRoot = ARCSOLVE_SOURCE_DIR;

std::string get_source_path(std::string_view name) { return std::format("{}/{}", kRoot, name); }

// Runs the checker directly, with `input_path` as its standard input.
CommandResult run_checker(const std::string& input_path, const std::string& command,
                          const std::string& rules, const std::string& level,
                          const std::string& expression = "") {
  static const int kBuildStatus = run_verify({"--axioms"}).status;
  REQUIRE(kBuildStatus == 0);
  std::vector<std::string> arguments = {"sh",
                                        "-c",
                                        R"(exec "$@" < "$0")",
                                        input_path,
                                        get_source_path("build/verify/bin/verify"),
                                        command,
                                        rules,
                                        level};
  if (!expression.empty()) arguments.push_back(expression);
  return run_program(arguments);
}

void check_confirmed(const CommandResult& result, std::string_view claim) {
  INFO(result.out, result.err);
  CHECK(result.status == 0);
  CHECK(contains(result.out, "\nconfirmed: under the "));
  CHECK(contains(result.out, claim));
}

void check_not_confirmed(const CommandResult& result, int expected_status,
                         std::string_view expected_message) {
  INFO(result.out, result.err);
  CHECK(result.status == expected_status);
  CHECK_FALSE(contains(result.out, "confirmed"));
  CHECK(contains(expected_status == 1 ? result.out : result.err, expected_message));
}

Solution solve_with_certificate(const Position& position, const std::string& path,
                                Algorithm algorithm = Algorithm::kAuto) {
  SearchOptions options;
  options.certificate = path;
  return solve(position, options, algorithm);
}

}  // namespace

TEST_SUITE_BEGIN("verify" * doctest::skip(!has_lean()));

TEST_CASE("the proofs hold, with only the standard axioms") {
  const CommandResult result = run_verify({"--axioms"});
  MESSAGE(result.out, result.err);
  REQUIRE(result.status == 0);
  for (const char* name : {"Wa30.confirm", "M0r0.confirm", "main"}) {
    CHECK(contains(
        result.out,
        std::format("'{}' depends on axioms: [propext, Classical.choice, Quot.sound]", name)));
  }
}

TEST_CASE("no source makes the compiled code differ from what is proved") {
  const std::regex forbidden_keywords(R"(\b(implemented_by|extern|unsafe|partial|opaque|csimp)\b)");
  int file_count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(get_source_path("lean"))) {
    if (entry.path().extension() != ".lean") continue;
    ++file_count;
    CAPTURE(entry.path());
    CHECK_FALSE(std::regex_search(read_file(entry.path(), 1 << 20), forbidden_keywords));
  }
  CHECK(file_count > 30);
}

// Lean's rules have no budget, so a trace that is lost just has no more states.
TEST_CASE("Lean's rules agree with every trace of the real engine") {
  const TemporaryDirectory directory;
  for (const nlohmann::json& trace : load_engine_traces()) {
    const std::string name = trace.value("level", "");
    const std::string level =
        name.empty()
            ? directory.write("level.toml", trace["toml"].get<std::string>())
            : get_source_path(std::format("games/{}/levels/{}.toml", name.substr(0, 4), name));
    const auto actions = parse_actions(parse_record_level(trace), trace["actions"].dump());
    const CommandResult result =
        run_checker(directory.write("actions", to_words(actions)), "replay", "official", level);
    INFO(trace.dump(), result.err);
    REQUIRE(result.status == 0);
    std::istringstream lines(result.out);
    std::string line;
    for (nlohmann::json state : trace["states"]) {
      if (state.contains("thieves")) {
        std::erase(state["thieves"].get_ref<nlohmann::json::array_t&>(), nlohmann::json());
      }
      std::getline(lines, line);
      REQUIRE(nlohmann::json::parse(line) == state);
    }
    std::getline(lines, line);
    const bool beyond_budget = trace["outcome"] == "lost" && trace["states"][0].contains("marks");
    if (!beyond_budget) CHECK((line == R"("won")") == (trace["outcome"] == "won"));
  }
}

TEST_CASE("the shortest wins of official levels are confirmed") {
  const TemporaryDirectory directory;
  for (const auto& [name, length] :
       {std::pair{"m0r0-4", 11}, {"m0r0-5", 39}, {"wa30-1", 26}, {"wa30-6", 46}}) {
    solve_with_certificate(load_level(name), directory / "proof");
    check_confirmed(run_verify({name, directory / "proof"}),
                    std::format("a shortest win takes {} actions", length));
  }
}

TEST_CASE("a push table that is inconsistent on hazard resets is confirmed") {
  const TemporaryDirectory directory;
  const Position level = make_level_from_map("m0r0", "##.#####M xA..M..Bx");
  solve_with_certificate(level, directory / "proof", Algorithm::kAstar);
  check_confirmed(verify_certificate(level, directory / "proof"), "takes 8 actions");
}

TEST_CASE("stored certificates of earlier formats are confirmed") {
  const auto get_stored_path = [](std::string_view name) {
    return get_source_path("tests/certificates/") += name;
  };
  check_confirmed(run_verify({"m0r0-3", get_stored_path("format-1/m0r0-3.cert")}),
                  "takes 53 actions");
  check_confirmed(run_verify({get_stored_path("format-3/mark-under-hazard.toml"),
                              get_stored_path("format-3/mark-under-hazard.cert"), "--after",
                              "click:0,5 down left left deselect"}),
                  "takes 6 actions");
  check_confirmed(run_verify({"wa30-6", get_stored_path("format-1/wa30-6.cert")}),
                  "takes 46 actions");
  check_confirmed(run_verify({get_source_path("examples/wrong-side.toml"),
                              get_stored_path("format-1/wrong-side.cert")}),
                  "never");
  check_confirmed(run_verify({get_stored_path("format-2/two-thieves.toml"),
                              get_stored_path("format-2/two-thieves.cert")}),
                  "");
  check_confirmed(run_verify({get_source_path("tests/arguments/closed-pairs.toml"),
                              get_source_path("tests/arguments/closed-pairs.cert")}),
                  "never");
}

TEST_CASE("what is proved of generated levels is confirmed, also from the middle of a game") {
  const char* const count_override = std::getenv("ARCSOLVE_GENERATED_LEVELS");
  const TemporaryDirectory directory;
  int confirmed_count = 0;
  for (int seed = 0; seed < (count_override != nullptr ? std::stoi(count_override) : 32); ++seed) {
    CAPTURE(seed);
    const Position level =
        generate_level(kGames[seed % 2], seed, seed % 2 == 0 ? LevelSize::kTiny : LevelSize::kSmall)
            .with_rules(kRuleSets[seed / 2 % 2]);
    Position position = level;
    std::vector<Action> action_prefix;
    for (int step = 0; step < seed / 4 % 4 * 2 && position.outcome() == Outcome::kPlaying; ++step) {
      const std::vector<Action> actions = position.actions();
      position.apply(action_prefix.emplace_back(actions[(seed + step * step) % actions.size()]));
    }
    if (position.outcome() != Outcome::kPlaying) continue;
    std::filesystem::remove(directory / "proof");
    const Solution solution = solve_with_certificate(
        position, directory / "proof", seed % 3 == 0 ? Algorithm::kAstar : Algorithm::kAuto);
    check_confirmed(verify_certificate(level, directory / "proof", to_words(action_prefix)),
                    solution.status == SolveStatus::kOptimal
                        ? std::format("a shortest win takes {} action", solution.actions.size())
                        : "");
    ++confirmed_count;
  }
  CHECK(confirmed_count > 20);
}

TEST_CASE("a witness of each kind is confirmed at full size") {
  const TemporaryDirectory directory;
  for (const char* name :
       {"m0r0-frozen-mark-in-gap", "m0r0-island", "m0r0-odd-rows-sealed-marks",
        "wa30-corner-doughnut", "wa30-helper-blocks-shaft", "wa30-thief-never-lets-go"}) {
    CAPTURE(name);
    const std::string level =
        get_source_path(std::format("benchmarks/hard/unwinnable/{}.toml", name));
    REQUIRE(run_arcsolve({"prove", level, "--certificate", directory / name}).status == 0);
    check_confirmed(run_verify({level, directory / name}), "it can never be won");
  }
}

// This certificate came from a build whose heuristic lacked the helper's pick-up move. That build's
// own checker accepted it.
TEST_CASE("a false certificate from a bound that lacks a move is refuted") {
  check_not_confirmed(
      run_verify({"wa30-2", get_source_path("tests/verify/lost-move.cert"), "--budget", "46"}), 1,
      "neither listed in time nor ruled out");
}

// The unpacker would reject these, so Lean receives its output for another level.
TEST_CASE("Lean itself rejects the evidence of a level with one cell changed") {
  const TemporaryDirectory directory;
  const auto check_with_other_level = [&](std::string_view game, const char* unsolvable_rows,
                                          const char* solvable_rows, Algorithm algorithm) {
    const Position level = make_level_from_map(game, unsolvable_rows);
    const std::string path = directory.write("level.toml", level.to_level_toml());
    std::filesystem::remove(directory / "proof");
    solve_with_certificate(level, directory / "proof", algorithm);
    const std::string evidence = directory.write(
        "evidence", run_arcsolve({"unpack", path, "--certificate", directory / "proof"}).out);
    check_confirmed(run_checker(evidence, "check", "official", path), "");
    return run_checker(
        evidence, "check", "official",
        directory.write("other.toml", make_level_from_map(game, solvable_rows).to_level_toml()));
  };
  check_not_confirmed(check_with_other_level("wa30", "PD#.H", "PD..H", Algorithm::kAuto), 2,
                      "allows a win");
  check_not_confirmed(check_with_other_level("m0r0", "A.#.B", "A...B", Algorithm::kAuto), 2,
                      "allows a win");
  check_not_confirmed(check_with_other_level("m0r0", "A.#.B", "A...B", Algorithm::kBfs), 1,
                      "can win");
  check_not_confirmed(check_with_other_level("m0r0", "A.#.B .....", "A...B .....", Algorithm::kBfs),
                      1, "can win");
}

TEST_CASE("Lean reads expressions as the C++ does") {
  const TemporaryDirectory directory;
  Random random(1);
  for (const auto& [level, expressions] : make_varying_expressions()) {
    const std::string path = directory.write("level.toml", level.to_level_toml());
    for (int trial = 0; trial < 6; ++trial) {
      std::vector<Position> positions = {level.with_budget(std::nullopt)};
      std::vector<Action> path_actions;
      for (int attempt = 0; attempt < 500; ++attempt) {
        const std::vector<Action> actions = positions.back().actions();
        const Action action = actions[random.draw_bits() % actions.size()];
        const Position next = positions.back().after({&action, 1});
        if (next.outcome() == Outcome::kWon) continue;
        positions.push_back(next);
        path_actions.push_back(action);
      }
      const std::string actions = directory.write("actions", to_words(path_actions));
      for (const char* expression_text : expressions) {
        const invariant::Expression expression = invariant::parse(level, expression_text);
        std::string expected_output;
        for (const Position& position : std::span(positions).subspan(1)) {
          expected_output += is_satisfied(expression, position) ? "true\n" : "false\n";
        }
        const CommandResult result =
            run_checker(actions, "replay", "official", path, expression_text);
        CHECK_MESSAGE((result.out == expected_output), std::string(expression_text), result.err);
      }
    }
  }
}

TEST_CASE("invariants are confirmed by what follows from them, and false ones are refuted") {
  const auto verify_invariant = [](std::string_view level, const char* invariant) {
    return run_verify({get_source_path(std::format("{}.toml", level)), "--invariant", invariant});
  };
  check_confirmed(verify_invariant("examples/stuck", "mirror-key"),
                  "`mirror-key` holds in every state that can be reached, and it can never be won");
  check_confirmed(
      verify_invariant("examples/fence", "player.col < 2 &&\nall(d in doughnuts: d.col < 3)"),
      "`player.col < 2 && all(d in doughnuts: d.col < 3)` holds");
  check_confirmed(verify_invariant("benchmarks/hard/unwinnable/wa30-hall-two-rooms",
                                   "count(d in doughnuts: d in {[0..15,0..6]}) >= 5"),
                  "never");
  check_confirmed(
      verify_invariant("benchmarks/hard/unwinnable/m0r0-frozen-mark-in-gap",
                       "any(m in marks: m in {[5,10]}) && direct.col < 10 && mirror.col > 10"),
      "never");
  check_not_confirmed(verify_invariant("examples/fence", "all(d in doughnuts: d.col < 3)"), 1,
                      "is not kept");
  check_not_confirmed(verify_invariant("examples/opened", "mirror-key"), 1, "allows a win");
  check_not_confirmed(verify_invariant("examples/fence", "player.col > 0"), 1, "at the start");
  check_not_confirmed(verify_invariant("examples/fence", "player.col <"), 2, "at character 13");
  check_not_confirmed(run_verify({"m0r0-1", "proof", "--invariant", "true"}), 2, "usage");
}

// The unpacker would reject these, so Lean receives its output for a true invariant.
TEST_CASE("Lean itself rejects a false invariant") {
  const TemporaryDirectory directory;
  const auto check_with_other_invariant = [&](std::string_view name, const char* valid_invariant,
                                              const char* claimed_invariant) {
    const std::string level = get_source_path(std::format("{}.toml", name));
    return run_checker(
        directory.write("evidence",
                        run_arcsolve({"unpack", level, "--invariant", valid_invariant}).out),
        "invariant", "official", level, claimed_invariant);
  };
  check_not_confirmed(check_with_other_invariant("examples/stuck", "mirror-key", "direct.col == 2"),
                      1, "break what must hold");
  check_not_confirmed(check_with_other_invariant("examples/stuck", "mirror-key", "direct.col == 0"),
                      1, "false at the start");
  check_not_confirmed(check_with_other_invariant("examples/stuck", "mirror-key", "true\nso"), 2,
                      "`so` is out of place");
  check_not_confirmed(check_with_other_invariant("benchmarks/hard/unwinnable/wa30-hall-two-rooms",
                                                 "count(d in doughnuts: d in {[0..15,0..6]}) >= 5",
                                                 "player.row > 0"),
                      2, "a breach");
}

TEST_CASE("certificates of `prove --always` are confirmed, with the state after a win") {
  const TemporaryDirectory directory;
  const auto certify_always = [&](const std::string& level, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"prove", level, "--certificate", directory / "proof", "--always"});
    REQUIRE(run_arcsolve(arguments).status == 0);
    return run_verify({level, directory / "proof"});
  };
  check_confirmed(certify_always("wa30-3", {"player.col < 8"}),
                  "`player.col < 8` holds in every state that can be reached\n");
  check_confirmed(certify_always("m0r0-1", {"direct.col < mirror.col", "--within", "10"}),
                  "that can be reached within 10 actions\n");

  // Only the swap that wins puts the direct square on the right.
  const std::string swap_level =
      directory.write("swap.toml", make_level_from_map("m0r0", "A..B").to_level_toml());
  check_confirmed(certify_always(swap_level, {"direct.col < 3"}), "`direct.col < 3` holds");
  const std::string evidence =
      run_arcsolve({"unpack", swap_level, "--certificate", directory / "proof"}).out;
  const std::string forged = std::regex_replace(evidence, std::regex("col < 3"), "col < 2");
  const CommandResult result =
      run_checker(directory.write("forged", forged), "check", "official", swap_level);
  check_not_confirmed(result, 1, "break what must hold");
}

TEST_CASE("a certificate for another position is refuted, and invalid input is reported") {
  const TemporaryDirectory directory;
  const std::string proof = directory / "proof";
  solve_with_certificate(load_level("m0r0-1").with_budget(14), proof);
  check_confirmed(run_verify({"M0R0-1", proof, "--budget=14"}),
                  "no win takes 14 actions or fewer, so none fits the budget");
  check_not_confirmed(run_verify({"m0r0-1", proof}), 1, "the budget allows more");
  check_not_confirmed(run_verify({"m0r0-2", proof}), 1, "is for");
  check_not_confirmed(run_verify({"m0r0-1", proof, "--rules", "model"}), 1, "is for the rule set");
  check_not_confirmed(run_verify({"m0r0-1", proof, "--after", "up"}), 1, "is for");

  check_not_confirmed(run_verify({"m0r0-1"}), 2, "usage");
  check_not_confirmed(run_verify({"m0r0-1", proof, "--fast"}), 2, "no such option");
  check_not_confirmed(run_verify({"m0r0-1", proof, "--after", "jump"}), 2, "no such action");
  check_not_confirmed(run_verify({directory / "missing.toml", proof}), 2, "missing.toml");
  check_not_confirmed(
      run_verify({"m0r0-1", directory.write("cut", read_file(proof, 1 << 20).substr(0, 99))}), 2,
      "cut");
}

TEST_CASE("Lean parses TOML syntax variants, and prints the level that it read") {
  const TemporaryDirectory directory;
  const std::string level = directory.write(
      "level.toml",
      "\xEF\xBB\xBF# a comment\r\n\"game\" = 'WA30'  # another\r\nname = \"it's \\\"it\\\"\"\r\n"
      "facing = \"Left\"\r\nbudget = 1_0\r\ndoughnuts = [\r\n  [0, 1],  # on the fence\r\n]\r\n"
      "map = \"\"\"\r\n  P+.H  \r\n\r\n  ..%#\r\n\"\"\"\r\n");
  solve_with_certificate(load_level(level), directory / "proof");
  const CommandResult result = run_verify({level, directory / "proof"});
  check_confirmed(result, "");
  CHECK(result.out.starts_with(
      ".+.H\n..##\nlevel: "
      R"({"player":[0,0],"facing":"left","holds":null,"doughnuts":[[0,1]],"helpers":[],)"));
}

TEST_SUITE_END();

}  // namespace arcsolve::testing
