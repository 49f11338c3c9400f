// Converts a certificate, or an invariant, into the evidence that the checker in lean/Verify reads.
// Both functions apply to start.after(prefix). They throw InputError for corrupt input, and for a
// game that has no Lean module.
#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>

#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::lean {

void unpack(const Position& start, std::span<const Action> prefix,
            const std::filesystem::path& certificate_path, Effort& effort, std::FILE* output);

void unpack_invariant(const Position& start, std::span<const Action> prefix,
                      std::string_view expression, Effort& effort, std::FILE* output);

}  // namespace arcsolve::lean
