// Verification of certificates and invariants.
#pragma once

#include <filesystem>
#include <string_view>

#include "checker/core/verdict.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve {

// Verifies a certificate's claim against the rules. Throws InputError if the file is corrupt.
Verdict check_certificate(const Position& position, const std::filesystem::path& certificate,
                          const Limits& limits = {});

// Checks that an invariant makes the position unwinnable. Throws InputError if it is malformed.
Verdict check_invariant(const Position& position, std::string_view expression,
                        const Limits& limits = {});

nlohmann::ordered_json to_json(const Position& position, const Verdict& verdict);

}  // namespace arcsolve
