#pragma once

#include <vector>

#include "checker/wa30/abstraction.h"

namespace arcsolve::wa30 {

// Returns candidate precisions: no cells, each narrow passage, and then all passages together.
std::vector<Precision> list_precision_candidates(const Level& level, RuleSet rules,
                                                 const State& state);

}  // namespace arcsolve::wa30
