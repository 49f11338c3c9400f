// The legend of m0r0 for HTML pages.
#pragma once

#include "games/common/legend.h"
#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {

Legend legend(const Level& level);

}  // namespace arcsolve::m0r0
