// The rules of Sokoban. Every arrow costs 1, also one that moves nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "examples/sokoban/level.h"
#include "games/common/action.h"
#include "games/common/rule_set.h"

namespace arcsolve::sokoban {

inline State start_state(const Level& level, RuleSet /*rules*/) { return level.start; }

template <class Visit>
void for_each_action(const State& /*state*/, const Visit& visit) {
  for (const Direction direction : kDirections) visit(Action::arrow(direction));
}

// One action, whatever the budget. Returns whether it wins.
template <class Observer = NoObserver>
bool step(const Level& level, RuleSet /*rules*/, State& state, Action action,
          Observer observe = {}) {
  const auto boxes = state.boxes();
  if (const std::optional<Spot> ahead = level.neighbours[state.player][action.direction()]) {
    const std::optional<Spot> beyond = level.neighbours[*ahead][action.direction()];
    auto box = std::ranges::find(boxes, *ahead);
    if (box == boxes.end()) {
      observe(Rule::kWalk);
      state.player = *ahead;
    } else if (beyond && std::ranges::count(boxes, *beyond) == 0) {
      observe(Rule::kPush);
      state.player = *ahead;
      *box = *beyond;
      for (; box != boxes.begin() && box[-1] > *box; --box) std::swap(box[-1], *box);
      for (; box + 1 != boxes.end() && box[1] < *box; ++box) std::swap(box[1], *box);
    }
  }
  return std::ranges::all_of(boxes, [&](Spot box) { return level.goals[box]; });
}

}  // namespace arcsolve::sokoban
