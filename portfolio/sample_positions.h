#pragma once

#include <cstddef>
#include <vector>

#include "checker/core/level_space.h"
#include "solver/search/search.h"

namespace arcsolve {

// Samples `count` positions from the frontier of `search`.
inline std::vector<Position> sample_positions(const Search& search, const LevelSpace& space,
                                              std::size_t count, Random& random) {
  std::vector<Position> positions;
  positions.reserve(count);
  for (const AnyKey& key : search.sample_frontier(count, random))
    positions.push_back(space.to_position(key));
  return positions;
}

}  // namespace arcsolve
