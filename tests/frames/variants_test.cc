// Frames that the real games draw differently from version to version, or from level to level.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "app/frames/frame_states.h"
#include "app/frames/frames.h"
#include "games/action_list.h"
#include "games/levels.h"
#include "solver/core/files.h"
#include "tests/frames/candidate_states.h"
#include "tests/frames/hashes.h"
#include "tests/frames/variants.h"
#include "tests/oracle/search_limits.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

// clicks.jsonl.gz is a sample of the reference data: one trace each of levels 3, 4 and 6 in each
// version.
TEST_CASE(
    "traces with clicks anywhere on the screen have the real engine's frames in both versions") {
  const auto traces =
      read_json_lines(has_shared_data() ? get_shared_path("conformance/clicks.jsonl.gz")
                                        : ARCSOLVE_SOURCE_DIR "/tests/frames/clicks.jsonl.gz");
  REQUIRE(traces.size() == (has_shared_data() ? 96 : 6));
  std::string pixels;
  std::string expected_hashes;
  for (const nlohmann::json& trace : traces) {
    Position position = parse_record_level(trace);
    const std::vector<Action> actions = parse_actions(position, trace["actions"].dump());
    REQUIRE(actions.size() == trace["frames"].size());
    for (std::size_t step = 0; step < actions.size(); ++step) {
      position.apply(actions[step]);
      const Frame frame =
          trace["version"] == "m0r0-dadda488" ? draw_doors_over_marks(position) : position.frame();
      for (const auto& row : frame) pixels.append(row.begin(), row.end());
      expected_hashes += trace["frames"][step].get<std::string>() + '\n';
      REQUIRE(position.draw_in_style_of(frame) == frame);
      REQUIRE(contains_position(find_matching_positions(position, frame), position, false));
    }
    CHECK(to_string(position.outcome()) == trace["outcome"].get<std::string>());
  }
  CHECK((hash_frames(pixels) == expected_hashes));
}

TEST_CASE("a closed door over a mark is read in an official level") {
  const Position start = load_level("m0r0-6");
  const Position selected =
      start.after(parse_actions(start, kMarkUnderDoorActions + std::string(" click:6,9")));
  for (const Position& expected :
       {start.after(parse_actions(start, kMarkUnderDoorActions)), selected}) {
    const Frame frame = draw_doors_over_marks(expected);
    REQUIRE(frame != expected.frame());
    CHECK(contains_position(
        read_frame(frame, RuleSet::kOfficial, make_limited_options().limits).positions, expected,
        false));
  }
}

TEST_CASE("closed doors over marks hide which mark is selected") {
  const Position start = make_level_from_map("m0r0", "AGO.B", "marks = [[0, 1], [0, 2]]");
  const Position first = start.after(parse_actions(start, "click:0,1"));
  const Position second = start.after(parse_actions(start, "click:0,2"));
  const std::vector<Position> candidates =
      find_matching_positions(start, draw_doors_over_marks(first));
  CHECK(contains_position(candidates, first, false));
  CHECK(contains_position(candidates, second, false));
  CHECK_FALSE(contains_position(candidates, start, false));

  const Position initial = read_frame(draw_doors_over_marks(start)).get_assumed_position();
  CHECK(initial.level().map == start.level().map);
  CHECK(is_same_state(initial, start));
}

TEST_CASE("the entity that the player faces is highlighted only after the first action") {
  struct Case {
    const char* rows;
    Colour initial_border;
    Colour later_border;
  };
  for (const Case& test_case : {Case{"PD.H", 4, 3}, Case{"Pt#DH", 15, 11}}) {
    CAPTURE(test_case.rows);
    const Position start =
        make_level_from_map("wa30", test_case.rows, "facing = 'right'\nbudget = 200");
    const Position later = start.after(parse_actions(start, "right"));
    REQUIRE(is_same_state(later, start));
    CHECK(start.frame()[0][4] == test_case.initial_border);
    CHECK(later.frame()[0][4] == test_case.later_border);

    const std::vector<Position> candidates = find_matching_positions(later, start.frame());
    REQUIRE(candidates.size() == 1);
    CHECK(candidates[0].used() == 0);
    CHECK(later.draw_in_style_of(start.frame()) != start.frame());
    for (const Frame& frame : {start.frame(), later.frame()}) {
      CHECK(is_same_state(read_frame(frame).get_assumed_position(), start));
    }
  }
}

TEST_CASE("adjacent containers may each have their own outline") {
  const Position start = make_level_from_map("wa30", "P.D.HH ....H.", "budget = 20");
  Frame frame = start.frame();
  for (const Cell cell : {Cell{0, 4}, Cell{0, 5}, Cell{1, 4}}) {
    fill_bordered(frame, start.get_viewport().get_corner(cell), 4, 2, 9);
  }
  CHECK(start.draw_in_style_of(frame) == frame);
  CHECK(contains_position(find_matching_positions(start, frame), start, false));
  CHECK(read_frame(frame).get_assumed_position().get_level_state<wa30::Level>()->level->zones ==
        start.get_level_state<wa30::Level>()->level->zones);
  frame[1][19] = 2;  // a gap in the line between cells 0,4 and 0,5
  CHECK(start.draw_in_style_of(frame) != frame);
}

TEST_CASE("a container's outline does not rule out another container under an entity") {
  const FrameReading reading = read_frame(make_level_from_map("wa30", "P.DH").frame());
  CHECK(reading.get_assumed_position().level().map[0][2] == '.');
  CHECK(std::ranges::any_of(reading.positions, [](const Position& candidate) {
    return candidate.level().map[0][2] == 'H';
  }));
}

TEST_CASE("the real engine's frames of third-party levels are read and solved" *
          doctest::skip(!has_shared_data())) {
  for (const auto& [name, length] :
       {std::pair("starts-facing-doughnut", 5U), std::pair("touching-containers", 7U)}) {
    CAPTURE(name);
    const std::string stem = get_shared_path("faults") / name;
    const FrameSolution solved =
        solve_frame(read_frame_file(stem + ".json"), make_limited_options());
    CHECK(solved.get_position().rows() == load_level(stem + ".toml").rows());
    CHECK(solved.solution.actions.size() == length);
  }
  const std::string stem = get_shared_path("faults/starts-facing-doughnut");
  CHECK((nlohmann::json(load_level(stem + ".toml").frame()) ==
         nlohmann::json::parse(read_file(stem + ".json", 1 << 20))));
}

}  // namespace arcsolve::testing
