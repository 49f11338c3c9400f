// Helpers for read_state(), the inverse of a game's to_json(). All errors are InputErrors.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "games/common/level_file.h"

namespace arcsolve {

// Throws an InputError that names `key`, the actual `value` and the `expected` form.
[[noreturn]] void reject_field(std::string_view key, const nlohmann::json& value,
                               std::string_view expected);

Cell read_cell(const LevelBase& level, std::string_view key, const nlohmann::json& value);

// Returns state[key], which must be an array of `size` elements.
const nlohmann::json& read_list(const nlohmann::json& state, std::string_view key,
                                std::size_t size);

}  // namespace arcsolve
