// m0r0 in the terms of the invariant language.
#pragma once

#include <vector>

#include "checker/invariant/entities.h"
#include "games/m0r0/level.h"

namespace arcsolve::invariant {
class InductionCheck;
}  // namespace arcsolve::invariant

namespace arcsolve::m0r0 {

// The state may be a part of one, with fewer things than the level.
invariant::Entities things_of(const State& state);
State state_of(const Level& level, RuleSet rules, const invariant::Entities& things);
std::vector<invariant::Pose> poses_in(const Level& level, RuleSet rules, invariant::Kind kind);
void examine_moves(const Level& level, invariant::InductionCheck& inquiry);

}  // namespace arcsolve::m0r0
