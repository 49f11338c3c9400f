#pragma once

#include <memory>

#include "checker/core/level_space.h"

namespace arcsolve {

// Returns the space in which the states of `certificate` are checked, with the heuristic tables
// that it stores.
std::unique_ptr<LevelSpace> make_certified_space(const Position& position,
                                                 const Certificate& certificate, Effort& effort);

}  // namespace arcsolve
