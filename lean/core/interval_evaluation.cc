#include "lean/core/interval_evaluation.h"

#include <algorithm>
#include <climits>
#include <span>

#include "checker/invariant/entities.h"
#include "checker/invariant/interval.h"
#include "lean/core/expression_term.h"

namespace arcsolve::lean {
namespace {

using invariant::Expression, invariant::Field, invariant::Interval, invariant::Kind, invariant::Op,
    invariant::Subject;
using invariant::make_point_interval, invariant::make_truth_interval;

class IntervalEvaluator {
 public:
  IntervalEvaluator(const CartesianState& state, bool per_cell, long long& work_budget)
      : state_(state), per_cell_(per_cell), work_budget_(work_budget) {}

  // Evaluates `expression` with the entity of each of `kinds` in each of its boxes.
  Interval evaluate_for_all(std::span<const Kind> kinds, const Expression& expression) {
    if (kinds.empty()) return evaluate(expression);
    return compute_not(count_matches(kinds.first(1), [&](const Box& box) {
      named_[kinds[0]] = &box;
      return compute_not(evaluate_for_all(kinds.subspan(1), expression));
    }));
  }

 private:
  Interval evaluate(const Expression& expression) {
    if (--work_budget_ < 0) return {0, 1};
    if (expression.op == Op::kField) return evaluate_field(expression);
    if (expression.operands.empty()) return make_point_interval(expression.value);
    if (expression.is_quantifier()) return evaluate_quantifier(expression);
    if (const auto subject = find_location_subject(expression))
      return evaluate_membership(*subject, expression.cells);
    Interval interval = evaluate(expression.operands[0]);
    if (expression.operands.size() == 1) return evaluate_unary(expression, interval);
    for (const Expression& operand : std::span(expression.operands).subspan(1)) {
      if (expression.op == Op::kAnd ? !interval.may_be_true()
                                    : expression.op == Op::kOr && interval.must_be_true())
        break;
      interval = evaluate_binary(expression, interval, evaluate(operand));
    }
    return interval;
  }

  static Interval evaluate_unary(const Expression& expression, Interval operand) {
    if (expression.op == Op::kNot) return compute_not(operand);
    if (expression.op == Op::kNegate) return -operand;
    if (expression.op == Op::kAbs) return compute_abs(operand);
    // Lean's `Expr.span` narrows a remainder only if the dividend is a point.
    return operand.is_point() ? compute_modulo(operand, expression.value)
                              : Interval{0, expression.value - 1};
  }

  static Interval evaluate_binary(const Expression& expression, Interval left, Interval right) {
    switch (expression.op) {
      case Op::kSum:
        return left + right;
      case Op::kEqual:
        return compare_equal(left, right);
      case Op::kLess:
        return compare_less(left, right);
      case Op::kAnd:
        return compute_and(left, right);
      case Op::kOr:
        return compute_or(left, right);
      default:
        return test_membership(expression.cells, left, right);
    }
  }

  // The kernel's time is superlinear in the length of a list of cells.
  void charge_list_cost(std::size_t cell_count) {
    work_budget_ -= static_cast<long long>(cell_count + cell_count * cell_count / 500);
  }

  [[nodiscard]] const Box& get_box(Subject subject) const {
    return subject.variable == Subject::kNamed ? *named_[subject.kind] : *bound_[subject.variable];
  }

  template <class Value>
  Interval compute_hull(Subject subject, const Value& value) {
    Interval interval = {INT_MAX, INT_MIN};
    for_each_cell(get_box(subject).cells, [&](std::size_t grid_index) {
      interval =
          join_intervals(interval, make_point_interval(value(grid_index_to_cell(grid_index))));
    });
    return interval;
  }

  Interval evaluate_membership(Subject subject, const invariant::CellSet& set) {
    return compute_hull(subject, [&](Cell cell) { return set.contains(cell) ? 1 : 0; });
  }

  Interval evaluate_field(const Expression& access) {
    if (access.field >= Field::kOpenG) {
      const bool open = (state_.open_doors >> get_door_colour(access.field) & 1) != 0;
      return make_truth_interval(open, open);
    }
    const Box& box = get_box(access.subject);
    if (access.field == Field::kFacing)
      return box.facing ? make_point_interval(*box.facing) : Interval{0, 3};
    if (!access.is_integer())
      return make_truth_interval(box.flag.value_or(false), box.flag.value_or(true));
    charge_list_cost(box.cells.count());
    return compute_hull(access.subject, [&](Cell cell) {
      return access.field == Field::kRow ? cell.row : cell.col;
    });
  }

  Interval evaluate_quantifier(const Expression& quantifier) {
    const bool all = quantifier.op == Op::kAll;
    const Interval match_count = count_matches(get_kinds(quantifier.group), [&](const Box& box) {
      bound_.push_back(&box);
      const Interval body = evaluate(quantifier.operands[0]);
      bound_.pop_back();
      return all ? compute_not(body) : body;
    });
    if (quantifier.op == Op::kCount) return match_count;
    return all ? compute_not(match_count) : compare_less(make_point_interval(0), match_count);
  }

  template <class Test>
  Interval count_matches(std::span<const Kind> kinds, const Test& test) {
    Interval total;
    for (const CartesianState::Part& part : state_.parts) {
      if (part.max_count == 0 || std::ranges::count(kinds, part.kind) == 0) continue;
      charge_list_cost(part.max_count);
      bool all = true;
      bool any = false;
      const auto evaluate_box = [&](const Box& box) {
        if ((any && !all) || work_budget_ < 0) return;
        const Interval result = test(box);
        all = all && result.must_be_true();
        any = any || result.may_be_true();
      };
      for (const Box& box : part.boxes) {
        if (per_cell_) {
          charge_list_cost(box.cells.count());
          for_each_cell(box.cells, [&](std::size_t grid_index) {
            evaluate_box({make_singleton(grid_index), box.flag, box.facing});
          });
        } else if (box.cells.any()) {
          evaluate_box(box);
        }
      }
      total = total + Interval{all ? part.min_count : 0, any ? part.max_count : 0};
    }
    return total;
  }

  const CartesianState& state_;
  bool per_cell_;
  long long& work_budget_;
  invariant::ByKind<const Box*> named_{};
  std::vector<const Box*> bound_;
};

}  // namespace

bool must_hold(const Expression& expression, const CartesianState& state, long long& work_budget) {
  if (expression.op == Op::kAnd) {
    return std::ranges::all_of(expression.operands, [&](const Expression& part) {
      return must_hold(part, state, work_budget);
    });
  }
  const auto proves = [&](bool per_cell) {
    return IntervalEvaluator(state, per_cell, work_budget)
        .evaluate_for_all(find_named_kinds(expression), expression)
        .must_be_true();
  };
  return (proves(false) || proves(true)) && work_budget >= 0;
}

}  // namespace arcsolve::lean
