// Loads built-in official levels, level files and TOML text. Each function that returns a Position
// returns the initial one under the official rules. All errors are InputErrors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"

namespace arcsolve {

// Returns "wa30-1", ... in order. A non-empty `game` restricts the result to that game.
std::vector<std::string> get_official_level_names(std::string_view game = "");

// `source` identifies `toml` in error messages, and is the default for the level's `name`.
Position parse_level(std::string_view toml, const std::string& source = "level");

// `name_or_path` is a built-in name (case-insensitive) or the path of a TOML file.
Position load_level(const std::string& name_or_path);

}  // namespace arcsolve
