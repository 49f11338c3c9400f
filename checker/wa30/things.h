// wa30 in the terms of the invariant language.
#pragma once

#include <vector>

#include "checker/invariant/entities.h"
#include "games/wa30/level.h"

namespace arcsolve::invariant {
class InductionCheck;
}  // namespace arcsolve::invariant

namespace arcsolve::wa30 {

// `state` may be partial, with fewer entities than the level.
invariant::Entities things_of(const State& state);
State state_of(const Level& level, RuleSet rules, const invariant::Entities& entities);
std::vector<invariant::Pose> poses_in(const Level& level, RuleSet rules, invariant::Kind kind);
void examine_moves(const Level& level, invariant::InductionCheck& induction_check);

}  // namespace arcsolve::wa30
