// Concepts that detect a game's optional functions in the games module, by argument-dependent
// lookup. Satisfaction is cached per translation unit, which spans many files in a unity build, so
// evaluate them only where the game's declarations are visible (generated/games.h).
// lean/GAME/capabilities.cc asserts the value of each concept for a built-in game.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>

#include "games/common/action.h"
#include "games/common/frame.h"
#include "games/common/rule_set.h"
#include "games/common/traits.h"

namespace arcsolve {

// Rules and actions.

template <class Level>
concept HasIsWon =
    requires(const Level& level, const typename Level::State& state) { is_won(level, state); };

template <class State>
concept HasTargetNumber = requires(const State& state, Cell cell) { target_number(state, cell); };

template <class Level>
concept HasFindEquivalenceReason = requires(const Level& level) { find_equivalence_reason(level); };

template <class Level>
concept HasEstimatePlacementCount =
    requires(const Level& level) { estimate_placement_count(level); };

template <class Level>
concept HasToolkitTraits = requires(const Level& level) { toolkit_traits(level); };

// Rendering.

template <class Level>
concept HasViewport = requires(const Level& level) { viewport(level); };

template <class Level>
concept HasDraw = requires(const Level& level, const typename Level::State& state, int bar_length,
                           bool won) { draw(level, state, bar_length, won); };

template <class Level>
concept HasDrawInitialFrame =
    requires(const Level& level, int bar_length) { draw_initial_frame(level, bar_length); };

template <class Level>
concept HasCopyFrameStyle = requires(const Level& level, const typename Level::State& state,
                                     bool won, const Frame& observed, Frame& drawn) {
  copy_frame_style(level, state, won, observed, drawn);
};

template <class Level>
concept HasCellText = requires(const Level& level, const typename Level::State& state, Cell cell,
                               char glyph) { cell_text(level, state, cell, glyph); };

template <class Level>
concept HasLegend = requires(const Level& level) { legend(level); };

// Level generation.

template <class Level>
concept HasRandomLevel = requires(GameTag<Level> game, std::uint64_t seed, LevelSize size) {
  random_level(game, seed, size);
};

template <class Level>
concept HasMakeStyledLevel = requires(GameTag<Level> game, std::uint64_t seed, int length) {
  make_styled_level(game, seed, length);
};

// Reading states and frames.

template <class Level>
concept HasReadState =
    requires(const Level& level, const nlohmann::json& json) { read_state(level, json); };

template <class Level>
concept HasReadStates =
    requires(const Level& level, const Frame& frame, const typename Level::State& state) {
      read_states(level, frame, state);
    };

template <class Level>
concept HasSketchOpening =
    requires(GameTag<Level> game, const Frame& frame) { sketch_opening(game, frame); };

template <class Level>
concept HasGetMaxReadableSide = requires(GameTag<Level> game) { get_max_readable_side(game); };

template <class Level>
concept HasHiddenFields = requires(const Level& level) { hidden_fields(level); };

template <class State>
concept HasDependsOnEntityIds = requires(const State& state) { depends_on_entity_ids(state); };

template <class Level>
concept HasReadsEntityIds =
    requires(const Level& level, RuleSet rules, const typename Level::State& state, Action action) {
      reads_entity_ids(level, rules, state, action);
    };

template <class State>
concept HasIsSameUpToIds =
    requires(const State& first, const State& second) { is_same_up_to_ids(first, second); };

}  // namespace arcsolve
