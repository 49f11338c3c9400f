#include "lean/lean_file.h"

#include <algorithm>
#include <format>

#include "checker/core/certificate.h"
#include "checker/invariant/parser.h"
#include "games/action_list.h"
#include "games/constraint_text.h"
#include "lean/core/expression_term.h"
#include "lean/position_terms.h"
#include "lean/theorems.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::lean {
namespace {

using Extent = TransitionTable::Extent;
using invariant::Expression;

// Lean reads an invariant of kMaxWrittenTerms in a few seconds. The kernel evaluates
// kMaxEvaluatedTerms, summed over a table's states or the cases, in at most half a minute.
constexpr long long kMaxWrittenTerms = 1'000;
constexpr long long kMaxEvaluatedTerms = 30'000;

// A table of up to get_max_states() / kSmallTableDivisor states checks faster than the theory of
// cases.
constexpr std::size_t kSmallTableDivisor = 16;

void require_supported_position(const Position& position) {
  require_unconstrained(position, "a Lean file");
  if (position.outcome() != Outcome::kPlaying) {
    throw InputError(std::format("{}: the level is already {}",
                                 escape_control_characters(position.name()),
                                 to_string(position.outcome())));
  }
}

Document make_playing_document(const Position& position) {
  require_supported_position(position);
  return make_document(position);
}

LeanFile make_lean_file(const Document& document, std::string reason) {
  return {Validity::kValid, std::move(reason), document.format_source(), document.get_theorems()};
}

std::string format_table_reason(const TransitionTable& table) {
  return "by a table of " + format_count(std::ssize(table.rows), "state");
}

[[noreturn]] void throw_too_many_states(const Position& position, std::string_view claim,
                                        std::string_view advice) {
  throw InputError(std::format(
      "{}: too large for Lean's kernel: to prove that {}, it would have to list more than {}. {}",
      escape_control_characters(position.name()), claim,
      format_count(static_cast<long long>(get_max_states(position)), "state"), advice));
}

[[noreturn]] void throw_no_win_too_large(const Position& position, int cost_bound) {
  throw_too_many_states(
      position,
      cost_bound == kForever
          ? "the level can never be won"
          : std::format("no win takes {} or fewer", format_count(cost_bound, "action")),
      "The file's cases are too rough for this level. scripts/verify confirms a certificate in "
      "Lean with no such limit");
}

std::optional<LeanFile> prove_by_cases(const Position& position, const Expression* invariant) {
  std::optional<LeanFile> file;
  find_cases(position, [&](const Cases& cases) {
    long long work_budget = kMaxEvaluatedTerms;
    const auto satisfies_invariant = [&](const Cases::Case& proof_case) {
      return invariant == nullptr || must_hold(*invariant, proof_case.abstract_state, work_budget);
    };
    if (!std::ranges::all_of(cases.cases, satisfies_invariant)) return false;
    Document document = make_playing_document(position);
    add_cases(document, cases, invariant);
    file = make_lean_file(document, "by " + format_count(std::ssize(cases.cases), "case"));
    return true;
  });
  return file;
}

// Proves that `position` is unsolvable and, unless it is null, that `invariant` always holds.
std::optional<LeanFile> prove_unsolvable_with_invariant(const Position& position,
                                                        const Expression* invariant) {
  Document document = make_playing_document(position);
  if (const auto reason = add_general_theorem(document, invariant))
    return make_lean_file(document, *reason);
  const long long term_count =
      invariant == nullptr ? 0 : count_unrolled_terms(*invariant, position);
  if (term_count > kMaxWrittenTerms) return std::nullopt;
  const TransitionTable table = list_states(position);
  if (table.extent == Extent::kWinFound) return std::nullopt;
  const bool fits =
      table.extent == Extent::kClosed && term_count * std::ssize(table.rows) <= kMaxEvaluatedTerms;
  if (!fits || table.rows.size() > get_max_states(position) / kSmallTableDivisor) {
    if (auto file = prove_by_cases(position, invariant)) return file;
  }
  if (!fits) return std::nullopt;
  add_closed_set(document, table, invariant);
  return make_lean_file(document, format_table_reason(table));
}

}  // namespace

