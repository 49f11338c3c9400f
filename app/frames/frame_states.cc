#include "app/frames/frame_states.h"

#include <utility>

#include "games/common/capabilities.h"
#include "games/levels.h"
#include "generated/games.h"

namespace arcsolve {

std::vector<Position> find_matching_positions(const Position& reference, const Frame& frame) {
  std::vector<Position> positions;
  reference.visit([&]<class Level>(const Level& level, const auto& reference_state) {
    if constexpr (HasReadStates<Level>) {
      // A model without a budget still shows the level's bar.
      const std::optional<int> budget = reference.budget() ? reference.budget() : level.budget;
      const int bar_length = read_bar(level, frame);
      for (const auto& state : read_states(level, frame, reference_state)) {
        for (int used = 0; used <= budget.value_or(0); ++used) {
          if (compute_budget_bar_length(budget, used) != bar_length) continue;
          positions.push_back(reference.with_state<Level>(state, used));
        }
      }
      // read_states() inverts draw(), from which the initial frame may differ.
      if constexpr (HasDrawInitialFrame<Level>) {
        const Position start = reference.restarted();
        if (positions.empty() && start.draw_in_style_of(frame) == frame) positions.push_back(start);
      }
    }
  });
  return positions;
}

std::vector<Position> find_official_positions(const Frame& frame, RuleSet rules) {
  static const std::vector<Position> levels = [] {
    std::vector<Position> loaded_levels;
    for (const std::string& name : get_official_level_names())
      loaded_levels.push_back(load_level(name));
    return loaded_levels;
  }();
  for (const Position& level : levels) {
    std::vector<Position> positions = find_matching_positions(level.with_rules(rules), frame);
    if (!positions.empty()) return positions;
  }
  return {};
}

bool depends_on_entity_ids(const Position& position) {
  return position.visit([]<class State>(const auto&, const State& state) {
    if constexpr (HasDependsOnEntityIds<State>) return depends_on_entity_ids(state);
    return false;
  });
}

std::vector<HiddenField> get_hidden_fields(const Position& position) {
  std::vector<HiddenField> fields;
  position.visit([&]<class Level>(const Level& level, const auto&) {
    if constexpr (HasHiddenFields<Level>) {
      for (const HiddenField& field : hidden_fields(level)) fields.push_back(field);
    }
  });
  return fields;
}

ReplayResult replay_arc_actions(Position position, std::span<const ArcAction> arc_actions) {
  ReplayResult replay = {std::move(position)};
  const RuleSet rules = replay.end.rules();
  for (const ArcAction& arc_action : arc_actions) {
    if (replay.end.outcome() != Outcome::kPlaying) break;
    const Action action = replay.end.from_arc(arc_action).value();
    replay.end.visit([&]<class Level>(const Level& level, const auto& state) {
      if constexpr (HasReadsEntityIds<Level>) {
        replay.used_entity_ids |= reads_entity_ids(level, rules, state, action);
      }
    });
    replay.end.apply(action);
    ++replay.played_count;
  }
  return replay;
}

}  // namespace arcsolve
