// The legend of wa30 for HTML pages.
#pragma once

#include "games/common/legend.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

Legend legend(const Level& level);

}  // namespace arcsolve::wa30
