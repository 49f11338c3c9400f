// The state of one check of the obligations `kept` (consecution) and `no-win`.
#pragma once

#include <optional>

#include "checker/core/verdict.h"
#include "checker/invariant/unaffected_entities.h"
#include "solver/core/abseil.h"
#include "solver/core/random.h"

namespace arcsolve::invariant {

class InductionCheck {
 public:
  InductionCheck(const Position& position, const Expression& invariant, Effort& effort);

  [[nodiscard]] const Position& get_position() const { return position_; }
  [[nodiscard]] const PoseClasses& get_classes() const { return classes_; }
  [[nodiscard]] bool is_satisfied(const Entities& entities) const;
  // Whether the level has a state predicate, and `is_match` is true for one of its subexpressions.
  [[nodiscard]] bool has_constraint_term(absl::FunctionRef<bool(const Expression&)> is_match) const;
  UnaffectedEntities make_unaffected_entities(UnaffectedEntities::PosePredicate is_allowed);

  // Searches for a concrete counterexample, unless `move` is safe for all poses of `unaffected`.
  void check_move(const LocalMove& move, UnaffectedEntities& unaffected);
  // Applies each permitted action to the well-formed `state` and records the first that violates an
  // obligation.
  void check_state(const Position& state);

  [[nodiscard]] const std::optional<Counterexample>& get_counterexample() const {
    return counterexample_;
  }
  // The first move that was neither proved safe nor confirmed as a counterexample.
  [[nodiscard]] const std::optional<LocalMove>& get_unconfirmed_move() const {
    return unconfirmed_move_;
  }
  void set_unconfirmed_move(const std::optional<LocalMove>& move) {
    unconfirmed_move_ = move;
    unconfirmed_count_ = move.has_value() ? 1 : 0;
  }

 private:
  void try_to_confirm(const LocalMove& move, const UnaffectedEntities& unaffected,
                      const UnaffectedEntities::Choice& choice);

  const Position& position_;
  const Expression& invariant_;
  Effort& effort_;
  std::optional<Expression> constraint_;
  Formula formula_;
  PoseClasses classes_;
  Random random_{1};
  std::optional<Counterexample> counterexample_;
  std::optional<LocalMove> unconfirmed_move_;
  int unconfirmed_count_ = 0;
};

// Checks local moves that cover every permitted step from a well-formed state: each step is a
// sequence of them, and the sequence of a winning step contains a move without `after`.
void examine_moves(InductionCheck& induction_check);

}  // namespace arcsolve::invariant
