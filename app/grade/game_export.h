// A CustomGame as a directory that the ARC-AGI-3 toolkit loads: metadata.json and a Python file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/grade/custom_game.h"

namespace arcsolve {

// Empty if `directory` has no metadata.json. Throws InputError if export_game() did not write that.
std::optional<CustomGame> read_exported_game(const std::filesystem::path& directory);

// Throws InputError if export_game() would reject `name`, `directory` or the number of levels.
void validate_export(const CustomGame& game, const std::string& name,
                     const std::filesystem::path& directory);

// Returns the `game_id`. Atomically replaces an earlier export with the same `name`. Throws
// InputError if a level has no baseline, or `directory` contains another game.
std::string export_game(const CustomGame& game, const std::string& name,
                        const std::filesystem::path& directory);

}  // namespace arcsolve
