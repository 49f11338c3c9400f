#pragma once

#include <nlohmann/json_fwd.hpp>

#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// The inverse of to_json(). All entities are on the map, but the state may not be well-formed.
State read_state(const Level& level, const nlohmann::json& json);

}  // namespace arcsolve::wa30
