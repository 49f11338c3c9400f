#pragma once

#include <nlohmann/json_fwd.hpp>

#include "games/position.h"

namespace arcsolve {

// The position with some fields of its to_state_json() replaced by those of the object `fields`.
// Throws InputError if one is unknown or malformed, or if the state cannot occur. `used` and
// `last_action_won` are as for Position::with_state().
Position with_state_fields(const Position& position, const nlohmann::json& fields, int used,
                           bool last_action_won = false);

}  // namespace arcsolve
