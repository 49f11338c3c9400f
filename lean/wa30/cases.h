// Finds the cases of theory/Wa30Cases.lean, whose transitions it must match exactly.
#pragma once

#include "checker/wa30/abstraction.h"
#include "lean/core/cases.h"

namespace arcsolve::wa30 {

// Passes each proof found to `accept`. Returns whether one was accepted.
bool find_cases(const Level& level, RuleSet rules, const State& state, const Precision& precision,
                lean::AcceptCases accept);

}  // namespace arcsolve::wa30
