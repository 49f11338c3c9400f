#include "checker/invariant/parser.h"

#include <algorithm>
#include <format>
#include <optional>
#include <utility>

#include "checker/invariant/entities.h"
#include "checker/invariant/tokenizer.h"
#include "checker/invariant/vocabulary.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::invariant {
namespace {

bool has_field(Kind kind, Field field) {
  switch (field) {
    case Field::kFacing:
      return kind == Kind::kPlayer;
    case Field::kHolding:
      return kind == Kind::kPlayer || kind == Kind::kHelper || kind == Kind::kThief;
    case Field::kHeld:
      return kind == Kind::kDoughnut;
    case Field::kSelected:
      return kind == Kind::kMark;
    default:
      return true;
  }
}

// Recursive descent, with one function for each level of precedence.
class Parser {
 public:
  Parser(const Position& position, std::string_view text, std::string_view role)
      : position_(position), entities_(things_of(position)), tokens_(text, role) {}

  Expression parse_all() {
    Expression expression = parse_boolean(&Parser::parse_disjunction);
    if (tokens_.peek().type != Token::kEnd) tokens_.fail_expecting("an operator or the end");
    return expression;
  }

 private:
  using Rule = Expression (Parser::*)();

  struct Variable {
    std::string name;
    Kind kind;
  };

  [[noreturn]] void fail(std::string_view cause) const {
    tokens_.fail(tokens_.peek().offset, cause);
  }

  template <class... Operands>
  Expression make_expression(Op op, Operands... operands) {
    unrolled_term_count_ += unroll_factor_;
    if (++term_count_ > kMaxTerms)
      fail(std::format("it has more than {}", format_count(kMaxTerms, "term")));
    if (unrolled_term_count_ > kMaxUnrolledTerms) fail_unrolled();
    Expression expression = {.op = op};
    (expression.operands.push_back(std::move(operands)), ...);
    return expression;
  }

  [[noreturn]] void fail_unrolled() const {
    fail(std::format("its quantifiers unroll to more than {}",
                     format_count(kMaxUnrolledTerms, "term")));
  }

  Expression make_constant(Op op, int value) {
    Expression expression = make_expression(op);
    expression.value = value;
    return expression;
  }

  Expression make_field_access(Subject subject, Field field) {
    Expression expression = make_expression(Op::kField);
    expression.subject = subject;
    expression.field = field;
    return expression;
  }

  [[nodiscard]] Expression check_type(Expression expression, bool expects_integer,
                                      std::size_t offset) const {
    if (expression.is_integer() == expects_integer) return expression;
    tokens_.fail(offset, expects_integer ? "expected a number, but this is a truth value"
                                         : "expected a truth value, but this is a number");
  }

  Expression parse_typed(Rule rule, bool expects_integer) {
    const std::size_t offset = tokens_.peek().offset;
    return check_type((this->*rule)(), expects_integer, offset);
  }
  Expression parse_boolean(Rule rule) { return parse_typed(rule, false); }
  Expression parse_integer(Rule rule) { return parse_typed(rule, true); }

  void require_game(std::string_view word, std::string_view game, std::size_t offset) const {
    if (game.empty() || game == position_.game()) return;
    tokens_.fail(offset, std::format("`{}` belongs to {}, but this level is of {}", word, game,
                                     position_.game()));
  }

  template <class Meaning, std::size_t kCount>
  std::optional<Meaning> accept(const std::array<Name<Meaning>, kCount>& names) {
    const std::size_t offset = tokens_.peek().offset;
    for (const auto& [word, game, meaning] : names) {
      if (!tokens_.accept_name(word)) continue;
      require_game(word, game, offset);
      return meaning;
    }
    return std::nullopt;
  }

  template <class Meaning, std::size_t kCount>
  Meaning expect(const std::array<Name<Meaning>, kCount>& names) {
    if (const auto meaning = accept(names)) return *meaning;
    std::vector<std::string_view> words;
    for (const auto& name : names) {
      if (name.game.empty() || name.game == position_.game()) words.push_back(name.word);
    }
    tokens_.fail_expecting(std::format("`{}`", join_items(words, "` or `")));
  }

  Expression parse_chain(Op op, std::string_view symbol, Rule operand) {
    const std::size_t offset = tokens_.peek().offset;
    Expression first = (this->*operand)();
    if (tokens_.peek().text != symbol) return first;
    Expression result = make_expression(op, check_type(std::move(first), false, offset));
    while (tokens_.accept(symbol)) result.operands.push_back(parse_boolean(operand));
    return result;
  }

  Expression parse_disjunction() { return parse_chain(Op::kOr, "||", &Parser::parse_conjunction); }
  Expression parse_conjunction() { return parse_chain(Op::kAnd, "&&", &Parser::parse_comparison); }

  [[nodiscard]] bool is_at_comparison() const {
    constexpr std::array<std::string_view, 6> kComparisonOperators = {"==", "!=", "<",
                                                                      "<=", ">",  ">="};
    return std::ranges::count(kComparisonOperators, tokens_.peek().text) != 0;
  }

