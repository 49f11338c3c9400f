// Seeded random levels, identical on every machine. They are valid, but may be unsolvable.
#pragma once

#include <cstdint>
#include <string_view>

#include "games/position.h"

namespace arcsolve {

// Throws InputError for an unknown game.
Position generate_level(std::string_view game, std::uint64_t seed,
                        LevelSize size = LevelSize::kSmall);
// Returns a level in the official style, with an expected plan length of about `length`.
Position generate_styled_level(std::string_view game, std::uint64_t seed, int length);

}  // namespace arcsolve
