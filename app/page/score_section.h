// The breakdown of a run's 100 points by level.
#pragma once

#include <string>

#include "app/page/page.h"

namespace arcsolve::page {

// The points that the level lost, or its bonus.
SummaryField make_points_field(const Report& report, const GradedLevel& level);

// Returns a sentence, with a leading space, on the points lost to unplayed levels. Empty if all
// levels were played.
std::string format_unplayed_levels(const Report& report);

Section make_score_section(const Report& report);

}  // namespace arcsolve::page
