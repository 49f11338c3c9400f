// The identity abstraction: a node is the game's key for one state.
#pragma once

#include <memory>

#include "checker/core/abstraction.h"
#include "checker/invariant/entities.h"
#include "games/position.h"

namespace arcsolve {

class ConcreteStateSpace : public Abstraction {
 public:
  static std::unique_ptr<ConcreteStateSpace> create(const Position& position);

  // The position is in play and has no budget.
  [[nodiscard]] virtual Position to_position(Node node) const = 0;
  // Equals invariant::things_of(to_position(node)), but avoids contention between threads on the
  // shared level.
  [[nodiscard]] virtual invariant::Entities get_entities(Node node) const = 0;
  [[nodiscard]] virtual std::vector<Word> to_node(const Position& position) const = 0;

  [[nodiscard]] int get_may_set_word_count() const final { return 0; }
  bool concretize(Node node, invariant::CartesianAbstraction& cartesian_state) const final;
};

}  // namespace arcsolve
