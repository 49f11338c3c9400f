// Evaluates formulas in interval arithmetic.
#include <algorithm>
#include <array>

#include "checker/invariant/formula.h"
#include "checker/invariant/parser.h"

namespace arcsolve::invariant {
namespace {

TransitionIntervals operator+(const TransitionIntervals& left, const TransitionIntervals& right) {
  return {left.before + right.before, left.after + right.after, left.change + right.change};
}
TransitionIntervals operator-(const TransitionIntervals& intervals) {
  return {-intervals.before, -intervals.after, -intervals.change};
}

// If the value cannot decrease, or cannot increase, `change` is narrower than after - before.
TransitionIntervals make_transition_intervals(Interval before, Interval after, bool may_decrease,
                                              bool may_increase) {
  const Interval change = after - before;
  return {before,
          after,
          {may_decrease ? change.low : std::max(change.low, 0),
           may_increase ? change.high : std::min(change.high, 0)}};
}

TransitionIntervals make_transition_intervals(Interval before, Interval after, bool may_change) {
  return make_transition_intervals(before, after, may_change, may_change);
}

bool may_change(const TransitionIntervals& intervals) { return intervals.change != Interval{}; }

}  // namespace

class Formula::IntervalEvaluator {
 public:
  explicit IntervalEvaluator(const FeatureIntervalsByKind& features_by_kind)
      : features_by_kind_(features_by_kind) {}

  TransitionIntervals operator()(const Term& term) {
    const auto operand = [&](int index) { return (*this)(term.operands[index]); };
    switch (term.op) {
      case Op::kField:
        return evaluate_feature(term);
      case Op::kNumber:
        return {make_point_interval(term.value), make_point_interval(term.value), {}};
      case Op::kSum: {
        TransitionIntervals sum;
        for (const Term& part : term.operands) sum = sum + (*this)(part);
        return sum;
      }
      case Op::kCount:
        return evaluate_count(term);
      case Op::kNegate:
        return -operand(0);
      case Op::kAbs: {
        const TransitionIntervals inner = operand(0);
        return make_transition_intervals(compute_abs(inner.before), compute_abs(inner.after),
                                         may_change(inner));
      }
      case Op::kModulo: {
        const auto [before, after, change] = operand(0);
        return make_transition_intervals(compute_modulo(before, term.value),
                                         compute_modulo(after, term.value),
                                         compute_modulo(change, term.value) != Interval{});
      }
      case Op::kEqual: {
        const TransitionIntervals left = operand(0);
        const TransitionIntervals right = operand(1);
        return make_transition_intervals(compare_equal(left.before, right.before),
                                         compare_equal(left.after, right.after),
                                         right.change - left.change != Interval{});
      }
      case Op::kLess: {
        const TransitionIntervals left = operand(0);
        const TransitionIntervals right = operand(1);
        const Interval change = right.change - left.change;
        return make_transition_intervals(compare_less(left.before, right.before),
                                         compare_less(left.after, right.after), change.low < 0,
                                         change.high > 0);
      }
      default: {
        const TransitionIntervals row = operand(0);
        const TransitionIntervals col = operand(1);
        return make_transition_intervals(test_membership(term.cells, row.before, col.before),
                                         test_membership(term.cells, row.after, col.after),
                                         may_change(row) || may_change(col));
      }
    }
  }

 private:
  struct Member {
    Kind kind;
    const FeatureIntervals* features;
  };

  [[nodiscard]] TransitionIntervals evaluate_feature(const Term& term) const {
    const auto [variable, named_kind] = term.subject;
    const auto [kind, features] = variable == Subject::kNamed
                                      ? Member{named_kind, features_by_kind_[named_kind].data()}
                                      : members_[variable];
    const int feature_index = term.feature_indices[kind];
    return make_transition_intervals(features->before[feature_index],
                                     features->after[feature_index],
                                     features->before != features->after);
  }

  TransitionIntervals evaluate_member(const Term& body, int variable, Member member) {
    members_[variable] = member;
    const TransitionIntervals coarse = (*this)(body);
    const std::span<const Interval* const> cases = member.features->cases;
    if (cases.empty() || in_cases_ || (coarse.before.is_point() && coarse.after.is_point()))
      return coarse;
    in_cases_ = true;  // nested case splits would multiply the cost
    TransitionIntervals joined;
    for (const Interval* const& feature_case : cases) {
      const FeatureIntervals exact = {feature_case, feature_case};
      members_[variable].features = &exact;
      const TransitionIntervals case_result = (*this)(body);
      joined = &feature_case == cases.data()
                   ? case_result
                   : TransitionIntervals{join_intervals(joined.before, case_result.before),
                                         join_intervals(joined.after, case_result.after),
                                         join_intervals(joined.change, case_result.change)};
    }
    members_[variable] = member;
    in_cases_ = false;
    return joined;
  }

  TransitionIntervals evaluate_count(const Term& term) {
    TransitionIntervals sum;
    const int variable = depth_++;
    for (const Kind kind : get_kinds(term.group)) {
      for (const FeatureIntervals& features : features_by_kind_[kind]) {
        sum = sum + evaluate_member(term.operands[0], variable, {kind, &features});
      }
    }
    --depth_;
    return sum;
  }

  const FeatureIntervalsByKind& features_by_kind_;
  std::array<Member, kMaxNesting> members_;  // the first `depth_` are set
  int depth_ = 0;
  bool in_cases_ = false;
};

TransitionIntervals Formula::compute_intervals(
    const FeatureIntervalsByKind& features_by_kind) const {
  return IntervalEvaluator(features_by_kind)(root_);
}

TransitionIntervals Formula::compute_constraint_intervals(
    const FeatureIntervalsByKind& features_by_kind) const {
  return IntervalEvaluator(features_by_kind)(constraint_root_);
}

}  // namespace arcsolve::invariant
