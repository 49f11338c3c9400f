// The hints that guide Lean's checker to a proof of a claim. Nothing here is trusted.
#pragma once

#include <vector>

#include "checker/core/witness_data.h"
#include "checker/invariant/expression.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::lean {

struct ProofHints {
  // A state that cannot reach the goal. Lean tries the precision of each witness in turn.
  struct DeadEnd {
    Position position;
    std::vector<Witness> witnesses;
  };
  // A state whose successors Lean checks.
  struct ExpandedState {
    std::vector<Word> node;  // of ConcreteStateSpace
    int depth = 0;
  };

  std::vector<DeadEnd> dead_ends;
  std::vector<ExpandedState> expanded_states;
};

// These two require a valid witness.
ProofHints make_proof_hints(const Position& position, const Witness& witness, Effort& effort);
ProofHints make_proof_hints(const Position& position, const AlwaysData& always, Effort& effort);

// Finds hints that `invariant` always holds or, if it is null, that `position` is unsolvable. They
// may be insufficient.
ProofHints find_proof_hints(const Position& position, const invariant::Expression* invariant,
                            Effort& effort);

}  // namespace arcsolve::lean
