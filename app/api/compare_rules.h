// Finds where the learned model diverges from the official rules.
#pragma once

#include <span>
#include <string_view>

#include "app/compare/comparison.h"

namespace arcsolve {

std::string_view to_string(Agreement agreement);

// Compares the rule sets on the action sequences that start with `after` and fit the budget of
// `level`, which must be at its start and under the official rules. If they diverge within `after`,
// the result has no actions and holds the first diverging positions. Throws InputError if `after`
// is not applicable or ends the game.
Comparison compare_rules(const Position& level, const SearchOptions& options = {},
                         std::span<const Action> after = {});

nlohmann::ordered_json to_json(const Comparison& comparison);

}  // namespace arcsolve
