// Compares each interval operation with the hull of its exact results.
#include "checker/invariant/interval.h"

#include <doctest/doctest.h>

#include <cstdlib>
#include <functional>
#include <vector>

namespace arcsolve::testing {
namespace {

std::vector<invariant::Interval> list_small_intervals() {
  constexpr int kMaxMagnitude = 3;
  std::vector<invariant::Interval> intervals;
  for (int low = -kMaxMagnitude; low <= kMaxMagnitude; ++low) {
    for (int high = low; high <= kMaxMagnitude; ++high) intervals.push_back({low, high});
  }
  return intervals;
}

invariant::Interval compute_exact_hull(invariant::Interval left, invariant::Interval right,
                                       const std::function<int(int, int)>& operation) {
  invariant::Interval hull = invariant::make_point_interval(operation(left.low, right.low));
  for (int first = left.low; first <= left.high; ++first) {
    for (int second = right.low; second <= right.high; ++second)
      hull = join_intervals(hull, invariant::make_point_interval(operation(first, second)));
  }
  return hull;
}

TEST_CASE("unary interval operations return the hull of their exact results") {
  for (const invariant::Interval operand : list_small_intervals()) {
    INFO(operand.low, "..", operand.high);
    const auto compute_expected = [&](const std::function<int(int)>& operation) {
      return compute_exact_hull(operand, {}, [&](int value, int) { return operation(value); });
    };
    CHECK(-operand == compute_expected(std::negate()));
    CHECK(compute_not(operand) == compute_expected(std::logical_not()));
    CHECK(compute_abs(operand) == compute_expected([](int value) { return std::abs(value); }));
    for (const int divisor : {1, 2, 5}) {
      CHECK(compute_modulo(operand, divisor) ==
            compute_expected([&](int value) { return invariant::modulo(value, divisor); }));
    }
  }
}

TEST_CASE("binary interval operations return the hull of their exact results") {
  for (const invariant::Interval left : list_small_intervals()) {
    for (const invariant::Interval right : list_small_intervals()) {
      INFO(left.low, "..", left.high, " and ", right.low, "..", right.high);
      CHECK(left + right == compute_exact_hull(left, right, std::plus()));
      CHECK(left - right == compute_exact_hull(left, right, std::minus()));
      CHECK(compare_equal(left, right) == compute_exact_hull(left, right, std::equal_to()));
      CHECK(compare_less(left, right) == compute_exact_hull(left, right, std::less()));
      CHECK(compute_and(left, right) == compute_exact_hull(left, right, std::logical_and()));
      CHECK(compute_or(left, right) == compute_exact_hull(left, right, std::logical_or()));
    }
  }
}

TEST_CASE("interval membership is decided only for a single cell") {
  const invariant::CellSet cells = {.rows = {0b11}};
  CHECK(test_membership(cells, {0, 0}, {1, 1}).must_be_true());
  CHECK_FALSE(test_membership(cells, {0, 0}, {2, 2}).may_be_true());
  CHECK(test_membership(cells, {0, 0}, {0, 1}) == invariant::Interval{0, 1});
}

}  // namespace
}  // namespace arcsolve::testing
