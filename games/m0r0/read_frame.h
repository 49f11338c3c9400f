// Frame parsing: the inverse of draw().
#pragma once

#include <array>
#include <vector>

#include "games/common/read_frame.h"
#include "games/m0r0/level.h"

namespace arcsolve::m0r0 {

// On larger maps a mark consists only of its border, and is invisible.
inline constexpr int kMaxReadableSide = 21;
constexpr int get_max_readable_side(GameTag<Level> /*game*/) { return kMaxReadableSide; }

constexpr auto hidden_fields(const Level& /*level*/) {
  return std::array{HiddenField{"direct", "which square is the direct one"},
                    HiddenField{"open_doors", "whether a hidden door is open"}};
}

int read_bar(const Level& level, const Frame& frame);

// Returns the states of `level` that match `frame`, in ascending distance from `reference`.
std::vector<State> read_states(const Level& level, const Frame& frame, const State& reference);

// Returns the levels whose initial frame may be `frame`: one hypothesis per map size, in ascending
// area.
std::vector<LevelHypothesis> sketch_opening(GameTag<Level> game, const Frame& frame);

}  // namespace arcsolve::m0r0
