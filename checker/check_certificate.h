#pragma once

#include <filesystem>

#include "checker/core/verdict.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve {

// Verifies a certificate's claim about `position` from the rules and the file alone. The status is
// kUnknown if a resource limit is reached. Throws InputError if the file is corrupt.
Verdict check_certificate(const Position& position, const std::filesystem::path& path,
                          Effort& effort);

}  // namespace arcsolve
