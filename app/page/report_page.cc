// The page of a graded recording: one animation for each level of the best run.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>

#include "app/grade/report_text.h"
#include "app/page/page.h"
#include "app/page/pages.h"
#include "app/page/score_section.h"
#include "solver/core/abseil.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

using page::Annotation;
using page::Severity;

Annotation make_cost_annotation(const std::optional<Bounds>& cost) {
  if (!cost) return {"The attempt could no longer be won."};
  const auto [min_cost, max_cost] = *cost;
  if (cost->is_unwinnable()) return {"This threw the win away.", Severity::kError};
  if (max_cost == 0 && min_cost == 0) return {"A best action.", Severity::kSuccess};
  if (cost->is_exact()) {
    return {std::format("This made the best win {} {}.", format_count(std::abs(min_cost), "action"),
                        min_cost > 0 ? "longer" : "shorter"),
            min_cost > 0 ? Severity::kError : Severity::kSuccess};
  }
  if (min_cost > 0) {
    return {
        std::format("This made the best win at least {} longer.", format_count(min_cost, "action")),
        Severity::kError};
  }
  if (max_cost >= kForever) return {"What this cost is not settled.", Severity::kWarning};
  return {std::format("This cost at most {}.", format_count(max_cost, "action")),
          Severity::kWarning};
}

page::Step make_page_step(const GradedStep& graded, bool searched) {
  page::Step step = {graded.format_action(), graded.after, graded.fired};
  step.kind = graded.kind;
  if (graded.kind == StepKind::kAction) step.action = graded.action;
  if (!graded.certain) {
    step.annotations.push_back(
        {"The recording leaves this position open, so the board is a guess.", Severity::kWarning});
  } else if (searched) {
    step.annotations.push_back(make_cost_annotation(graded.cost));
    step.best = graded.best;
  }
  if (graded.inferred) {
    step.annotations.push_back({graded.alternatives.empty()
                                    ? "Inferred from the frames."
                                    : std::format("Inferred from the frames, which also fit: {}.",
                                                  to_words(graded.alternatives))});
  }
  if (graded.mismatch) {
    step.annotations.push_back(
        {std::format("Line {} of the recording differs from the rules.", graded.line),
         Severity::kError});
  }
  return step;
}

std::string format_optimal_length(Bounds shortest) {
  if (shortest.is_unwinnable()) return "none";
  if (shortest.is_exact()) return std::to_string(shortest.lower);
  return shortest.is_winnable() ? std::format("{}–{}", shortest.lower, shortest.upper)
                                : std::format("≥ {}", shortest.lower);
}

std::vector<page::Mistake> find_level_mistakes(const GradedLevel& level) {
  std::vector<page::Mistake> mistakes;
  for (int index = 0; index < std::ssize(level.steps); ++index) {
    const Bounds cost = level.steps[index].cost.value_or(Bounds{});
    const auto point_of_no_return =
        std::ranges::find(level.unwinnable, index, &PointOfNoReturn::latest);
    if (point_of_no_return != level.unwinnable.end() || cost.is_unwinnable()) {
      const int first = cost.is_unwinnable() ? index : point_of_no_return->earliest;
      mistakes.push_back({first + 1, index + 1, kForever, "threw the win away"});
    } else if (cost.lower > 0) {
      mistakes.push_back({index + 1, index + 1, cost.lower,
                          std::format("cost {}{}", cost.is_exact() ? "" : "at least ",
                                      format_count(cost.lower, "action"))});
    }
  }
  return mistakes;
}

