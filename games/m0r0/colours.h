// The palette indices of m0r0. Wall colours are set per level.
#pragma once

#include <array>

#include "games/common/frame.h"

namespace arcsolve::m0r0::colours {

inline constexpr Colour kFloor = 5;
inline constexpr std::array<Colour, 3> kDoors = {14, 12, 15};  // closed doors and their switches
inline constexpr Colour kHazard = 8;
inline constexpr Colour kMark = 9;
inline constexpr Colour kSelectedMark = 11;
inline constexpr Colour kSquare = 10;
inline constexpr Colour kInactiveSquare = 1;  // while a mark is selected
inline constexpr Colour kBarRemaining = 5;
inline constexpr Colour kBarSpent = 0;

constexpr Colour get_hazard_colour(Pixel pixel) {
  return (pixel.x + pixel.y) % 2 == 1 ? kFloor : kHazard;
}

// Returns the index into Level::colours of the wall colour at `pixel`.
constexpr int get_wall_colour_index(Pixel pixel) { return pixel.x < kScreenSide / 2 ? 0 : 1; }

}  // namespace arcsolve::m0r0::colours
