// The StateGraph of a position, whatever its budget. Keys are those of the level's Game, and action
// indices refer to Position::actions().
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "checker/concrete_state_space.h"
#include "solver/search/state_graph.h"

namespace arcsolve {

class LevelGraph : public StateGraph {
 public:
  LevelGraph(const Position& start, Edges edges, Effort& effort);

  [[nodiscard]] const ConcreteStateSpace& get_state_space() const { return *state_space_; }
  // The position has no budget.
  [[nodiscard]] Position get_position(StateId id) const {
    return state_space_->to_position(get_key(id));
  }
  [[nodiscard]] std::optional<StateId> find_position(const Position& position) const {
    return find_id(state_space_->to_node(position).data());
  }

  // A shortest sequence of actions to the state `id`, followed by `last_action_index` if it is set.
  [[nodiscard]] std::vector<Action> extract_actions(
      StateId id, std::optional<int> last_action_index = std::nullopt) const;

 private:
  Position start_;
  std::unique_ptr<ConcreteStateSpace> state_space_;
};

}  // namespace arcsolve