  Expression parse_comparison() {
    const std::size_t offset = tokens_.peek().offset;
    Expression left = parse_sum();
    if (!is_at_comparison()) return left;
    const std::string symbol = tokens_.consume().text;
    const bool is_equality = symbol == "==" || symbol == "!=";
    if (!is_equality) left = check_type(std::move(left), true, offset);
    Expression right = parse_typed(&Parser::parse_sum, left.is_integer());
    if (is_at_comparison()) fail("comparisons do not chain; join them with `&&`");
    if (symbol == ">" || symbol == "<=") std::swap(left, right);
    Expression test =
        make_expression(is_equality ? Op::kEqual : Op::kLess, std::move(left), std::move(right));
    if (symbol == "==" || symbol.size() == 1) return test;
    return make_expression(Op::kNot, std::move(test));
  }

  Expression parse_sum() {
    const auto is_at_additive_operator = [&] {
      return tokens_.peek().text == "+" || tokens_.peek().text == "-";
    };
    const std::size_t offset = tokens_.peek().offset;
    Expression first = parse_modulo();
    if (!is_at_additive_operator()) return first;
    Expression result = make_expression(Op::kSum, check_type(std::move(first), true, offset));
    while (is_at_additive_operator()) {
      const bool is_subtraction = tokens_.consume().text == "-";
      Expression term = parse_integer(&Parser::parse_modulo);
      result.operands.push_back(is_subtraction ? make_expression(Op::kNegate, std::move(term))
                                               : std::move(term));
    }
    return result;
  }

  Expression parse_modulo() {
    const std::size_t offset = tokens_.peek().offset;
    Expression dividend = parse_unary();
    if (!tokens_.accept("%")) return dividend;
    Expression result = make_expression(Op::kModulo, check_type(std::move(dividend), true, offset));
    const std::size_t divisor_offset = tokens_.peek().offset;
    const Expression divisor = parse_unary();
    if (divisor.op != Op::kNumber || divisor.value == 0) {
      tokens_.fail(divisor_offset, "`%` takes a positive number, `rows` or `cols` on its right");
    }
    if (tokens_.peek().text == "%") fail("`%` does not chain; use brackets");
    result.value = divisor.value;
    return result;
  }

  // All recursion passes through here.
  Expression parse_unary() {
    if (++nesting_depth_ > kMaxNesting)
      fail(std::format("it is nested more than {} deep", kMaxNesting));
    Expression result =
        tokens_.accept("!")   ? make_expression(Op::kNot, parse_boolean(&Parser::parse_unary))
        : tokens_.accept("-") ? make_expression(Op::kNegate, parse_integer(&Parser::parse_unary))
                              : parse_primary();
    --nesting_depth_;
    return result;
  }

  Expression parse_parenthesized() {
    tokens_.expect("(");
    Expression inside = parse_disjunction();
    tokens_.expect(")");
    return inside;
  }

  Expression parse_primary() {
    const Token first = tokens_.peek();
    if (first.type == Token::kNumber) return make_constant(Op::kNumber, tokens_.expect_number());
    if (first.text == "(") return parse_parenthesized();
    if (first.type != Token::kWord) tokens_.fail_expecting("a number, a name or `(`");
    if (const auto text = accept(kInvariantNames)) return expand_named_invariant(*text);
    if (const auto subject = accept_subject()) return parse_subject_suffix(*subject);
    if (const auto op = accept(kQuantifierNames)) return parse_quantifier(*op);
    if (const auto glyphs = accept(kTerrainNames)) return parse_terrain_test(*glyphs);
    if (tokens_.accept("abs"))
      return make_expression(Op::kAbs, parse_integer(&Parser::parse_parenthesized));
    if (tokens_.accept("open")) {
      require_game(first.text, "m0r0", first.offset);
      tokens_.expect("(");
      const Field colour = expect(kColourNames);
      tokens_.expect(")");
      return make_field_access({.kind = Kind::kDoors}, colour);
    }
    if (tokens_.accept("true")) return make_constant(Op::kTruth, 1);
    if (tokens_.accept("false")) return make_constant(Op::kTruth, 0);
    if (tokens_.accept("rows")) return make_constant(Op::kNumber, position_.level().rows);
    if (tokens_.accept("cols")) return make_constant(Op::kNumber, position_.level().cols);
    for (const Direction direction : kDirections) {
      if (tokens_.accept(kDirectionNames[direction])) return make_constant(Op::kNumber, direction);
    }
    fail(std::format("unknown name {}", quote_truncated(first.text)));
  }

  Expression expand_named_invariant(std::string_view text) {
    Parser inner(position_, text, "named invariant");
    Expression expression = inner.parse_all();
    for (int term = 0; term < inner.term_count_; ++term) make_expression(Op::kTruth);
    return expression;
  }

  std::optional<Subject> accept_subject() {
    for (int variable = 0; variable < std::ssize(variables_); ++variable) {
      if (tokens_.accept(variables_[variable].name)) return Subject{.variable = variable};
    }
    if (const auto kind = accept(kEntityNames)) return Subject{.kind = *kind};
    return std::nullopt;
  }

  Expression make_membership_test(Subject subject) {
    return make_expression(Op::kIn, make_field_access(subject, Field::kRow),
                           make_field_access(subject, Field::kCol));
  }

