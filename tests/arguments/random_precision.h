#pragma once

#include <string>

#include "checker/m0r0/abstraction.h"
#include "checker/wa30/abstraction.h"
#include "games/position.h"
#include "solver/core/random.h"

namespace arcsolve::testing {

// Returns the serialized precision of a random abstraction of `position`.
inline std::string make_random_precision(const Position& position, Random& random) {
  const auto draw_mask = [&](int bit_count) { return random.draw_bits() % (Word{1} << bit_count); };
  if (const auto* level_state = position.get_level_state<m0r0::Level>()) {
    const int mark_count = level_state->state.mark_count;
    return m0r0::Precision{static_cast<std::uint8_t>(draw_mask(mark_count)),
                           static_cast<std::uint8_t>(draw_mask(mark_count)),
                           static_cast<std::uint8_t>(draw_mask(1))}
        .write();
  }
  const auto& [level, state] = *position.get_level_state<wa30::Level>();
  wa30::Precision precision = {
      .doughnuts = static_cast<std::uint32_t>(draw_mask(state.doughnut_count)),
      .moles = static_cast<std::uint8_t>(draw_mask(state.mole_count))};
  const int percent = 30 * random.draw_int(0, 2);
  level->carryable.for_each([&](wa30::CellIndex cell_index) {
    if (random.draw_bool(percent)) precision.cells |= wa30::Board::from_cell(cell_index);
  });
  return precision.write();
}

}  // namespace arcsolve::testing
