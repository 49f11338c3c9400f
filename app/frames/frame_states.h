// Finds the positions of a known level that match a frame.
#pragma once

#include <span>
#include <vector>

#include "games/common/read_frame.h"
#include "games/position.h"

namespace arcsolve {

// Returns the matches with the level, rules and budget of `reference`, in ascending distance from
// it. Each state occurs with every step count that the budget bar allows, and with only one
// assignment of entity ids.
std::vector<Position> find_matching_positions(const Position& reference, const Frame& frame);

// Returns the matches in the official level that `frame` shows, if any.
std::vector<Position> find_official_positions(const Frame& frame, RuleSet rules);

// Returns whether transitions may depend on the ids of visually identical entities.
bool depends_on_entity_ids(const Position& position);

std::vector<HiddenField> get_hidden_fields(const Position& position);

struct ReplayResult {
  Position end;
  int played_count = 0;          // less than the action count if the game ended early
  bool used_entity_ids = false;  // whether entity ids determined a transition
};

// Applies `arc_actions` until the game ends. They may come from another candidate position of the
// frame. The game must ignore none of them.
ReplayResult replay_arc_actions(Position position, std::span<const ArcAction> arc_actions);

}  // namespace arcsolve
