#pragma once

#include <optional>
#include <string>
#include <utility>

#include "checker/witness.h"

namespace arcsolve {

struct VerifiedWitness {
  Witness witness;     // check_witness() has accepted it
  std::string reason;  // for a level designer, as a clause: "nobody can reach the doughnut at 3,4"
  Highlights highlights;
  std::string invariant;  // the same proof in the invariant language, if it can be expressed there
};

// Why a position is unsolvable, as a clause, and the cells that the clause refers to.
struct Explanation {
  std::string reason;
  Highlights highlights;
};

// Returns `witness`, with an empty `invariant`, if check_witness() accepts it. `explanation`
// defaults to the verdict's reason and highlights.
inline std::optional<VerifiedWitness> verify_witness(const Position& position, Witness witness,
                                                     Effort& effort,
                                                     std::optional<Explanation> explanation = {}) {
  Verdict verdict = check_witness(position, witness, effort);
  if (verdict.status != Validity::kValid) return std::nullopt;
  if (!explanation) explanation = {std::move(verdict.reason), std::move(verdict.highlights)};
  return VerifiedWitness{std::move(witness), std::move(explanation->reason),
                         std::move(explanation->highlights)};
}

}  // namespace arcsolve
