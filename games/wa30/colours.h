// The scale and palette indices of wa30.
#pragma once

#include "games/common/frame.h"
#include "games/wa30/board.h"

namespace arcsolve::wa30 {

inline constexpr int kScale = kScreenSide / kSide;  // cell side length in pixels

namespace colours {

inline constexpr Colour kFloor = 1;
inline constexpr Colour kWall = 5;
inline constexpr Colour kVoid = 4;
inline constexpr Colour kZone = 2;  // a nest, or the inside of a container
inline constexpr Colour kContainerEdge = 9;

inline constexpr Colour kPlayer = 14;
inline constexpr Colour kPlayerFront = 0;
inline constexpr Colour kHelper = 12;
inline constexpr Colour kThief = 15;
inline constexpr Colour kFacedThiefBorder = 11;

inline constexpr Colour kDoughnut = 9;
inline constexpr Colour kPlayerHeldBorder = 0;
inline constexpr Colour kFacedBorder = 3;
inline constexpr Colour kMoleHeldBorder = 5;
inline constexpr Colour kUnheldBorder = 4;

inline constexpr Colour kBarRemaining = 7;
inline constexpr Colour kBarSpent = 4;

}  // namespace colours
}  // namespace arcsolve::wa30
