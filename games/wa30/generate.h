#pragma once

#include <cstdint>
#include <string>

#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// As random_level(), but in the official style, with an expected plan length of about `length`.
std::string make_styled_level(GameTag<Level> game, std::uint64_t seed, int length);

}  // namespace arcsolve::wa30
