#include "checker/core/level_space.h"

#include <algorithm>

namespace arcsolve {

std::optional<std::vector<Action>> find_path_actions(const LevelSpace& space, const Position& from,
                                                     std::span<const AnyKey> path) {
  std::vector<Action> plan;
  Position position = from.with_budget(std::nullopt);
  for (std::size_t step = 1; step <= path.size(); ++step) {
    const auto follows_path = [&](Action action) {
      const Position next = position.after({&action, 1});
      if (next.outcome() == Outcome::kWon || step == path.size()) {
        return next.outcome() == Outcome::kWon && step == path.size();
      }
      return is_same_state(space.pack_key(next).data(), path[step].data(),
                           space.get_key_word_count());
    };
    const std::vector<Action> actions = position.actions();
    const auto action = std::ranges::find_if(actions, follows_path);
    if (action == actions.end()) return std::nullopt;
    position.apply(plan.emplace_back(*action));
  }
  return plan;
}

}  // namespace arcsolve
