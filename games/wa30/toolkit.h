#pragma once

#include <array>

#include "games/common/toolkit.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// ARC's `baseline_actions` for each official level, from the games' metadata of April 2026.
inline constexpr std::array kBaselines = {71, 119, 183, 98, 368, 68, 79, 442, 415};

inline constexpr std::array kVersions = {GameVersion{"wa30-ee6fef47", kBaselines}};

constexpr ToolkitTraits toolkit_traits(const Level& /*level*/) { return {kVersions}; }

}  // namespace arcsolve::wa30
