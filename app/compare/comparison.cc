#include "app/compare/comparison.h"

#include <algorithm>
#include <format>

#include "app/compare/divergence.h"
#include "games/constraint_text.h"
#include "portfolio/solution.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::compare {
namespace {

// Applies `actions` under both rule sets, up to the first difference. Returns whether there is one.
bool apply_until_divergence(Comparison& comparison, std::span<const Action> actions) {
  for (const Action action : actions) {
    comparison.official.apply(action);
    comparison.model.apply(action);
    comparison.differences = find_differences(comparison.official, comparison.model);
    if (comparison.differences.empty()) continue;
    comparison.status = Agreement::kDifferent;
    return true;
  }
  return false;
}

SearchStats make_divergence_stats(const DivergenceResult& result, const Effort& effort) {
  return {result.stored, result.expanded, effort.get_elapsed_seconds(), effort.peak_memory()};
}

void run_divergence_search(Comparison& comparison, const SearchOptions& options) {
  Effort effort(options.limits);
  double last_report_seconds = 0;
  const DivergenceResult result = find_divergence(
      comparison.official, comparison.model, effort, options.heuristic != "none",
      [&](const DivergenceResult& partial_result) {
        if (!options.on_progress || effort.get_elapsed_seconds() < last_report_seconds + 1) return;
        last_report_seconds = effort.get_elapsed_seconds();
        options.on_progress({std::nullopt, partial_result.agree_within + 1,
                             make_divergence_stats(partial_result, effort)});
      });
  comparison.actions = result.actions;
  comparison.agree_within = result.agree_within;
  comparison.stopped_by = result.stopped_by;
  comparison.stats = make_divergence_stats(result, effort);
  const std::string depth_text = format_count(result.agree_within, "action");
  if (apply_until_divergence(comparison, result.actions)) {
    comparison.reason = std::format("the rule sets differ in {} after {}",
                                    join_items(comparison.differences, " and "),
                                    format_count(std::ssize(result.actions), "action"));
  } else if (result.stopped_by || result.key_overflow) {
    comparison.reason = std::format(
        "the rule sets do not differ within {}; the search stopped there ({})", depth_text,
        result.key_overflow ? "the model has reordered too many doughnuts"
                            : LimitReached(*result.stopped_by).what());
  } else {
    comparison.status = Agreement::kSame;
    const Position& official = comparison.official;
    const bool only_official_has_budget = official.budget() && !official.traits().model_has_budget;
    comparison.reason =
        result.agree_within == kForever
            ? std::format("the rule sets never differ{}: the search ended after {}",
                          only_official_has_budget ? ", but for the step limit" : "",
                          format_count(static_cast<long long>(result.stored), "state"))
            : std::format("the rule sets do not differ within the budget of {}", depth_text);
  }
}

}  // namespace

Comparison run_comparison(const Position& level, const SearchOptions& options,
                          std::span<const Action> after) {
  require_unconstrained(level, "a comparison of the rule sets");
  if (level.used() != 0 || level.rules() != RuleSet::kOfficial) {
    throw InputError(
        std::format("a comparison requires a level's start under the official rules, not a "
                    "position after {} under the {} rules",
                    format_count(level.used(), "action"), to_string(level.rules())));
  }
  const std::vector<std::string_view> heuristics = get_heuristic_names(level.game());
  if (std::ranges::count(heuristics, options.heuristic) == 0) {
    throw InputError(std::format("the heuristic {} is none of {}",
                                 quote_truncated(options.heuristic), join_items(heuristics, ", ")));
  }
  Comparison comparison = {
      {}, level, level.with_rules(RuleSet::kModel).with_budget(level.budget())};
  if (apply_until_divergence(comparison, after)) {
    comparison.reason =
        std::format("the rule sets already differ in {} after action {}",
                    join_items(comparison.differences, " and "), comparison.official.used());
  } else if (comparison.official.outcome() != Outcome::kPlaying) {
    throw InputError(std::format("the level is already {} under both rule sets",
                                 to_string(comparison.official.outcome())));
  } else if (const auto reason = find_equivalence_reason(level)) {
    comparison.status = Agreement::kSame;
    comparison.agree_within = kForever;
    comparison.reason = std::format("the rule sets never differ: {}", *reason);
  } else {
    run_divergence_search(comparison, options);
  }
  comparison.lower_bound = std::min(comparison.agree_within + 1, kForever);
  comparison.is_gap_closed = comparison.status != Agreement::kUnknown;
  return comparison;
}

}  // namespace arcsolve::compare
