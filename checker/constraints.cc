#include "checker/constraints.h"

#include <algorithm>
#include <format>
#include <memory>
#include <ranges>
#include <sstream>
#include <utility>

#include "checker/core/capabilities.h"
#include "checker/invariant/entities.h"
#include "checker/invariant/parser.h"
#include "generated/checker.h"
#include "generated/games.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

template <class State>
class ExpressionPredicate final : public StatePredicate<State> {
 public:
  explicit ExpressionPredicate(invariant::Expression expression)
      : expression_(std::move(expression)) {}

  [[nodiscard]] bool holds_in(const State& state) const override {
    return invariant::evaluate(expression_, things_of(state)) != 0;
  }

 private:
  invariant::Expression expression_;
};

// Trims `text`, and replaces each run of white space in it with one space.
std::string collapse_white_space(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return join_items(std::views::istream<std::string>(stream), " ");
}

Event parse_event(const GameTraits& traits, std::string_view text) {
  const std::string given_name = collapse_white_space(text);
  std::string name = to_lower_case(given_name);
  std::ranges::replace(name, '_', '-');
  const auto found = std::ranges::find(traits.events, name);
  if (found == traits.events.end()) {
    throw InputError(std::format("unknown event {}; the events of {} are {}",
                                 quote_truncated(given_name), traits.name,
                                 join_items(traits.events, ", ")));
  }
  return static_cast<Event>(found - traits.events.begin());
}

}  // namespace

Position constrain(const Position& position, const ConstraintOptions& options) {
  if (!position.traits().has_constraints && !options.empty())
    throw InputError(std::format("{} does not support constraints", position.game()));
  Constraints constraints;
  for (const std::string& list : options.forbid) {
    // The appended space makes an empty `list` one empty name, which is an error.
    for (const auto name : std::views::split(list + ' ', ',')) {
      constraints.forbidden_events |=
          get_event_bit(parse_event(position.traits(), std::string_view(name)));
    }
  }
  if (options.constraint) {
    invariant::Expression expression =
        invariant::parse(position, *options.constraint, "constraint");
    constraints.expression = collapse_white_space(*options.constraint);
    position.visit([&]<class State>(const auto& /*level*/, const State& /*state*/) {
      if constexpr (HasThingsOf<State>)
        constraints.predicate = std::make_shared<ExpressionPredicate<State>>(std::move(expression));
    });
  }
  return position.with_constraints(std::move(constraints));
}

}  // namespace arcsolve
