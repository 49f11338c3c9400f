// Finds the cases of theory/M0r0Cases.lean, whose transitions it must match exactly.
#pragma once

#include "checker/m0r0/abstraction.h"
#include "lean/core/cases.h"

namespace arcsolve::m0r0 {

// Passes each proof found to `accept`. Returns whether one was accepted.
bool find_cases(const Level& level, RuleSet rules, const State& state, const Precision& precision,
                lean::AcceptCases accept);

}  // namespace arcsolve::m0r0
