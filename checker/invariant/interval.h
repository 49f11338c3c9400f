// Interval arithmetic on integers and truth values. Each operation's result contains the exact
// result for all values of its operands, and is a point if they are points.
//
// The Lean writer uses these operations to predict `Expr.span` in lean/theory/Outline.lean. So all
// but compute_modulo() must be exactly as precise as their counterparts there.
#pragma once

#include <algorithm>

#include "checker/invariant/entities.h"
#include "checker/invariant/expression.h"

namespace arcsolve::invariant {

// A closed interval. As a truth value, 0 is false and any other integer is true.
struct Interval {
  int low = 0;
  int high = 0;

  [[nodiscard]] bool is_point() const { return low == high; }
  [[nodiscard]] bool must_be_true() const { return low > 0 || high < 0; }
  [[nodiscard]] bool may_be_true() const { return low != 0 || high != 0; }
  bool operator==(const Interval&) const = default;
};

inline Interval make_point_interval(int value) { return {value, value}; }

// `must_be_true` must imply `may_be_true`.
inline Interval make_truth_interval(bool must_be_true, bool may_be_true) {
  return {must_be_true, may_be_true};
}

// Returns the smallest interval that contains `left` and `right`.
inline Interval join_intervals(Interval left, Interval right) {
  return {std::min(left.low, right.low), std::max(left.high, right.high)};
}

inline Interval operator+(Interval left, Interval right) {
  return {left.low + right.low, left.high + right.high};
}
inline Interval operator-(Interval interval) { return {-interval.high, -interval.low}; }
inline Interval operator-(Interval left, Interval right) { return left + -right; }

inline Interval compute_abs(Interval interval) {
  return {std::max({interval.low, -interval.high, 0}), std::max(-interval.low, interval.high)};
}

// `divisor` must be positive. Returns all remainders if `dividend` wraps around a multiple of it.
inline Interval compute_modulo(Interval dividend, int divisor) {
  const int low = modulo(dividend.low, divisor);
  const int high = low + dividend.high - dividend.low;
  return high < divisor ? Interval{low, high} : Interval{0, divisor - 1};
}

inline Interval compare_equal(Interval left, Interval right) {
  return make_truth_interval(left.is_point() && left == right,
                             left.low <= right.high && right.low <= left.high);
}

inline Interval compare_less(Interval left, Interval right) {
  return make_truth_interval(left.high < right.low, left.low < right.high);
}

// Returns {0, 1} unless `row` and `col` are points.
inline Interval test_membership(const CellSet& cells, Interval row, Interval col) {
  if (!row.is_point() || !col.is_point()) return {0, 1};
  return make_point_interval(cells.contains({row.low, col.low}));
}

inline Interval compute_not(Interval operand) {
  return make_truth_interval(!operand.may_be_true(), !operand.must_be_true());
}

inline Interval compute_and(Interval left, Interval right) {
  return make_truth_interval(left.must_be_true() && right.must_be_true(),
                             left.may_be_true() && right.may_be_true());
}

inline Interval compute_or(Interval left, Interval right) {
  return make_truth_interval(left.must_be_true() || right.must_be_true(),
                             left.may_be_true() || right.may_be_true());
}

}  // namespace arcsolve::invariant
