#pragma once

#include <optional>
#include <string>

#include "games/common/rule_set.h"
#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {

// A state is well-formed if the squares and the level's marks are on distinct cells, none of them a
// wall or a hazard; closed doors are allowed. Only the model allows a mark on a switch. The
// selected cell, if any, contains a mark. Any of the level's door colours may be open, but under
// the model exactly those whose switch a square is on.
std::optional<std::string> find_flaw(const Level& level, RuleSet rules, const State& state);

}  // namespace arcsolve::m0r0
