#include "games/constraint_text.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

std::string quote_shell_word(std::string_view text) {
  const auto is_literal = [](char character) {
    return absl::ascii_isalnum(character) || character == '-' || character == ',';
  };
  if (!text.empty() && std::ranges::all_of(text, is_literal)) return std::string(text);
  std::string word = "'";
  for (const char character : escape_control_characters(text))
    word += character == '\'' ? R"('\'')" : std::string(1, character);
  return word + "'";
}

}  // namespace

ConstraintOptions get_constraint_options(const Position& position) {
  ConstraintOptions options;
  for (const std::string_view name : get_forbidden_event_names(position))
    options.forbid.emplace_back(name);
  if (const Constraints& constraints = position.get_constraints(); constraints.predicate)
    options.constraint = constraints.expression;
  return options;
}

std::vector<std::string_view> get_forbidden_event_names(const Position& position) {
  std::vector<std::string_view> names;
  for (const auto [index, name] : std::views::enumerate(position.traits().events)) {
    if (position.get_constraints().forbids(static_cast<Event>(index))) names.push_back(name);
  }
  return names;
}

std::string normalize_expression(std::string_view expression) {
  std::string text = to_lower_case(expression);
  std::erase_if(text, absl::ascii_isspace);
  return text;
}

ConstraintOptions normalize_constraints(ConstraintOptions options) {
  options.constraint = options.constraint.transform(normalize_expression);
  return options;
}

std::string format_constraints(const ConstraintOptions& options) {
  std::string phrase;
  for (const auto [index, name] : std::views::enumerate(options.forbid)) {
    phrase += index == 0 ? "without " : index + 1 == std::ssize(options.forbid) ? " or " : ", ";
    phrase += escape_control_characters(name);
  }
  if (options.constraint) {
    phrase += std::format(R"({}while "{}" holds)", phrase.empty() ? "" : ", and ",
                          escape_control_characters(*options.constraint));
  }
  return phrase;
}

std::string format_constraints(const Position& position) {
  return format_constraints(get_constraint_options(position));
}

std::string format_rules_and_constraints(const Position& position) {
  const std::string phrase = format_constraints(position);
  return std::format("under the {} rules{}{}", to_string(position.rules()),
                     phrase.empty() ? "" : ", ", phrase);
}

std::string format_constraint_arguments(const ConstraintOptions& options) {
  std::vector<std::string> arguments;
  if (!options.forbid.empty())
    arguments.push_back("--forbid " + quote_shell_word(join_items(options.forbid, ",")));
  if (options.constraint)
    arguments.push_back("--constraint " + quote_shell_word(*options.constraint));
  return join_items(arguments, " ");
}

void require_unconstrained(const ConstraintOptions& options, std::string_view feature) {
  if (options.empty()) return;
  throw InputError(std::format("{} does not support constraints, but the claim is about plays {}",
                               feature, format_constraints(options)));
}

void require_unconstrained(const Position& position, std::string_view feature) {
  require_unconstrained(get_constraint_options(position), feature);
}

}  // namespace arcsolve
