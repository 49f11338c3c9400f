#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "games/position.h"

namespace arcsolve {

// Parses `text` in any notation of docs/commands.md. The actions must be applicable in sequence
// from `start`. An InputError names `source`, the action's one-based index and the cause.
std::vector<Action> parse_actions(const Position& start, std::string_view text,
                                  std::string_view source = "actions");

// As parse_actions(), but returns toolkit actions. Pixel coordinates in `text` are preserved, so
// the result also applies to positions whose selection or margin differs from that of `start`.
std::vector<ArcAction> parse_arc_actions(const Position& start, std::string_view text,
                                         std::string_view source = "actions");

// As parse_actions(), for a list that advances to the next of `levels` after each win, and in which
// RESET restarts the current level. Returns the last attempt at each level reached.
std::vector<std::vector<Action>> parse_game_actions(std::span<const Position> levels,
                                                    std::string_view text, std::string_view source);

// Throws InputError unless the last action of `plan` wins from `start`, within its budget and its
// constraints. The message names `source`, the action's one-based index and the cause.
void validate_plan(const Position& start, std::span<const Action> plan, std::string_view source);

// Returns whether `text` parses as a list of known actions, independently of any level.
bool is_action_list(std::string_view text);

}  // namespace arcsolve
