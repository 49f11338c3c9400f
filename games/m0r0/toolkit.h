#pragma once

#include <array>

#include "games/common/toolkit.h"
#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {

// ARC's `baseline_actions` for each official level, from the games' metadata of April 2026.
inline constexpr std::array kBaselines = {30, 111, 203, 26, 500, 237};

inline constexpr std::array kOlderBaselines = {30, 209, 83, 86, 436, 126};
inline constexpr std::array kVersions = {GameVersion{"m0r0-492f87ba", kBaselines},
                                         GameVersion{"m0r0-dadda488", kOlderBaselines}};

constexpr ToolkitTraits toolkit_traits(const Level& /*level*/) {
  return {kVersions, get_rule_bit(Rule::kHazardResets)};
}

}  // namespace arcsolve::m0r0
