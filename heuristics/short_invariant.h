#pragma once

#include <string>

#include "heuristics/core/verified_witness.h"

namespace arcsolve {

// Returns `verified_witness` as a few lines in the invariant language that `check` accepts, or an
// empty string if none is found.
std::string find_short_invariant(const Position& position, const VerifiedWitness& verified_witness,
                                 Effort& effort);

}  // namespace arcsolve
