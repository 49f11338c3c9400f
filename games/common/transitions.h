// The transitions of a state that the level's constraints permit, by the game's own rules.
#pragma once

#include "games/common/action.h"
#include "games/common/rule_set.h"

namespace arcsolve {

// Calls `visit(action, successor, won)` for each action of Position::actions(), in that order.
template <class Level, class Visitor>
void for_each_transition(const Level& level, RuleSet rules, const typename Level::State& state,
                         const Visitor& visit) {
  const Constraints& constraints = level.constraints;
  if (!constraints.permits_state(state)) return;
  for_each_action(state, [&](Action action) {
    typename Level::State successor = state;
    StepRecord record;
    const bool won = step(level, rules, successor, action, StepObserver{&record});
    if (constraints.permits_events(record.events) && constraints.permits_state(successor))
      visit(action, successor, won);
  });
}

}  // namespace arcsolve
