// An expression as a term of theory/Expression.lean.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/invariant/expression.h"
#include "games/position.h"

namespace arcsolve::lean {

// Returns a term of type `Expr`.
std::string format_expression_term(const LevelBase& level, const invariant::Expression& expression);

// Counts the terms of `expression`. A quantifier's body counts once per entity in its range.
long long count_unrolled_terms(const invariant::Expression& expression, const Position& position);

// Returns the kinds (player or squares) that `expression` refers to by name. In Lean, a quantifier
// binds each.
std::vector<invariant::Kind> find_named_kinds(const invariant::Expression& expression);

// Returns the entity if `expression` tests the location of a single entity.
std::optional<invariant::Subject> find_location_subject(const invariant::Expression& expression);

inline int get_door_colour(invariant::Field field) {
  return static_cast<int>(field) - static_cast<int>(invariant::Field::kOpenG);
}

}  // namespace arcsolve::lean