page::Animation make_level_animation(const Report& report, const GradedLevel& level) {
  page::Animation animation = {.start = level.start,
                               .title = std::format("Level {}", level.number)};
  animation.result =
      level.won ? Annotation{"won", Severity::kSuccess} : Annotation{"not won", Severity::kError};
  animation.summary_fields = {{"Score", std::format("{:.1f}", level.score)},
                              page::make_points_field(report, level)};
  animation.caption =
      std::format("{} took {}. {}: {}.", animation.title, format_count(level.actions, "action"),
                  report.custom ? "Baseline" : "Human baseline", level.baseline);
  if (!level.recognised) {
    animation.start_label = "not recognised";
    animation.start_annotation = {
        "The recording shows some other level than this one, so its actions are "
        "neither drawn nor judged.",
        Severity::kWarning};
    return animation;
  }
  if (std::ssize(level.steps) < level.actions) {
    animation.start_annotation = {std::format("The memory limit leaves room for only the first {}.",
                                              format_count(std::ssize(level.steps), "action")),
                                  Severity::kWarning};
  }
  for (const GradedStep& step : level.steps)
    animation.steps.push_back(make_page_step(step, report.searched));
  if (!report.searched) return animation;

  animation.caption += std::format(" Shortest win: {}.", format_optimal_length(level.shortest));
  animation.distances = {level.steps.empty() ? level.shortest : level.steps[0].distance_before};
  for (const GradedStep& step : level.steps) animation.distances.push_back(step.distance_after);
  animation.mistakes = find_level_mistakes(level);
  for (const page::Mistake& mistake : animation.mistakes) {
    if (mistake.first == mistake.last) continue;
    const Annotation annotation = {
        std::format("One of actions {} to {} threw the win away.", mistake.first, mistake.last),
        Severity::kError};
    for (int step_number = mistake.first; step_number <= mistake.last; ++step_number) {
      animation.steps[step_number - 1].annotations.push_back(annotation);
    }
  }
  return animation;
}

}  // namespace

std::string render_report_page(const Report& report) {
  page::Page page = {.command = "grade"};
  // Pages may be shared, so the title omits the recording's directory.
  page.title = std::filesystem::path(report.file).filename().string();
  const bool is_score_certain = report.warnings.empty() && !report.competition_score;
  page.status = {"Score " + format_score(report),
                 is_score_certain ? Severity::kInfo : Severity::kWarning};
  page.rule_counts = report.rule_counts;
  page.mismatch = report.first_mismatch;
  int action_count = 0;
  int reset_count = 0;
  for (const GradedLevel& level : report.levels) {
    page.animations.push_back(make_level_animation(report, level));
    action_count += level.actions;
    reset_count += level.resets;
  }
  page.summary = std::format(
      "{} won {} in {}{}.",
      report.runs > 1 ? std::format("Run {} of {}, the best,", report.best_run, report.runs)
                      : "The run",
      format_count(std::ranges::count(report.levels, true, &GradedLevel::won), "level"),
      format_count(action_count, "action"),
      reset_count > 0 ? ", with " + format_count(reset_count, "reset") : "");
  page.summary += page::format_unplayed_levels(report);
  page.sections = {page::make_score_section(report)};
  page.summary_fields = {{"Game", report.game},
                         {"Rules", std::string(to_string(report.rules))},
                         {"Frames compared", group_digits(report.frames)},
                         {"Mismatches", group_digits(report.mismatches)}};
  if (!report.warnings.empty()) {
    page.notes.push_back(
        {std::format("The score is doubtful: {}.", join_items(report.warnings, "; ")),
         Severity::kWarning});
  }
  if (report.competition_score) {
    page.notes.push_back(
        {"The recording does not show whether it was played in competition mode, where "
         "a RESET never begins a new run. The levels below are scored as if it was not.",
         Severity::kWarning});
  }
  if (!report.custom && !absl::EqualsIgnoreCase(report.game_id, report.baselines)) {
    page.summary_fields.push_back({"Baselines assumed", report.baselines});
  }
  if (!report.error.empty()) {
    std::string error = report.error;
    if (error.starts_with(report.file)) error.replace(0, report.file.size(), page.title);
    page.notes.push_back({"Not read to its end: " + error, Severity::kError});
  }
  if (const auto& mismatch = report.first_mismatch) {
    page.notes.push_back({std::format("The first mismatch is at line {}, in level {}: {}",
                                      mismatch->line, mismatch->level, mismatch->what),
                          Severity::kError});
  }
  return to_html(page);
}

}  // namespace arcsolve
