// The theorems that a Lean file can state about its position. Nothing here validates its input:
// Lean does.
#pragma once

#include <span>

#include "checker/invariant/expression.h"
#include "lean/core/cases.h"
#include "lean/core/document.h"
#include "lean/transition_table.h"

namespace arcsolve::lean {

// `plan_wins`, `winnable` and `not_unsolvable`. The plan's last action must be the one that wins.
void add_plan(Document& document, std::span<const Action> plan);

// `optimal`, after add_plan(). The table is list_states(position, length - 1).
void add_optimality(Document& document, int length, const TransitionTable& table);

// `unwinnable`: no plan within `cost_bound`. `table` is list_states(position, cost_bound).
void add_no_win_within(Document& document, int cost_bound, const TransitionTable& table);

// `unsolvable`, from a closed table or from cases. With an invariant, also `invariant_holds`.
void add_closed_set(Document& document, const TransitionTable& table,
                    const invariant::Expression* invariant = nullptr);
void add_cases(Document& document, const Cases& cases,
               const invariant::Expression* invariant = nullptr);

}  // namespace arcsolve::lean
