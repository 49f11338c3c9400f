#include "app/page/score_section.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "solver/core/text.h"

namespace arcsolve::page {
namespace {

constexpr double kFullScore = 100;
constexpr double kMinDisplayedPoints = 0.005;

// Returns the contribution of a level's `score` to the game's score, before the cap.
double compute_level_points(const Report& report, int level_number, double score) {
  const int level_count = report.level_count;
  return level_number * score / (level_count * (level_count + 1) / 2.0);
}

std::string format_points(double value) {
  return std::format("{}{:.2f}", value <= -kMinDisplayedPoints ? "−" : "", std::abs(value));
}

}  // namespace

SummaryField make_points_field(const Report& report, const GradedLevel& level) {
  const double lost_points = compute_level_points(report, level.number, kFullScore - level.score);
  return {lost_points < 0 ? "Bonus" : "Points lost", format_points(std::abs(lost_points))};
}

std::string format_unplayed_levels(const Report& report) {
  const auto unplayed_count = report.level_count - std::ssize(report.levels);
  if (unplayed_count <= 0) return "";
  double lost_points = kFullScore;
  for (const GradedLevel& level : report.levels)
    lost_points -= compute_level_points(report, level.number, kFullScore);
  return std::format(" Later levels weigh more: {} lost {} of the 100 points.",
                     format_count(unplayed_count, "unplayed level"), format_points(lost_points));
}

Section make_score_section(const Report& report) {
  const std::string baseline = report.custom ? "Baseline" : "Human";
  const std::string baseline_description =
      report.custom ? "“Baseline” is the level's shortest win."
                    : "“Human” is the game's baseline: the actions that "
                      "people needed for the level, failed tries included.";
  Section section = {
      .title = std::format("How the score adds up, and what “{}” and 115 mean", baseline),
      .paragraphs =
          {std::format(
               "{} A won level scores 100 × ({} ÷ actions)², so 100 matches {}. Fewer actions earn "
               "a bonus, up to a score of 115. A level that is not won, or not played, scores 0.",
               baseline_description, to_lower_case(baseline), report.custom ? "it" : "them"),
           "The game has 100 points, shared out by level number: level 3 is worth three times "
           "level 1. "
           "A level earns its score as a percentage of its worth. A bonus makes up for slow wins, "
           "but "
           "the total is capped at the worth of the levels won."},
      .table = {{"Level", "Actions", baseline, "Score", "Worth", "Earned", "Lost"}},
      .collapsed = true};
  double total_points = 0;
  for (int level_number = 1; level_number <= report.level_count; ++level_number) {
    const auto level = std::ranges::find(report.levels, level_number, &GradedLevel::number);
    const bool played = level != report.levels.end();
    const double max_points = compute_level_points(report, level_number, kFullScore);
    const double earned_points =
        played ? compute_level_points(report, level_number, level->score) : 0;
    section.table.push_back(
        {std::to_string(level_number), played ? std::to_string(level->actions) : "not played",
         played ? std::to_string(level->baseline) : "",
         std::format("{:.1f}", played ? level->score : 0), format_points(max_points),
         format_points(earned_points), format_points(max_points - earned_points)});
    total_points += earned_points;
  }
  if (const double excess = total_points - report.score; excess >= kMinDisplayedPoints) {
    section.table.push_back(
        {"Over the cap", "", "", "", "", format_points(-excess), format_points(excess)});
  }
  section.table.push_back({"Game", "", "", "", format_points(kFullScore),
                           format_points(report.score), format_points(kFullScore - report.score)});
  return section;
}

}  // namespace arcsolve::page
