// The fallback renderer for games without draw().
#pragma once

#include <span>
#include <string>

#include "games/common/frame.h"

namespace arcsolve {

// Fills each cell with a solid colour derived from its glyph.
Frame draw_glyphs(std::span<const std::string> rows, Viewport view);

}  // namespace arcsolve
