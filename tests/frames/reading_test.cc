#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "app/frames/frame_states.h"
#include "app/frames/frames.h"
#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "solver/core/random.h"
#include "tests/frames/candidate_states.h"
#include "tests/oracle/search_limits.h"
#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {
namespace {

// Returns the non-terminal positions of a random walk, at most `max_steps`.
std::vector<Position> sample_random_walk(Position position, int max_steps, std::uint64_t seed) {
  Random random(seed);
  std::vector<Position> visited;
  while (std::ssize(visited) < max_steps && position.remaining() > 0) {
    visited.push_back(position);
    const std::vector<Action> actions = position.actions();
    position.apply(actions[random.draw_int(0, static_cast<int>(actions.size()) - 1)]);
  }
  return visited;
}

FrameReading read_rendered_frame(const Position& position) {
  return read_frame(position.frame(), RuleSet::kOfficial, make_limited_options().limits);
}

Position load_level_after(const std::string& level, std::string_view actions) {
  const Position start = load_level(level);
  return start.after(parse_actions(start, actions));
}

bool has_note_containing(const FrameReading& reading, std::string_view substring) {
  return std::ranges::any_of(reading.format_notes(),
                             [&](const std::string& note) { return contains(note, substring); });
}

}  // namespace

TEST_CASE("a frame of a known level gives states with the same frame, including the true state") {
  for (std::uint64_t seed = 0; seed < scale_sample_count(200U); ++seed) {
    CAPTURE(seed);
    const Position start =
        generate_level(kGames[seed % 2], seed, seed % 4 < 2 ? LevelSize::kTiny : LevelSize::kSmall);
    for (const Position& expected : sample_random_walk(start, 40, seed)) {
      const std::vector<Position> candidates = find_matching_positions(start, expected.frame());
      REQUIRE(contains_position(candidates, expected, true));
      for (const Position& candidate : candidates) REQUIRE(candidate.frame() == expected.frame());
    }
  }
}

TEST_CASE("early in an official level, reachability determines the doughnut IDs") {
  for (const std::string& name : get_official_level_names()) {
    CAPTURE(name);
    const std::vector<Position> visited = sample_random_walk(load_level(name), 7, 3);
    for (const Position& expected : {visited.front(), visited.back()}) {
      const FrameReading reading = read_rendered_frame(expected);
      CHECK(reading.official);
      CHECK_FALSE(reading.numbers_open);
      CHECK(contains_position(reading.positions, expected, !depends_on_entity_ids(expected)));
    }
  }
}

TEST_CASE("the notes name what an official frame leaves undetermined") {
  const FrameSolution initial =
      solve_frame(read_rendered_frame(load_level("m0r0-1")), make_limited_options());
  CHECK(initial.solution.status == SolveStatus::kOptimal);
  CHECK(initial.solution.actions.size() == 15);
  CHECK(initial.reading.format_notes() ==
        std::vector<std::string>{
            "The frame does not show the step count, which is 0 to 1. Assumed: 0."});
  CHECK(read_rendered_frame(load_level("wa30-2")).format_notes().empty());
}

TEST_CASE("a status holds for each step count that the bar allows") {
  const Position start = make_level_from_map("wa30", "P.D..H", "budget = 200");
  std::map<SolveStatus, int> status_counts;
  for (int used = 186; used < 200; ++used) {
    const Position expected = start.after(std::vector(used, Action::act()));
    const Solution solution =
        solve_frame({find_matching_positions(start, expected.frame())}, make_limited_options())
            .solution;
    ++status_counts[solution.status];
    if (solution.status == SolveStatus::kOptimal)
      CHECK(expected.after(solution.actions).outcome() == Outcome::kWon);
    if (solution.status == SolveStatus::kUnwinnable) CHECK(expected.remaining() < 6);
  }
  CHECK(status_counts.size() == 3);
}

TEST_CASE("optimal and unwinnable hold for the true state, whatever the frame hides") {
  std::map<SolveStatus, int> status_counts;
  for (std::uint64_t seed = 0; seed < scale_sample_count(300U); ++seed) {
    const Position start = generate_level(kGames[seed % 3 == 0], seed, LevelSize::kTiny);
    const Position expected = sample_random_walk(start, 6, seed).back();
    const ReferenceGraph graph = run_reference_bfs(expected, 3000);
    if (!graph.complete) continue;
    CAPTURE(seed);
    FrameReading reading = {.positions = find_matching_positions(start, expected.frame()),
                            .numbers_open = depends_on_entity_ids(expected)};
    const Solution solution = solve_frame(std::move(reading), make_limited_options()).solution;
    const std::optional<int> optimal_cost = graph.get_optimal_cost(expected.remaining());
    ++status_counts[solution.status];
    if (optimal_cost) CHECK(solution.lower_bound <= *optimal_cost);
    if (solution.status == SolveStatus::kUnwinnable) CHECK_FALSE(optimal_cost);
    if (solution.status != SolveStatus::kOptimal) continue;
    CHECK(optimal_cost == solution.actions.size());
    CHECK(expected.after(solution.actions).outcome() == Outcome::kWon);
  }
  for (const SolveStatus status :
       {SolveStatus::kOptimal, SolveStatus::kBounded, SolveStatus::kUnwinnable})
    CHECK_COVERAGE(status_counts[status] > 10);
}

