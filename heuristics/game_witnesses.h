// Dispatches to each game's part of the search for unsolvability witnesses.
#pragma once

#include <memory>
#include <optional>

#include "heuristics/core/refinement.h"
#include "heuristics/core/verified_witness.h"

namespace arcsolve {

// Tries the static analyses, which take only a few passes over the map. May throw LimitReached.
std::optional<VerifiedWitness> find_quick_argument(const Position& position, Effort& effort);

// Returns null for a game without abstractions. The refiner keeps a reference to `position`.
std::unique_ptr<Refiner> make_refiner(const Position& position);

}  // namespace arcsolve
