#include <format>

#include "app/api/check.h"
#include "checker/invariant/checker.h"
#include "checker/invariant/parser.h"
#include "games/constraint_text.h"
#include "solver/core/text.h"

namespace arcsolve {

Verdict check_invariant(const Position& position, std::string_view expression,
                        const Limits& limits) {
  const invariant::Expression parsed = invariant::parse(position, expression);
  Limits single_thread_limits = limits;
  single_thread_limits.threads = 1;
  Effort effort(single_thread_limits);
  Verdict verdict;
  try {
    verdict = invariant::check(position, parsed, effort);
  } catch (const LimitReached& limit_error) {
    verdict.reason = std::format("the check was stopped by the {}", limit_error.what());
  }
  verdict.claim =
      std::format("{}, it can never be won, by the invariant `{}`",
                  format_rules_and_constraints(position), escape_control_characters(expression));
  return verdict;
}

}  // namespace arcsolve
