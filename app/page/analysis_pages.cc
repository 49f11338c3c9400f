#include "app/page/analysis_pages.h"

#include <format>
#include <utility>

#include "app/page/level_page.h"
#include "solver/core/text.h"

namespace arcsolve {

using page::Severity;

std::string render_always_page(const Position& start, const AlwaysProof& proof) {
  page::Page result_page =
      page::make_level_page("prove", start, proof.actions, "A shortest play that breaks it");
  if (proof.status == AlwaysStatus::kHolds) {
    result_page.status = {proof.scope == kForever
                              ? "Always holds"
                              : "Holds within " + format_count(proof.scope, "action"),
                          Severity::kSuccess};
  } else if (proof.status == AlwaysStatus::kBroken) {
    result_page.status = {"Does not always hold", Severity::kError};
  } else {
    result_page.status = {"Undecided", Severity::kWarning};
  }
  result_page.summary =
      std::format("The question: is `{}` true in every state that play can reach? {}",
                  escape_control_characters(proof.expression), page::format_sentence(proof.reason));
  if (!proof.actions.empty()) {
    result_page.animations[0].steps.back().annotations.push_back(
        {"It is false here.", Severity::kError});
  }
  page::add_time_field(result_page, proof.stats);
  return render_level_page(std::move(result_page), start);
}

std::string render_analysis_page(const Position& start, const Analysis& analysis) {
  const Solution& shortest = analysis.shortest;
  const DeadEnds& dead_ends = analysis.dead_ends;
  const bool optimal = shortest.status == SolveStatus::kOptimal;
  const bool has_dead_end = dead_ends.can_get_stuck.value_or(false);
  const std::string length = format_count(std::ssize(shortest.actions), "action");
  const std::string fallback_title = shortest.actions.empty() ? "The level" : "A win";
  page::Page result_page =
      page::make_level_page("analyse", start, shortest.actions,
                            optimal ? "A shortest win" : fallback_title, shortest.highlights);
  if (shortest.status == SolveStatus::kUnwinnable) {
    result_page.status = {"Cannot be won", Severity::kError};
    result_page.summary = page::format_sentence(shortest.reason);
  } else if (shortest.actions.empty()) {
    result_page.status = {"Undecided", Severity::kWarning};
    result_page.summary = "No win was found within the limits.";
  } else {
    result_page.status = {"Can be won", Severity::kSuccess};
    result_page.summary = optimal ? std::format("A shortest win takes {}.", length)
                                  : std::format("The best win found takes {}.", length);
  }
  const std::string unknown = "too large to tell";
  result_page.summary_fields.push_back(
      {"Shortest wins", analysis.shortest_wins.empty() ? unknown : analysis.shortest_wins});
  result_page.summary_fields.push_back({"Can get stuck", !dead_ends.can_get_stuck ? unknown
                                                         : has_dead_end           ? "yes"
                                                                                  : "no"});
  if (has_dead_end && !dead_ends.actions.empty()) {
    result_page.summary +=
        std::format(" The player can get stuck for good in {}: then {}.",
                    format_count(std::ssize(dead_ends.actions), "action"), dead_ends.reason);
    result_page.animations.push_back(page::make_animation(
        start, dead_ends.actions,
        dead_ends.is_shortest ? "The shortest way to get stuck" : "A way to get stuck"));
    result_page.animations.back().steps.back().annotations.push_back(
        {"No win is left. " + page::format_sentence(dead_ends.reason), Severity::kError});
  } else if (dead_ends.can_get_stuck == false) {
    result_page.summary += " The player cannot get stuck for good.";
  }
  for (const std::string& unanswered_query : analysis.unanswered) {
    result_page.notes.push_back(
        {std::format("Too large, within the limits, to tell {}.", unanswered_query),
         Severity::kWarning});
  }
  SearchStats stats = shortest.stats;
  stats.seconds = analysis.seconds;
  page::add_time_field(result_page, stats);
  return render_level_page(std::move(result_page), start);
}

}  // namespace arcsolve
