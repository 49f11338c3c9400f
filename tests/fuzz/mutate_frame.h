#pragma once

#include "tests/fuzz/fuzzer.h"

namespace arcsolve::fuzzing {

// Changes a pixel, or copies or swaps whole cells, which often gives a frame of another level.
inline void mutate_frame(Frame& frame, const Position& position, FuzzInput& input) {
  const int mutation_kind = input.consume_index(4);
  if (mutation_kind == 0) {
    input.pick_element(input.pick_element(frame)) =
        static_cast<std::uint8_t>(input.consume_index(16));
    return;
  }
  const Viewport view = position.get_viewport();
  const auto pick_cell_corner = [&] {
    const int row = input.consume_index(position.level().rows);
    return Pixel{view.origin.x + input.consume_index(position.level().cols) * view.scale,
                 view.origin.y + row * view.scale};
  };
  const Pixel from = pick_cell_corner();
  const Pixel to = pick_cell_corner();
  for (int dy = 0; dy < view.scale; ++dy) {
    for (int dx = 0; dx < view.scale; ++dx) {
      auto& source = frame[from.y + dy][from.x + dx];
      auto& target = frame[to.y + dy][to.x + dx];
      if (mutation_kind == 1) std::swap(source, target);
      if (mutation_kind > 1) target = source;
    }
  }
}

}  // namespace arcsolve::fuzzing