std::optional<LeanFile> prove_unsolvable(const Position& position) {
  return prove_unsolvable_with_invariant(position, nullptr);
}

std::optional<LeanFile> prove_no_win_within(const Position& position, int cost_bound) {
  if (auto file = prove_unsolvable(position)) return file;
  TransitionTable table = list_states(position, cost_bound);
  const bool is_limited_to_budget =
      table.extent == Extent::kStateLimitReached && cost_bound > position.remaining();
  if (is_limited_to_budget) {
    cost_bound = position.remaining();
    table = list_states(position, cost_bound);
  }
  if (table.extent == Extent::kStateLimitReached) throw_no_win_too_large(position, cost_bound);
  if (table.extent == Extent::kWinFound) return std::nullopt;
  Document document = make_playing_document(position);
  add_no_win_within(document, cost_bound, table);
  return make_lean_file(document, format_table_reason(table) +
                                      (is_limited_to_budget ? ", within the budget only" : ""));
}

LeanFile make_file_from_plan(const Position& position, std::span<const Action> plan) {
  Document document = make_playing_document(position);
  if (position.after(plan).outcome() != Outcome::kWon) {
    return {Validity::kInvalid, "the plan does not win"};
  }
  add_plan(document, plan);
  return make_lean_file(document, "by a plan of " + format_count(std::ssize(plan), "action"));
}

// Lean's tables hold every state, without heuristic pruning, so they are generated from the rules
// and a certificate supplies only the claim. They are built before `check` runs, so that a claim
// that is too large is rejected without a long certificate check.
LeanFile make_file_from_claim(const Position& position, const CertificateHeader& header,
                              const std::function<Verdict()>& check) {
  require_unconstrained(position, "a Lean file");
  std::optional<LeanFile> file;
  TransitionTable shorter_plays;
  if (header.plan.empty()) {
    file = prove_no_win_within(position, header.cost_bound);
  } else {
    shorter_plays = list_states(position, header.cost_bound);
    if (shorter_plays.extent == Extent::kStateLimitReached) {
      throw_too_many_states(
          position, "no shorter plan exists",
          "scripts/verify confirms the certificate in Lean with no such limit. Without one, a "
          "file can still prove that the level can be won");
    }
  }
  const Verdict verdict = check();
  if (verdict.status != Validity::kValid) return {verdict.status, verdict.reason};
  if (header.plan.empty()) return file.value();
  Document document = make_playing_document(position);
  add_plan(document, parse_actions(position, header.plan));
  add_optimality(document, header.cost_bound + 1, shorter_plays);
  return make_lean_file(document,
                        "by the certificate's plan, and " + format_table_reason(shorter_plays));
}

LeanFile make_file_from_invariant(const Position& position, std::string_view expression,
                                  const std::function<Verdict()>& check) {
  require_supported_position(position);
  const Verdict verdict = check();
  if (verdict.status != Validity::kValid) return {verdict.status, verdict.reason};
  const Expression invariant = invariant::parse(position, expression);
  if (auto file = prove_unsolvable_with_invariant(position, &invariant)) return *file;
  constexpr std::string_view kExplanation =
      "the file's cases are too rough for the invariant, or it would take the kernel too long. "
      "Use `scripts/verify LEVEL --invariant EXPR`";
  std::optional<LeanFile> file = prove_unsolvable(position);
  if (!file) {
    throw InputError(std::format("{}: too large for Lean's kernel: {}",
                                 escape_control_characters(position.name()), kExplanation));
  }
  file->reason += std::format(". The file does not state the invariant itself: {}", kExplanation);
  return *file;
}

}  // namespace arcsolve::lean
