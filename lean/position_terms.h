// Formats a position as terms of its game's Lean module, through the functions in lean/NAME/. Each
// throws InputError for a game that has no module.
#pragma once

#include <optional>
#include <string>

#include "checker/invariant/expression.h"
#include "games/position.h"
#include "lean/core/cases.h"
#include "lean/core/document.h"
#include "lean/core/terms.h"

namespace arcsolve::lean {

// The name of the module, and of its namespace.
std::string get_game_module(const Position& position);

// Defines `board`, `game` and `start`.
std::string format_position_definitions(const Position& position);
// A file with those definitions, and no theorem yet.
Document make_document(const Position& position);

// The term refers to `board`.
std::string state_term(const Position& position);

// Lean's `Coding` for the position's level, and the key that it reads as the position's state.
Coding get_coding(const Position& position);
std::string format_coding_term(const Position& position);
Numeral state_key(const Position& position);

// Passes proofs by cases that `position` is unsolvable to `accept`. Returns whether one was
// accepted.
bool find_cases(const Position& position, AcceptCases accept);

// Adds `unsolvable` by a general theorem of the game, if one applies, and returns the reason.
// Unless `claim` is null, uses only a theorem that states it.
std::optional<std::string> add_general_theorem(Document& document,
                                               const invariant::Expression* claim = nullptr);

}  // namespace arcsolve::lean
