// Computes the toolkit's score and the per-level totals.
#pragma once

#include <cstddef>
#include <limits>

#include "app/grade/report.h"
#include "app/grade/tracker.h"

namespace arcsolve {

// Reports on the observations so far, without searches. The totals cover every step, but the levels
// list at most `max_steps` steps in total.
Report make_report(const Tracker& tracker,
                   std::size_t max_steps = std::numeric_limits<std::size_t>::max());

}  // namespace arcsolve
