#pragma once

#include <algorithm>
#include <vector>

#include "games/position.h"
#include "games/position_equality.h"

namespace arcsolve::testing {

inline Position normalize_doughnut_ids(const Position& position) {
  const auto* level_state = position.get_level_state<wa30::Level>();
  if (level_state == nullptr) return position;
  wa30::State state = level_state->state;
  std::ranges::sort(state.get_doughnuts());
  return position.with_state<wa30::Level>(state, position.used());
}

inline bool contains_position(const std::vector<Position>& candidates, const Position& expected,
                              bool ignore_doughnut_ids) {
  return std::ranges::any_of(candidates, [&](const Position& candidate) {
    return candidate.name() == expected.name() && candidate.used() == expected.used() &&
           (ignore_doughnut_ids
                ? is_same_state(normalize_doughnut_ids(candidate), normalize_doughnut_ids(expected))
                : is_same_state(candidate, expected));
  });
}

}  // namespace arcsolve::testing
