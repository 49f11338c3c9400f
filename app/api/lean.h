// Results as self-contained Lean 4 files, which Lean's kernel verifies without trusting this code.
// Each function throws InputError if the game is over, or if the proof would exceed the size limit
// in docs/lean.md.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "games/position.h"
#include "lean/lean_file.h"
#include "portfolio/search_options.h"

namespace arcsolve {

// Proves `winnable` from the best plan that solve() finds, or that `position` is unwinnable.
LeanFile make_lean_file_from_search(const Position& position, const SearchOptions& options = {});

// Proves `winnable`. Throws InputError if `plan` is not applicable.
LeanFile make_lean_file_from_plan(const Position& position, std::span<const Action> plan);

// Proves the certificate's claim. Throws InputError if the file is corrupt.
LeanFile make_lean_file_from_certificate(const Position& position,
                                         const std::filesystem::path& certificate,
                                         const Limits& limits = {});

// Proves that the invariant always holds, and that `position` is unwinnable with any budget. Throws
// InputError if `expression` is malformed.
LeanFile make_lean_file_from_invariant(const Position& position, std::string_view expression,
                                       const Limits& limits = {});

// Omits the Lean source text.
nlohmann::ordered_json to_json(const Position& position, const LeanFile& file);

}  // namespace arcsolve
