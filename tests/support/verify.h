// Runs scripts/verify. Tests that use it are skipped unless `lean` is on the PATH.
#pragma once

#include <string>
#include <vector>

#include "games/position.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

bool has_lean();

CommandResult run_verify(std::vector<std::string> arguments);

// Verifies `certificate` for the position reached from `start` by `action_prefix`.
CommandResult verify_certificate(const Position& start, const std::string& certificate,
                                 const std::string& action_prefix = "");

}  // namespace arcsolve::testing
