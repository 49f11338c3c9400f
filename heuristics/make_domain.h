#pragma once

#include <memory>
#include <string_view>

#include "heuristics/core/domain.h"
#include "heuristics/heuristic_names.h"

namespace arcsolve {

// Throws InputError for an unknown name.
std::unique_ptr<Domain> make_domain(const Position& position, std::string_view heuristic,
                                    Effort& effort);

}  // namespace arcsolve
