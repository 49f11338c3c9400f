// The screen layout of `play`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/play_advisor.h"
#include "app/cli/terminal.h"
#include "app/cli/terminal_keys.h"
#include "games/position.h"

namespace arcsolve::cli {

std::vector<std::string> render_play_screen(const Terminal& terminal, const Position& position,
                                            const Advice& advice, bool with_hint);

// Returns the board cell at `click`, or nullopt if `click` is outside the visible board.
std::optional<Cell> find_clicked_cell(const Terminal& terminal, const Position& position,
                                      Click click);

}  // namespace arcsolve::cli
