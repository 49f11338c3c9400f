#pragma once

#include <span>
#include <string>

#include "games/position.h"

namespace arcsolve {

// The bytes of a looping GIF, 512 pixels square: the screen at the start and after each action.
std::string encode_animation_gif(const Position& start, std::span<const Action> actions);

}  // namespace arcsolve
