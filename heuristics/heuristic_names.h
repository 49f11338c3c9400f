// The values of --heuristic.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace arcsolve {

enum class BoundStrength : std::uint8_t;

// "auto" and "none", then the game's names for the other BoundStrengths, if it has any.
std::vector<std::string_view> get_heuristic_names(std::string_view game);

// Throws InputError unless `name` is one of get_heuristic_names(game).
BoundStrength parse_heuristic(std::string_view game, std::string_view name);

}  // namespace arcsolve
