// Chooses a proof method for a result, and generates the Lean file. app/api/lean.h lists the inputs
// that each function rejects.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/verdict.h"
#include "games/position.h"
#include "lean/core/document.h"

namespace arcsolve {

struct CertificateHeader;

struct LeanFile {
  // `text` is set only with kValid. kInvalid: the evidence is wrong. kUnknown: a limit was reached.
  Validity status = Validity::kUnknown;
  std::string reason;  // how the file proves its theorems, or why there is none
  std::string text;
  std::vector<lean::Theorem> theorems;
};

namespace lean {

// Proves `position` unsolvable by a general theorem, cases or a table, if any of them applies.
std::optional<LeanFile> prove_unsolvable(const Position& position);

// Proves that no plan has at most `cost_bound` actions. If that needs too many states, falls back
// to the remaining budget. Returns nullopt if such a plan exists.
std::optional<LeanFile> prove_no_win_within(const Position& position, int cost_bound);

LeanFile make_file_from_plan(const Position& position, std::span<const Action> plan);

// These return a file only if `check` finds the certificate, or the invariant, valid.
LeanFile make_file_from_claim(const Position& position, const CertificateHeader& header,
                              const std::function<Verdict()>& check);
LeanFile make_file_from_invariant(const Position& position, std::string_view expression,
                                  const std::function<Verdict()>& check);

}  // namespace lean

}  // namespace arcsolve
