// The files that a search reads and writes, for the PathGuard.
#pragma once

#include <array>
#include <string_view>

#include "games/position.h"
#include "portfolio/search_options.h"
#include "solver/core/path_guard.h"

namespace arcsolve {

// The entries that a search creates in its work directory, as fnmatch(3) patterns.
inline constexpr std::array<std::string_view, 4> kWorkDirectoryEntries = {"lock", "manifest",
                                                                          "tables", "round-*"};

// A guard with the level's file, options.work_dir and options.certificate. Throws InputError if
// they conflict.
inline PathGuard guard_search_paths(const Position& position, const SearchOptions& options) {
  PathGuard guard;
  guard.add_input(position.level().source_path);
  if (options.work_dir) {
    guard.add_output_directory(*options.work_dir, kWorkDirectoryEntries, "work_dir");
  }
  if (options.certificate) guard.add_output(*options.certificate, "certificate");
  return guard;
}

}  // namespace arcsolve
