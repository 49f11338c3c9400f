// The m0r0 overloads that heuristics/game_witnesses.h dispatches to.
#pragma once

#include <memory>
#include <optional>

#include "heuristics/core/refinement.h"
#include "heuristics/core/verified_witness.h"

namespace arcsolve::m0r0 {

std::optional<VerifiedWitness> find_quick_argument(const Level& level, const Position& position,
                                                   Effort& effort);

// The refiner holds a reference to `position`.
std::unique_ptr<Refiner> make_refiner(const Level& level, const Position& position);

}  // namespace arcsolve::m0r0
