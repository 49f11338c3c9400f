#include <algorithm>
#include <tuple>

#include "app/grade/report.h"

namespace arcsolve {

bool RankingKey::is_ranked_above(const RankingKey& other) const {
  const auto get_sort_key = [](const RankingKey& key) {
    return std::tuple(-key.score, -key.levels_won, key.nearest.upper, key.nearest.lower,
                      -key.best_actions / std::max<double>(key.judged_actions, 1));
  };
  return get_sort_key(*this) < get_sort_key(other);
}

RankingKey compute_ranking_key(const Report& report) {
  RankingKey ranking_key = {report.score};
  for (const GradedLevel& level : report.levels) {
    ranking_key.levels_won += level.won;
    for (const GradedStep& step : level.steps) {
      if (!step.cost) continue;
      ranking_key.best_actions += step.cost->upper <= 0;
      ranking_key.judged_actions += step.cost->upper <= 0 || step.cost->lower > 0;
    }
  }
  if (ranking_key.levels_won == report.level_count) ranking_key.nearest = {0, 0};
  if (report.levels.empty() || report.levels.back().won || !report.searched) return ranking_key;
  const GradedLevel& last_level = report.levels.back();
  Bounds& nearest = ranking_key.nearest = last_level.shortest;
  for (const GradedStep& step : last_level.steps) {
    nearest = {std::min(nearest.lower, step.distance_after.lower),
               std::min(nearest.upper, step.distance_after.upper)};
  }
  if (std::ssize(last_level.steps) < last_level.actions) nearest.lower = 0;
  return ranking_key;
}

}  // namespace arcsolve
