#include "checker/invariant/checker.h"

#include <format>
#include <string>
#include <vector>

#include "checker/core/well_formed.h"
#include "checker/invariant/induction_check.h"
#include "checker/invariant/placements.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::invariant {
namespace {

Verdict make_counterexample_verdict(const Counterexample& counterexample) {
  std::string reason = "it does not hold at the start";
  if (counterexample.action) {
    const bool wins = counterexample.obligation == "no-win";
    reason = std::format("it {}: it holds in a well-formed state from which `{}` {}",
                         wins ? "allows a win" : "is not kept", to_word(*counterexample.action),
                         wins ? "wins" : "breaks it");
  }
  return {.status = Validity::kInvalid, .reason = reason, .counterexample = counterexample};
}

Verdict make_unconfirmed_verdict(const LocalMove& move) {
  constexpr ByKind<std::string_view> kNouns = {{"the player", "a doughnut", "a helper", "a thief",
                                                "the direct square", "the mirror square",
                                                "a mark"}};
  Verdict verdict;
  std::vector<std::string> parts;
  for (const Kind kind : kAllKinds) {
    for (const Pose& pose : move.before[kind]) {
      if (!occupies_cell(kind, pose)) continue;
      parts.push_back(std::format("{} at {},{}", kNouns[kind], pose.cell.row, pose.cell.col));
      verdict.highlights.witness_cells.push_back(pose.cell);
    }
  }
  verdict.reason = std::format("{}, but no real state was found that shows it",
                               parts.empty() ? "it may hold in a won state"
                                             : std::format("a move with {} may break it or win",
                                                           join_items(parts, " and ")));
  return verdict;
}

}  // namespace

Verdict check(const Position& position, const Expression& invariant, Effort& effort,
              double max_placements) {
  if (position.outcome() == Outcome::kWon) throw InputError("the level is already won");
  if (const auto violation = find_flaw(position))
    throw InputError("the state is ill-formed: " + *violation);
  if (!is_satisfied(invariant, position))
    return make_counterexample_verdict({"start", position, std::nullopt});

  InductionCheck induction_check(position, invariant, effort);
  // Checks the given state first, because it is the most convincing counterexample.
  induction_check.check_state(*make_position(position, things_of(position)));
  examine_moves(induction_check);
  if (!induction_check.get_counterexample() && induction_check.get_unconfirmed_move()) {
    if (count_placements(position) > max_placements)
      return make_unconfirmed_verdict(*induction_check.get_unconfirmed_move());
    for_each_well_formed(position, [&](const Position& state) {
      induction_check.check_state(state);
      return !induction_check.get_counterexample();
    });
  }
  if (induction_check.get_counterexample())
    return make_counterexample_verdict(*induction_check.get_counterexample());
  return {.status = Validity::kValid,
          .reason = std::format(
              "it holds at the start, and from every well-formed state where it holds, every "
              "{}action keeps it and none wins",
              position.get_constraints().empty() ? "" : "permitted ")};
}

}  // namespace arcsolve::invariant
