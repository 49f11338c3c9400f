// What the ARC-AGI-3 toolkit reports after an action: a line of a recording, an API response, or
// an event that an agent's harness logged.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "games/position.h"

namespace arcsolve {

inline constexpr int kResetId = 0;
inline constexpr int kClickId = 6;
inline constexpr int kLastActionId = 7;

// Any field may be absent.
struct Observation {
  std::string game_id;
  std::optional<ArcAction> action;
  std::optional<int> levels_completed;
  std::optional<Outcome> outcome;    // of the whole game
  std::optional<Frame> frame;        // the last frame that the action returned
  std::optional<Frame> first_frame;  // set if frame_count > 1
  int frame_count = 0;
  std::optional<int> level_count;
  std::string guid;                // identifies the game session
  std::optional<bool> full_reset;  // the toolkit's server always sends false
  bool is_first_event = false;     // the first event of a log
  bool is_annotation = false;      // known to report no action, such as a summary or an analysis

  [[nodiscard]] bool empty() const { return !action && !frame; }
};

// Describes the expected fields, for the error message about an empty observation.
inline constexpr std::string_view kExpectedFields =
    "an action or a frame: the toolkit's `action_input` or `frame`, or an event's `action_name` or "
    "`board`";

// Parses any of the toolkit's JSON formats, a log event of an agent harness, or a bare frame or
// list of frames. An InputError has no source location. May increase the capacity of `json`.
Observation parse_observation(std::string& json);

// Accepts "RESET", "ACTION3", "GameAction.ACTION3" or "3", in any letter case.
std::optional<int> parse_action_id(std::string_view name);
// Returns "wa30" for "wa30-ee6fef47". Throws InputError if the game is not built in.
std::string parse_game_name(std::string_view game_id);

}  // namespace arcsolve
