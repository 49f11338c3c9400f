#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "checker/invariant/expression.h"
#include "games/position.h"

namespace arcsolve::invariant {

inline constexpr std::size_t kMaxCharacters = std::size_t{128} * 1024;
inline constexpr int kMaxNesting = 100;
inline constexpr int kMaxNumber = 100'000;
inline constexpr int kMaxTerms = 10'000;
// A term under a quantifier counts once for each entity in the quantifier's group.
inline constexpr int kMaxUnrolledTerms = 1'000'000;

// Parses a Boolean expression about the level of `position`. Throws InputError, with the character
// offset and the cause, if `text` is malformed or exceeds one of the limits above. The message
// calls the expression `role`.
Expression parse(const Position& position, std::string_view text,
                 std::string_view role = "invariant");

// Returns the expression of the level's state predicate, or nullopt if it has none.
std::optional<Expression> parse_constraint(const Position& position);

}  // namespace arcsolve::invariant
