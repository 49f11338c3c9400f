#include "app/api/lean.h"

#include <format>
#include <nlohmann/json.hpp>

#include "app/api/check.h"
#include "app/api/solve.h"
#include "checker/core/certificate.h"
#include "checker/core/closed_set.h"
#include "games/constraint_text.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

LeanFile make_lean_file_from_search(const Position& position, const SearchOptions& options) {
  if (auto file = lean::prove_unsolvable(position)) return *file;
  const Solution solution = solve(position, options);
  if (!solution.actions.empty()) return make_lean_file_from_plan(position, solution.actions);
  if (solution.status != SolveStatus::kUnwinnable) return {Validity::kUnknown, solution.reason};
  return lean::prove_no_win_within(
             position, solution.lower_bound == kForever ? kForever : position.remaining())
      .value();
}

LeanFile make_lean_file_from_plan(const Position& position, std::span<const Action> plan) {
  return lean::make_file_from_plan(position, plan);
}

LeanFile make_lean_file_from_certificate(const Position& position,
                                         const std::filesystem::path& certificate,
                                         const Limits& limits) {
  const auto check = [&] { return check_certificate(position, certificate, limits); };
  CertificateHeader header;
  try {
    Effort effort(limits);
    header = Certificate(certificate, position, effort).get_header();
  } catch (const LimitReached& limit_error) {
    return {Validity::kUnknown, std::format("stopped by the {}", limit_error.what())};
  }
  require_unconstrained(position, "a Lean file");
  require_unconstrained(header.subject.constraints, "a Lean file");
  if (find_subject_mismatch(header.subject, position)) return {Validity::kInvalid, check().reason};
  if (header.witness_kind == kAlways) {
    throw InputError(
        std::format("{}: it is a certificate of `prove --always`, which Lean files do "
                    "not state. scripts/verify confirms it in Lean",
                    escape_control_characters(certificate.string())));
  }
  return lean::make_file_from_claim(position, header, check);
}

LeanFile make_lean_file_from_invariant(const Position& position, std::string_view expression,
                                       const Limits& limits) {
  return lean::make_file_from_invariant(
      position, expression, [&] { return check_invariant(position, expression, limits); });
}

nlohmann::ordered_json to_json(const Position& position, const LeanFile& file) {
  auto theorems = nlohmann::ordered_json::object();
  for (const auto& [name, statement] : file.theorems) theorems[name] = statement;
  return {{"level", position.name()},
          {"rules", to_string(position.rules())},
          {"status", to_string(file.status)},
          {"reason", file.reason},
          {"theorems", theorems}};
}

}  // namespace arcsolve
