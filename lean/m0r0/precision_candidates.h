#pragma once

#include <vector>

#include "checker/m0r0/abstraction.h"

namespace arcsolve::m0r0 {

// Returns candidate precisions, cheapest first. Each tracks the marks with the smallest regions.
std::vector<Precision> list_precision_candidates(const Level& level, RuleSet rules,
                                                 const State& state);

}  // namespace arcsolve::m0r0
