// Shortest plans. Lengths and bounds count the actions from the given position.
#pragma once

#include <span>

#include "games/position.h"
#include "portfolio/search_options.h"
#include "portfolio/solution.h"

namespace arcsolve {

// The result is no longer than `initial_plan`, unless that is empty. Throws InputError if
// `position` is already won, `options` is invalid, or `initial_plan` does not win.
Solution solve(const Position& position, const SearchOptions& options = {},
               Algorithm algorithm = Algorithm::kAuto, std::span<const Action> initial_plan = {});

}  // namespace arcsolve
