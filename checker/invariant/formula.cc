#include "checker/invariant/formula.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace arcsolve::invariant {
namespace {

// Sets `subject` to the entity that `expression` reads, if any. Returns false as soon as it finds a
// quantifier or a second entity.
bool reads_at_most_one_entity(const Expression& expression, std::optional<Subject>& subject) {
  if (expression.is_quantifier()) return false;
  if (expression.op == Op::kField) {
    if (subject && *subject != expression.subject) return false;
    subject = expression.subject;
  }
  return std::ranges::all_of(expression.operands, [&](const Expression& operand) {
    return reads_at_most_one_entity(operand, subject);
  });
}

}  // namespace

Formula::Formula(const Expression& invariant, const std::optional<Expression>& constraint)
    : root_(rewrite(invariant)),
      constraint_root_(constraint ? rewrite(*constraint) : make_number_term(1)) {}

std::vector<int> Formula::compute_features(Kind kind, const Pose& pose) const {
  std::vector<int> values;
  values.reserve(features_[kind].size());
  for (const Expression& part : features_[kind]) {
    values.push_back(is_present(kind, pose) ? evaluate(part, kind, pose) : 0);
  }
  return values;
}

Formula::Term Formula::make_less_term(Term left, Term right) {
  Term term = {.op = Op::kLess};
  term.operands.push_back(std::move(left));
  term.operands.push_back(std::move(right));
  return term;
}

Formula::Term Formula::make_feature_term(const Expression& part, Subject subject) {
  Term term = {.op = Op::kField, .subject = subject};
  const bool is_named = subject.variable == Subject::kNamed;
  for (const Kind kind :
       is_named ? std::span<const Kind>(&subject.kind, 1) : get_kinds(scopes_[subject.variable])) {
    std::vector<Expression>& features = features_[kind];
    term.feature_indices[kind] =
        static_cast<int>(std::ranges::find(features, part) - features.begin());
    if (term.feature_indices[kind] == std::ssize(features)) features.push_back(part);
  }
  return term;
}

Formula::Term Formula::rewrite(const Expression& expression) {
  if (std::optional<Subject> subject; reads_at_most_one_entity(expression, subject)) {
    return subject ? make_feature_term(expression, *subject)
                   : make_number_term(evaluate(expression, Entities{}));
  }
  const Op op = expression.op;
  if (expression.is_quantifier()) return rewrite_quantifier(expression);
  if (op == Op::kSum || op == Op::kAnd || op == Op::kOr) return rewrite_chain(expression);
  if (op == Op::kNot) return make_less_term(rewrite(expression.operands[0]), make_number_term(1));
  Term term = {.op = op, .value = expression.value, .cells = expression.cells};
  for (const Expression& operand : expression.operands) term.operands.push_back(rewrite(operand));
  return term;
}

// Operands that read the same single entity are merged into one feature, which yields fewer
// classes.
Formula::Term Formula::rewrite_chain(const Expression& chain) {
  Term sum = {.op = Op::kSum};
  std::vector<std::pair<Subject, Expression>> parts;
  for (const Expression& operand : chain.operands) {
    std::optional<Subject> subject;
    if (!reads_at_most_one_entity(operand, subject) || !subject) {
      sum.operands.push_back(rewrite(operand));
      continue;
    }
    auto part = std::ranges::find(parts, *subject, &std::pair<Subject, Expression>::first);
    if (part == parts.end()) part = parts.insert(part, {*subject, {.op = chain.op}});
    part->second.operands.push_back(operand);
  }
  for (const auto& [subject, part] : parts)
    sum.operands.push_back(make_feature_term(part, subject));
  if (chain.op == Op::kSum) return sum;
  const int threshold = chain.op == Op::kAnd ? static_cast<int>(sum.operands.size()) - 1 : 0;
  return make_less_term(make_number_term(threshold), std::move(sum));
}

// `any` and `all` become counts: of the members that satisfy the body, or that fail it.
Formula::Term Formula::rewrite_quantifier(const Expression& quantifier) {
  const Subject member = {.variable = static_cast<int>(scopes_.size())};
  scopes_.push_back(quantifier.group);
  Term body = rewrite(quantifier.operands[0]);
  if (quantifier.op == Op::kAll) body = make_less_term(std::move(body), make_number_term(1));
  if (get_kinds(quantifier.group).back() == Kind::kThief) {
    Term conjunction = {.op = Op::kSum};
    conjunction.operands.push_back(
        make_feature_term({.op = Op::kTruth, .value = 1}, member));  // it is present
    conjunction.operands.push_back(std::move(body));
    body = make_less_term(make_number_term(1), std::move(conjunction));
  }
  scopes_.pop_back();

  Term count = {.op = Op::kCount, .group = quantifier.group};
  count.operands.push_back(std::move(body));
  if (quantifier.op == Op::kCount) return count;
  return quantifier.op == Op::kAny ? make_less_term(make_number_term(0), std::move(count))
                                   : make_less_term(std::move(count), make_number_term(1));
}

}  // namespace arcsolve::invariant
