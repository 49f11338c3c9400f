// The unsolvability witnesses of wa30.
#pragma once

#include <optional>
#include <string_view>

#include "checker/core/verdict.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::wa30 {

// The values of Witness::kind.
inline constexpr std::string_view kTooFewContainers = "too-few-containers";
inline constexpr std::string_view kClosedCargo = "closed-cargo";

// Requires a well-formed state. Returns std::nullopt if witness.kind is not one of this game's.
std::optional<Verdict> judge(const LevelState<Level>& level_state, RuleSet rules,
                             const Witness& witness, Effort& effort);

}  // namespace arcsolve::wa30
