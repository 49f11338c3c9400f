// The files that grading reads and writes, for the PathGuard.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "app/grade/custom_game.h"
#include "solver/core/path_guard.h"

namespace arcsolve {

// A guard with `recordings`, the files of `game`, and the oracles' files in `work_directory`, which
// the option `work_option_name` supplied.
PathGuard make_grade_path_guard(const auto& recordings, const std::optional<CustomGame>& game,
                                const std::optional<std::filesystem::path>& work_directory,
                                std::string_view work_option_name) {
  PathGuard guard;
  for (const auto& recording : recordings) guard.add_input(recording);
  if (game) {
    for (const std::filesystem::path& path : game->source_paths) guard.add_input(path);
  }
  if (work_directory) {
    guard.add_output_directory(*work_directory, kOracleDirectoryEntries, work_option_name);
  }
  return guard;
}

}  // namespace arcsolve
