// An invariant, rewritten for interval evaluation over sets of states.
//
// Each maximal subexpression that reads only one entity becomes a feature of that entity kind. The
// remainder is arithmetic on features, with truth values as 0 and 1.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/invariant/entities.h"
#include "checker/invariant/expression.h"
#include "checker/invariant/interval.h"

namespace arcsolve::invariant {

// Intervals for a value before a move, after it, and for after - before. `change` can be exact
// where the values are not, which avoids a search over the unaffected entities.
struct TransitionIntervals {
  Interval before;
  Interval after;
  Interval change;
};

// The abstract value of one entity: an interval for each feature of its kind. `before` and `after`
// are equal pointers only if the move leaves its features unchanged.
struct FeatureIntervals {
  const Interval* before = nullptr;
  const Interval* after = nullptr;
  // If not empty, the entity is unchanged and has one of these feature vectors. Counts then
  // evaluate each case separately.
  std::span<const Interval* const> cases;
};

using FeatureIntervalsByKind = ByKind<std::vector<FeatureIntervals>>;

class Formula {
 public:
  // The features cover both expressions.
  explicit Formula(const Expression& invariant, const std::optional<Expression>& constraint = {});

  [[nodiscard]] int count_features(Kind kind) const { return std::ssize(features_[kind]); }
  // All are 0 for a knocked-out thief.
  [[nodiscard]] std::vector<int> compute_features(Kind kind, const Pose& pose) const;

  // Exact if every input interval is a single value.
  [[nodiscard]] TransitionIntervals compute_intervals(
      const FeatureIntervalsByKind& features_by_kind) const;
  // The same for the constraint, which is true if there is none.
  [[nodiscard]] TransitionIntervals compute_constraint_intervals(
      const FeatureIntervalsByKind& features_by_kind) const;

 private:
  // `op` is kField for a feature, or kNumber, kSum, kNegate, kAbs, kModulo, kCount, kEqual, kLess
  // or kIn.
  struct Term {
    Op op = Op::kNumber;
    std::vector<Term> operands;
    int value = 0;
    Subject subject;
    ByKind<int> feature_indices = {};  // for each kind that `subject` may have
    Group group = Group::kDoughnuts;
    CellSet cells;
  };

  class IntervalEvaluator;

  Term rewrite(const Expression& expression);
  Term rewrite_chain(const Expression& chain);
  Term rewrite_quantifier(const Expression& quantifier);
  Term make_feature_term(const Expression& part, Subject subject);
  static Term make_less_term(Term left, Term right);
  static Term make_number_term(int value) { return {.value = value}; }

  ByKind<std::vector<Expression>> features_;
  std::vector<Group> scopes_;  // while rewriting: the group of each variable
  Term root_;
  Term constraint_root_;
};

}  // namespace arcsolve::invariant
