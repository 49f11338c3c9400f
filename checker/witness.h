// The witness checker, which docs/proofs.md describes.
#pragma once

#include <memory>
#include <string_view>

#include "checker/concrete_state_space.h"
#include "checker/core/closed_set.h"
#include "checker/core/verdict.h"
#include "checker/invariant/cartesian_abstraction.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve {

// Returns kValid if `witness` proves the verdict's claim, and kInvalid otherwise. The claim is that
// `position` is unsolvable under any budget, except for the kind kAlways. Throws InputError for an
// unknown kind or malformed data, and may throw LimitReached.
Verdict check_witness(const Position& position, const Witness& witness, Effort& effort);

// Returns the game's abstraction for the serialized `precision`. Throws InputError if `precision`
// is malformed or the game has no abstraction.
std::unique_ptr<Abstraction> make_abstraction(const Position& position, std::string_view precision);

// A node is a bad state if the expression may be false in it. The result holds references to both
// arguments.
SafetyCondition make_safety_condition(const invariant::Expression& expression,
                                      const ConcreteStateSpace& states);
SafetyCondition make_safety_condition(const invariant::Property& property,
                                      const Abstraction& abstraction);

}  // namespace arcsolve
