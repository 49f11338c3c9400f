// Concepts that detect a game's optional functions in the heuristics module. Satisfaction is cached
// per translation unit, so evaluate them only where generated/heuristics.h is included.
#pragma once

#include <cstdint>

#include "games/common/traits.h"

namespace arcsolve {

class Effort;
class Position;
enum class BoundStrength : std::uint8_t;

template <class Level>
concept HasMakeDomain =
    requires(const Level& level, const Position& position, BoundStrength strength, Effort& effort) {
      make_domain(level, position, strength, effort);
    };

template <class Level>
concept HasGetBoundNames = requires(GameTag<Level> game) { get_bound_names(game); };

template <class Level>
concept HasMakeDivergenceBound =
    requires(const Level& level, Effort& effort) { make_divergence_bound(level, effort); };

template <class Level>
concept HasFindQuickArgument =
    requires(const Level& level, const Position& position, Effort& effort) {
      find_quick_argument(level, position, effort);
    };

template <class Level>
concept HasMakeRefiner =
    requires(const Level& level, const Position& position) { make_refiner(level, position); };

}  // namespace arcsolve
