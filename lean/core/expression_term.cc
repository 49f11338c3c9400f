#include "lean/core/expression_term.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>
#include <span>

#include "checker/invariant/entities.h"
#include "lean/core/terms.h"
#include "solver/core/text.h"

namespace arcsolve::lean {
namespace {

using invariant::Expression, invariant::Field, invariant::Kind, invariant::Op, invariant::Subject;

constexpr invariant::ByKind<std::string_view> kKindNames = {
    {"player", "doughnut", "helper", "thief", "direct", "mirror", "mark", "closedDoor"}};

void collect_named_kinds(const Expression& expression, std::set<Kind>& named_kinds) {
  const auto [variable, kind] = expression.subject;
  if (expression.op == Op::kField && variable == Subject::kNamed && kind != Kind::kDoors) {
    named_kinds.insert(kind);
  }
  for (const Expression& operand : expression.operands) collect_named_kinds(operand, named_kinds);
}

// Balanced, since Lean's recursion depth is limited.
template <class Write>
std::string format_balanced_tree(std::span<const Expression> operands, std::string_view op,
                                 const Write& write) {
  if (operands.size() == 1) return write(operands[0]);
  const std::size_t half = (operands.size() + 1) / 2;
  const std::string first = format_balanced_tree(operands.first(half), op, write);
  return std::format("(.{} {} {})", op, first,
                     format_balanced_tree(operands.subspan(half), op, write));
}

class Translator {
 public:
  explicit Translator(const LevelBase& level) : level_(level) {}

  std::string translate(const Expression& expression) {
    const std::string body = format_conjunct(expression);
    std::string names;
    int index = 0;
    for (const std::string& name : names_) names += std::format("let {} := {}; ", name, index++);
    return names + body;
  }

 private:
  // Each conjunct binds its own named entities, so that Lean need not enumerate all combinations.
  std::string format_conjunct(const Expression& expression) {
    if (expression.op == Op::kAnd) {
      return format_balanced_tree(expression.operands, "and",
                                  [&](const auto& operand) { return format_conjunct(operand); });
    }
    std::string text = format_term(expression);
    const std::vector<Kind> named_kinds = find_named_kinds(expression);
    for (const Kind kind : named_kinds | std::views::reverse) {
      text = std::format("(.all {0} [.{0}] {1})", kKindNames[kind], text);
    }
    return "\n  " + text;
  }

  std::string format_term(const Expression& expression) {
    const auto format_application = [&](std::string_view op) {
      std::string text = std::format(".{}", op);
      for (const Expression& operand : expression.operands) text += " " + format_term(operand);
      return text;
    };
    const auto format_chain = [&](std::string_view op) {
      return format_balanced_tree(expression.operands, op,
                                  [&](const auto& operand) { return format_term(operand); });
    };
    const auto format_region = [&] {
      return format_region_term(level_, [&](Cell cell) { return expression.cells.contains(cell); });
    };
    switch (expression.op) {
      case Op::kField:
        return format_field(expression.subject, expression.field);
      case Op::kNumber:
      case Op::kTruth:
        return std::format("(.number {})", expression.value);
      case Op::kNegate:
        return std::format("({})", format_application("neg"));
      case Op::kAbs:
        return std::format("({})", format_application("abs"));
      case Op::kNot:
        return std::format("({})", format_application("not"));
      case Op::kModulo:
        return std::format("({} {})", format_application("mod"), expression.value);
      case Op::kIn:
        if (const auto subject = find_location_subject(expression)) {
          return std::format("(.on {} ({}))", declare_name(*subject), format_region());
        }
        return std::format("({} ({}))", format_application("within"), format_region());
      case Op::kSum:
        return format_chain("add");
      case Op::kEqual:
        return format_chain("equal");
      case Op::kLess:
        return format_chain("less");
      case Op::kAnd:
        return format_chain("and");
      case Op::kOr:
        return format_chain("or");
      case Op::kCount:
        return format_quantifier(expression, "count");
      default:
        return format_quantifier(expression, expression.op == Op::kAny ? "any" : "all");
    }
  }

  std::string format_quantifier(const Expression& quantifier, std::string_view op) {
    std::vector<std::string_view> kinds;
    for (const Kind kind : get_kinds(quantifier.group)) kinds.push_back(kKindNames[kind]);
    const std::string name = declare_name({.variable = depth_++});
    const std::string body = format_term(quantifier.operands[0]);
    --depth_;
    return std::format("(.{} {} [.{}] {})", op, name, join_items(kinds, ", ."), body);
  }

  std::string declare_name(Subject subject) {
    return *names_
                .insert(subject.variable == Subject::kNamed ? std::string(kKindNames[subject.kind])
                                                            : std::format("x{}", subject.variable))
                .first;
  }

  std::string format_field(Subject subject, Field field) {
    if (field >= Field::kOpenG)
      return format_door_open_test(declare_name(subject), "GOU"[get_door_colour(field)]);
    const char* const op = field == Field::kRow      ? "row"
                           : field == Field::kCol    ? "col"
                           : field == Field::kFacing ? "facing"
                                                     : "flag";
    return std::format("(.{} {})", op, declare_name(subject));
  }

  // A colour without doors is never open.
  [[nodiscard]] std::string format_door_open_test(std::string_view name, char glyph) const {
    const auto has_door = [&](const std::string& row) { return row.find(glyph) != row.npos; };
    if (std::ranges::none_of(level_.map, has_door)) return "(.number 0)";
    return std::format("(.all {0} [.{0}] (.not (.on {0} ({1}))))", name,
                       format_region_term(level_, [&](Cell cell) {
                         return level_.map[cell.row][cell.col] == glyph;
                       }));
  }

  const LevelBase& level_;
  std::set<std::string> names_;
  int depth_ = 0;
};

long long count_terms_recursively(const Expression& expression,
                                  const invariant::Entities& entities) {
  long long term_count = 0;
  for (const Expression& operand : expression.operands)
    term_count += count_terms_recursively(operand, entities);
  if (!expression.is_quantifier()) return term_count + 1;
  long long member_count = 0;
  for (const Kind kind : get_kinds(expression.group)) member_count += std::ssize(entities[kind]);
  return term_count * std::max(member_count, 1LL) + 1;
}

}  // namespace

std::string format_expression_term(const LevelBase& level, const Expression& expression) {
  return Translator(level).translate(expression);
}

long long count_unrolled_terms(const Expression& expression, const Position& position) {
  return count_terms_recursively(expression, invariant::things_of(position));
}

std::vector<Kind> find_named_kinds(const Expression& expression) {
  std::set<Kind> named_kinds;
  collect_named_kinds(expression, named_kinds);
  return {named_kinds.begin(), named_kinds.end()};
}

std::optional<Subject> find_location_subject(const Expression& expression) {
  if (expression.op != Op::kIn) return std::nullopt;
  const Expression& row = expression.operands[0];
  const Expression& col = expression.operands[1];
  const bool is_location = row.op == Op::kField && row.field == Field::kRow &&
                           col.op == Op::kField && col.field == Field::kCol &&
                           row.subject == col.subject;
  return is_location ? std::optional(row.subject) : std::nullopt;
}

}  // namespace arcsolve::lean