  Expression parse_subject_suffix(Subject subject) {
    if (tokens_.accept("in")) {
      Expression test = make_membership_test(subject);
      test.cells = parse_cell_set();
      return test;
    }
    if (!tokens_.accept(".")) tokens_.fail_expecting("a field such as `.row`, or `in`");
    const Token name = tokens_.peek();
    const Field field = expect(kFieldNames);
    const bool is_named = subject.variable == Subject::kNamed;
    if (!has_field(is_named ? subject.kind : variables_[subject.variable].kind, field)) {
      tokens_.fail(name.offset, std::format("this kind of entity has no `{}`", name.text));
    }
    return make_field_access(subject, field);
  }

  // Parses `3` or `3..5`. Both ends must be less than `size`.
  std::pair<int, int> parse_range(int size, std::string_view noun) {
    const std::size_t offset = tokens_.peek().offset;
    const int first = tokens_.expect_number();
    const int last = tokens_.accept("..") ? tokens_.expect_number() : first;
    if (last < first) {
      tokens_.fail(offset, std::format("the range {}..{} ends before it starts", first, last));
    }
    if (last >= size) tokens_.fail(offset, std::format("the map's last {} is {}", noun, size - 1));
    return {first, last};
  }

  CellSet parse_cell_set() {
    const LevelBase& level = position_.level();
    CellSet cells = {std::vector<std::uint64_t>(level.rows)};
    tokens_.expect("{");
    if (tokens_.accept("}")) return cells;
    do {
      tokens_.expect("[");
      const auto [top, bottom] = parse_range(level.rows, "row");
      tokens_.expect(",");
      const auto [left, right] = parse_range(level.cols, "column");
      tokens_.expect("]");
      const std::uint64_t columns = ~std::uint64_t{0} >> (63 - right + left) << left;
      for (int row = top; row <= bottom; ++row) cells.rows[row] |= columns;
    } while (tokens_.accept(","));
    tokens_.expect("}");
    return cells;
  }

  // The location is an entity, or a row and a column.
  Expression parse_terrain_location() {
    const std::size_t start = tokens_.peek().offset;
    if (const auto subject = accept_subject(); subject && tokens_.peek().text == ")") {
      return make_membership_test(*subject);
    }
    tokens_.scan_from(start);
    Expression row = parse_integer(&Parser::parse_sum);
    tokens_.expect(",");
    return make_expression(Op::kIn, std::move(row), parse_integer(&Parser::parse_sum));
  }

  Expression parse_terrain_test(std::string_view glyphs) {
    tokens_.expect("(");
    Expression test = parse_terrain_location();
    tokens_.expect(")");
    // Cells outside the map are walls too, so `wall` negates the set of all other terrain.
    const bool is_wall = glyphs.starts_with('#');
    for (const std::string& row : position_.level().map) {
      std::uint64_t& columns = test.cells.rows.emplace_back();
      for (std::size_t col = 0; col < row.size(); ++col) {
        const bool listed = glyphs.find(row[col]) != std::string_view::npos;
        columns |= std::uint64_t{listed != is_wall} << col;
      }
    }
    if (is_wall) return make_expression(Op::kNot, std::move(test));
    return test;
  }

  Expression parse_quantifier(Op op) {
    tokens_.expect("(");
    const std::size_t offset = tokens_.peek().offset;
    if (accept_subject()) tokens_.fail(offset, "this name already refers to an entity");
    const std::string name = tokens_.expect_word("a variable name, such as `d`").text;
    tokens_.expect("in");
    const Group group = expect(kGroupNames);
    tokens_.expect(":");

    int member_count = 0;
    for (const Kind kind : get_kinds(group)) member_count += std::ssize(entities_[kind]);
    const int outer_unroll_factor =
        std::exchange(unroll_factor_, unroll_factor_ * std::max(member_count, 1));
    if (unroll_factor_ > kMaxUnrolledTerms) fail_unrolled();
    variables_.push_back({name, get_kinds(group)[0]});
    Expression body = parse_boolean(&Parser::parse_disjunction);
    variables_.pop_back();
    unroll_factor_ = outer_unroll_factor;

    tokens_.expect(")");
    Expression result = make_expression(op, std::move(body));
    result.group = group;
    return result;
  }

  const Position& position_;
  Entities entities_;
  Tokenizer tokens_;
  std::vector<Variable> variables_;
  int nesting_depth_ = 0;
  int term_count_ = 0;
  int unrolled_term_count_ = 0;
  int unroll_factor_ = 1;
};

}  // namespace

Expression parse(const Position& position, std::string_view text, std::string_view role) {
  if (text.size() > kMaxCharacters) {
    throw InputError(
        std::format("the {} is longer than {}", role, format_count(kMaxCharacters, "character")));
  }
  return Parser(position, text, role).parse_all();
}

std::optional<Expression> parse_constraint(const Position& position) {
  const Constraints& constraints = position.get_constraints();
  if (!constraints.predicate) return std::nullopt;
  return parse(position, constraints.expression, "constraint");
}

}  // namespace arcsolve::invariant
