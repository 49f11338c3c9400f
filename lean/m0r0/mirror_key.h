// The theorem that mirrored squares stay mirrored, which holds for a level of any size.
#pragma once

#include <optional>
#include <string>

#include "checker/invariant/expression.h"
#include "lean/core/document.h"

namespace arcsolve::m0r0 {

// Adds `key_holds` and `unsolvable` if the premise holds. Returns whether it does.
bool add_mirror_key(lean::Document& document);

// As add_mirror_key(), but returns the reason. The second overload applies only if `claim` is the
// invariant `mirror-key`.
std::optional<std::string> add_general_theorem(GameTag<Level> game, lean::Document& document);
std::optional<std::string> add_general_theorem(GameTag<Level> game, lean::Document& document,
                                               const invariant::Expression& claim);

}  // namespace arcsolve::m0r0
