// The extension points that heuristics/game_witnesses.h calls.
#pragma once

#include <memory>
#include <optional>

#include "heuristics/core/refinement.h"
#include "heuristics/core/verified_witness.h"

namespace arcsolve::wa30 {

std::optional<VerifiedWitness> find_quick_argument(const Level& level, const Position& position,
                                                   Effort& effort);

// The refiner keeps a reference to `position`.
std::unique_ptr<Refiner> make_refiner(const Level& level, const Position& position);

}  // namespace arcsolve::wa30
