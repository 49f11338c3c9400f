#pragma once

#include <string>
#include <vector>

#include "games/position.h"

namespace arcsolve::cli {

// Returns one line per row: coloured if standard output supports colour, else the map's glyphs.
std::string format_board(const Position& position);

// "wa30-1: won after 26 actions (official rules)"
std::string format_outcome(const Position& position);

inline constexpr int kCellWidth = 2;

// Each cell takes kCellWidth characters: its glyph, then CellText::detail.
std::vector<std::string> format_board_lines(const Position& position, bool use_colour);

}  // namespace arcsolve::cli
