// Finds the candidate levels for the initial frame of a level that is not built in.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/frames/frames.h"

namespace arcsolve {

inline constexpr std::string_view kBudgetAssumptionName = "the budget";

// The returned positions have no budget, and are named after `source`.
std::optional<FrameReading> read_unknown_level(const Frame& frame, RuleSet rules,
                                               const std::string& source);

}  // namespace arcsolve
