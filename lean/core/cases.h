// A proof by cases, as theory/Cases.lean checks it: their union is closed under every action, and
// no case allows a win.
#pragma once

#include <string>
#include <vector>

#include "lean/core/interval_evaluation.h"
#include "solver/core/abseil.h"

namespace arcsolve::lean {

struct Cases {
  struct Case {
    std::string term;
    CartesianState abstract_state;
  };

  std::string setting;  // the last argument of the game's `casework`
  std::vector<Case> cases;
};

// Returns true to accept the cases, which ends the search for others.
using AcceptCases = absl::FunctionRef<bool(const Cases&)>;

}  // namespace arcsolve::lean
