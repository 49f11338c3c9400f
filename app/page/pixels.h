// Differences between frames.
#pragma once

#include <string>
#include <vector>

#include "games/position.h"

namespace arcsolve::page {

// Draws the frame with a full budget bar, so that it depends only on the board.
Frame draw_board_frame(const Position& position);

// Returns the cells whose glyph or pixels differ, in row-major order.
std::vector<Cell> find_changed_cells(const Position& before, const Position& after);

// Encodes the pixels in row-major order. A number skips that many pixels, and a letter's offset
// from `a` is the XOR of the next pixel's two colours, so the patch is its own inverse.
std::string encode_frame_patch(const Frame& before, const Frame& after);

}  // namespace arcsolve::page
