// Parses and solves a frame: any position of an official level, or the initial frame of another
// level. A frame can match several candidate positions.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/read_frame.h"
#include "games/constraint_text.h"
#include "games/position.h"
#include "portfolio/solution.h"

namespace arcsolve {

struct FrameReading {
  std::vector<Position> positions;  // never empty; the assumed one is first
  bool official = false;            // whether the level is a built-in one
  bool complete = true;             // false if `positions` omits some candidates
  bool numbers_open = false;        // each position represents all permutations of doughnut ids
  std::vector<Assumption> assumptions;

  [[nodiscard]] const Position& get_assumed_position() const { return positions.front(); }
  // Returns one sentence per assumption.
  [[nodiscard]] std::vector<std::string> format_notes() const;

  // These update every position. `actions` has the syntax of parse_actions().
  void set_budget(std::optional<int> budget);
  void play(std::string_view actions);
  void set_constraints(const ConstraintOptions& options);  // call it after play()
};

// `source` identifies the frame in an InputError, and names its level if that is unknown. A bounded
// search from an official level's initial state removes unreachable candidates.
FrameReading read_frame(const Frame& frame, RuleSet rules = RuleSet::kOfficial,
                        const Limits& limits = {}, const std::string& source = "frame");

// Returns whether `name` ends in ".json".
bool is_frame_file(const std::string& name);

// `json` is a 64x64 array, a list of them (the last is used), an API response or a recorded line.
FrameReading read_frame_json(std::string json, RuleSet rules = RuleSet::kOfficial,
                             const Limits& limits = {}, const std::string& source = "frame");
FrameReading read_frame_file(const std::filesystem::path& path, RuleSet rules = RuleSet::kOfficial,
                             const Limits& limits = {});

struct FrameSolution {
  FrameReading reading;
  // The plan is for reading.get_assumed_position(). The lower bound holds for every candidate, and
  // the status is kOptimal or kUnwinnable only if it does too. Otherwise, `reason` explains why.
  Solution solution;
  SolveStatus assumed_status = SolveStatus::kUnknown;  // for reading.get_assumed_position() alone

  [[nodiscard]] const Position& get_position() const { return reading.get_assumed_position(); }
};

// The limits in `options` apply to all candidates in total. Throws InputError as solve() does, and
// if `options` requests a certificate, which is checked against a level and not a frame.
// `initial_plan` is for the assumed position.
FrameSolution solve_frame(FrameReading reading, const SearchOptions& options = {},
                          Algorithm algorithm = Algorithm::kAuto,
                          std::span<const Action> initial_plan = {});

// Returns the JSON fields of a solved level, and `frame` as specified in docs/frames.md.
nlohmann::ordered_json to_json(const FrameSolution& solved);

}  // namespace arcsolve
