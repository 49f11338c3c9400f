#include "checker/invariant/entities.h"

#include <algorithm>
#include <cstdlib>

namespace arcsolve::invariant {
namespace {

struct EntityRef {
  Kind kind;
  const Pose* pose;
};

int read_entity_field(const EntityRef& entity, Field field) {
  const auto [cell, detail] = *entity.pose;
  switch (field) {
    case Field::kRow:
      return cell.row;
    case Field::kCol:
      return cell.col;
    case Field::kFacing:
      return detail % Pose::kHolding;
    case Field::kHolding:
      return is_holding(entity.kind, *entity.pose);
    case Field::kHeld:
    case Field::kSelected:
      return detail;
    default:
      return (detail >> (static_cast<int>(field) - static_cast<int>(Field::kOpenG))) & 1;
  }
}

class Evaluator {
 public:
  explicit Evaluator(const Entities& entities) : entities_(&entities) {}
  explicit Evaluator(EntityRef single_entity) : single_entity_(single_entity) {}

  int operator()(const Expression& expression) {
    const auto operand = [&](int index) { return (*this)(expression.operands[index]); };
    const auto is_true = [&](const Expression& part) { return (*this)(part) != 0; };
    switch (expression.op) {
      case Op::kField:
        return read_entity_field(resolve_subject(expression.subject), expression.field);
      case Op::kNumber:
      case Op::kTruth:
        return expression.value;
      case Op::kSum: {
        int sum = 0;
        for (const Expression& term : expression.operands) sum += (*this)(term);
        return sum;
      }
      case Op::kNegate:
        return -operand(0);
      case Op::kAbs:
        return std::abs(operand(0));
      case Op::kModulo:
        return modulo(operand(0), expression.value);
      case Op::kEqual:
        return operand(0) == operand(1);
      case Op::kLess:
        return operand(0) < operand(1);
      case Op::kIn:
        return expression.cells.contains({operand(0), operand(1)});
      case Op::kNot:
        return operand(0) == 0;
      case Op::kAnd:
        return std::ranges::all_of(expression.operands, is_true);
      case Op::kOr:
        return std::ranges::any_of(expression.operands, is_true);
      case Op::kCount:
        return count_members(expression, true);
      case Op::kAny:
        return count_members(expression, true) != 0;
      default:
        return count_members(expression, false) == 0;
    }
  }

 private:
  [[nodiscard]] EntityRef resolve_subject(Subject subject) const {
    if (entities_ == nullptr) return single_entity_;
    if (subject.variable != Subject::kNamed) return bound_variables_[subject.variable];
    return {subject.kind, (*entities_)[subject.kind].data()};
  }

  // Counts the members of the quantifier's group for which its body evaluates to `expected`.
  int count_members(const Expression& quantifier, bool expected) {
    int match_count = 0;
    for (const Kind kind : get_kinds(quantifier.group)) {
      for (const Pose& pose : (*entities_)[kind]) {
        if (!is_present(kind, pose)) continue;
        bound_variables_.push_back({kind, &pose});
        match_count += ((*this)(quantifier.operands[0]) != 0) == expected;
        bound_variables_.pop_back();
      }
    }
    return match_count;
  }

  const Entities* entities_ = nullptr;
  EntityRef single_entity_ = {};  // used if `entities_` is null
  boost::container::small_vector<EntityRef, 4> bound_variables_;
};

}  // namespace

std::span<const Kind> get_kinds(Group group) {
  static constexpr std::array kMembers = {Kind::kDoughnut, Kind::kHelper, Kind::kThief,
                                          Kind::kMark};
  const std::span<const Kind> members = kMembers;
  if (group == Group::kMoles) return members.subspan(1, 2);
  return group == Group::kMarks ? members.last(1) : members.subspan(static_cast<int>(group), 1);
}

int evaluate(const Expression& expression, const Entities& entities) {
  return Evaluator(entities)(expression);
}

int evaluate(const Expression& expression, Kind kind, const Pose& pose) {
  return Evaluator(EntityRef{kind, &pose})(expression);
}

}  // namespace arcsolve::invariant