TEST_CASE("the initial frame of an unknown level reads back") {
  int complete_count = 0;
  for (std::uint64_t seed = 0; seed < scale_sample_count(80U); ++seed) {
    CAPTURE(seed);
    const Position expected =
        generate_level(kGames[seed % 2], seed, static_cast<LevelSize>(seed / 2 % 3));
    const FrameReading reading = read_rendered_frame(expected);
    CHECK_FALSE(reading.official);
    CHECK(reading.get_assumed_position().frame() == expected.frame());
    CHECK(has_note_containing(reading, "the budget"));
    if (!reading.complete || expected.game() != "wa30") continue;
    ++complete_count;
    CHECK(std::ranges::any_of(reading.positions, [&](const Position& candidate) {
      const wa30::Level& level = *candidate.get_level_state<wa30::Level>()->level;
      const wa30::Level& expected_level = *expected.get_level_state<wa30::Level>()->level;
      return level.zones == expected_level.zones && level.walkable == expected_level.walkable &&
             level.carryable == expected_level.carryable && is_same_state(candidate, expected);
    }));
  }
  CHECK_COVERAGE(complete_count > 15);
}

TEST_CASE("hidden terrain prevents the status optimal on an unknown level") {
  const FrameSolution solved = solve_frame(
      read_rendered_frame(make_level_from_map("wa30", "P.D..H")), make_limited_options());
  CHECK(solved.solution.status == SolveStatus::kBounded);
  CHECK(solved.assumed_status == SolveStatus::kOptimal);
  CHECK(solved.solution.actions.size() == 6);
  CHECK(solved.solution.lower_bound == 1);  // the doughnut may be in a container
  CHECK(has_note_containing(solved.reading, "which of `.HN+` the ground is at 0,2"));
  CHECK(solve_frame(read_rendered_frame(make_level_from_map("wa30", "P.D..#.H")),
                    make_limited_options())
            .solution.status == SolveStatus::kUnknown);
}

TEST_CASE("an unknown m0r0 level can be unwinnable in every candidate state") {
  const FrameSolution solved = solve_frame(
      read_rendered_frame(make_level_from_map("m0r0", "A.#.B ..#..", "colours = [6, 7]")),
      make_limited_options());
  CHECK(solved.reading.positions.size() == 2 * 7 * 7);
  CHECK(solved.solution.status == SolveStatus::kUnwinnable);
}

TEST_CASE("doors are distinguished from switches by their adjacent cells") {
  const Position level =
      make_level_from_map("m0r0", "A.g.#..B ....O... .o..#### ....GG..", "colours = [6, 7]");
  CHECK(read_rendered_frame(level).get_assumed_position().rows() == level.rows());
}

TEST_CASE("an official map with its entities on other cells is another level") {
  std::string toml = load_level("wa30-1").to_level_toml();
  toml.replace(toml.find("[12, 8]"), 7, "[0, 0]");
  CHECK_FALSE(read_rendered_frame(parse_level(toml)).official);
}

TEST_CASE("a frame file is a bare array, a list of frames or a response") {
  const TemporaryDirectory directory;
  const Position expected = load_level_after("wa30-2", "down down");
  const nlohmann::json frame = expected.frame();
  const nlohmann::json frames = {Frame{}, frame};
  const nlohmann::json response = {{"game_id", "wa30-1"}, {"frame", frames}};
  for (const nlohmann::json& json : {frame, frames, response, nlohmann::json{{"data", response}}}) {
    CHECK(contains_position(read_frame_file(directory.write("frame.json", json.dump(1))).positions,
                            expected, false));
  }
  const auto get_error_message = [&](const std::string& text) -> std::string {
    try {
      return read_frame_file(directory.write("frame.json", text)).get_assumed_position().name();
    } catch (const InputError& error) {
      return error.what();
    }
  };
  CHECK(
      contains(get_error_message("[[1, 2]]"), "frame.json: a frame must be 64 rows of 64 numbers"));
  CHECK(contains(get_error_message("{}"), "frame.json: it contains no frame"));
  CHECK(contains(get_error_message(nlohmann::json(Frame{}).dump()), "neither an official level"));
  CHECK(contains(get_error_message(
                     nlohmann::json(generate_level("m0r0", 0, LevelSize::kLarge).frame()).dump()),
                 "up to 21 cells"));
}

TEST_CASE("actions and a budget apply to every candidate state") {
  FrameReading reading = read_rendered_frame(load_level("m0r0-1"));
  reading.play("up up");
  reading.set_budget(40);
  CHECK(contains_position(reading.positions, load_level_after("m0r0-1", "act up up"), false));
  CHECK(reading.get_assumed_position().remaining() == 38);
}

}  // namespace arcsolve::testing
