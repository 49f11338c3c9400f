// Frame parsing: the inverse of draw().
#pragma once

#include <array>
#include <vector>

#include "games/common/action.h"
#include "games/common/read_frame.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

constexpr auto hidden_fields(const Level& /*level*/) {
  return std::array{HiddenField{"doughnuts", "the doughnuts' numbers", true},
                    HiddenField{"helpers", "the helpers' numbers or loads"},
                    HiddenField{"thieves", "the thieves' numbers or loads"}};
}

// Returns whether `state` has a present mole and several doughnuts.
bool depends_on_entity_ids(const State& state);
// Returns whether a mole selects among several doughnuts in the turn that `action` starts.
bool reads_entity_ids(const Level& level, RuleSet rules, const State& state, Action action);
bool is_same_up_to_ids(const State& first, const State& second);

int read_bar(const Level& level, const Frame& frame);

// Returns the states of `level` that match `frame`, in ascending distance from `reference`. They
// cover every permutation of the moles, but only one of the doughnuts: each has the id of the
// nearest doughnut of `reference`.
std::vector<State> read_states(const Level& level, const Frame& frame, const State& reference);

// Returns the levels whose initial frame may be `frame`, with doughnut ids in row-major order.
std::vector<LevelHypothesis> sketch_opening(GameTag<Level> game, const Frame& frame);

}  // namespace arcsolve::wa30
