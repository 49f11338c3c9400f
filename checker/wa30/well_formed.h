#pragma once

#include <optional>
#include <string>

#include "games/common/rule_set.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// Well-formed: the level's doughnuts and moles, each on terrain that it may enter, and no two on a
// cell. Under the model the player may also stand on a fence. Only thieves are knocked out. Each
// holder has a doughnut at its offset, and no doughnut has two holders.
std::optional<std::string> find_flaw(const Level& level, RuleSet rules, const State& state);

inline const Board& get_player_terrain(const Level& level, RuleSet rules) {
  return rules == RuleSet::kModel ? level.carryable : level.walkable;
}

}  // namespace arcsolve::wa30
