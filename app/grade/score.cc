#include "app/grade/score.h"

#include <algorithm>
#include <format>
#include <span>
#include <utility>
#include <vector>

#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr double kMaxLevelScore = 115;

struct ScoredRun {
  int id = -1;     // TrackedStep::run
  int number = 0;  // among the runs with a step, from 1
  double score = 0;
  std::vector<GradedLevel> levels;  // without their steps
};

double compute_level_score(int baseline, int actions) {
  const double ratio = static_cast<double>(baseline) / actions;
  return std::min(kMaxLevelScore, 100 * ratio * ratio);
}

// `played_levels` may omit levels of the game, which score 0.
double compute_game_score(std::span<const GradedLevel> played_levels, std::size_t level_count) {
  double total = 0;
  double cap = 0;
  for (const GradedLevel& level : played_levels) {
    total += level.number * level.score;
    cap += level.won ? level.number * 100 : 0;
  }
  return std::min(total, cap) / (static_cast<double>(level_count * (level_count + 1)) / 2);
}

// Returns the first run with the maximum score, and the number of runs.
std::pair<ScoredRun, int> find_best_run(const Tracker& tracker,
                                        const Tracker::Interpretation& interpretation,
                                        std::span<const int> baselines) {
  ScoredRun best;
  ScoredRun run;
  const auto finish_run = [&] {
    run.score = compute_game_score(run.levels, baselines.size());
    if (best.number == 0 || run.score > best.score) best = run;
  };
  tracker.replay(interpretation, [&](const TrackedStep& tracked) {
    if (tracked.run != run.id) {
      finish_run();
      run = {tracked.run, run.number + 1};
    }
    if (run.levels.empty() || run.levels.back().number != tracked.level + 1) {
      run.levels.push_back({.start = tracker.get_session().get_levels()[tracked.level],
                            .number = tracked.level + 1,
                            .baseline = baselines[tracked.level],
                            .recognised = tracker.is_level_recognised(tracked.level)});
    }
    GradedLevel& level = run.levels.back();
    ++level.actions;
    level.resets += tracked.step.kind == StepKind::kReset;
    level.won = tracked.won;
    level.score = level.won ? compute_level_score(level.baseline, level.actions) : 0;
  });
  finish_run();
  return {std::move(best), run.number};
}

// Divides `max_steps` among `levels`: short levels list all their steps, and the others an equal
// number, which is returned.
std::size_t compute_max_steps_per_level(std::span<const GradedLevel> levels,
                                        std::size_t max_steps) {
  std::vector<std::size_t> counts(levels.size());
  std::ranges::transform(levels, counts.begin(), &GradedLevel::actions);
  std::ranges::sort(counts, std::greater());
  for (; counts.size() > 1 && counts.back() <= max_steps / counts.size(); counts.pop_back()) {
    max_steps -= counts.back();
  }
  return max_steps / std::max<std::size_t>(counts.size(), 1);
}

void add_alternative_scores(Report& report, const Tracker& tracker,
                            std::span<const Tracker::Interpretation> alternatives,
                            std::span<const int> baselines) {
  std::optional<double> alternative_score;
  for (const Tracker::Interpretation& interpretation : alternatives) {
    const double score = find_best_run(tracker, interpretation, baselines).first.score;
    if (score == report.score || score == report.competition_score) continue;
    (interpretation.differs_in_reset_mode && !report.competition_score ? report.competition_score
                                                                       : alternative_score) = score;
  }
  if (alternative_score)
    report.warnings.push_back(
        std::format("the lines also fit a score of {:.2f}", *alternative_score));
}

GameVersion select_game_version(const Tracker& tracker) {
  if (const CustomGame* custom = tracker.get_custom_game()) {
    if (custom->baselines.empty()) throw InputError("the levels have no baselines yet");
    return {custom->game_id.empty() ? std::string_view("shortest wins") : custom->game_id,
            custom->baselines};
  }
  const std::span<const GameVersion> versions = tracker.get_session().get_toolkit_traits().versions;
  const auto matching_version =
      std::ranges::find(versions, to_lower_case(tracker.get_game_id()), &GameVersion::game_id);
  return matching_version == versions.end() ? versions.front() : *matching_version;
}

}  // namespace

Report make_report(const Tracker& tracker, std::size_t max_steps) {
  const Position& position = tracker.get_session().get_position();
  const GameVersion version = select_game_version(tracker);

  const std::vector<Tracker::Interpretation> interpretations = tracker.get_interpretations();
  std::pair<ScoredRun, int> runs = find_best_run(tracker, interpretations[0], version.baselines);
  Report report = {.game = std::string(position.game()),
                   .rules = position.rules(),
                   .score = runs.first.score,
                   .runs = runs.second,
                   .best_run = runs.first.number,
                   .levels = std::move(runs.first.levels),
                   .frames = tracker.get_frame_count(),
                   .mismatches = tracker.get_mismatch_count(),
                   .first_mismatch = tracker.get_first_mismatch(),
                   .warnings = tracker.collect_warnings(),
                   .game_id = tracker.get_game_id(),
                   .baselines = std::string(version.game_id),
                   .level_count = static_cast<int>(version.baselines.size()),
                   .custom = tracker.get_custom_game() != nullptr};
  add_alternative_scores(report, tracker, std::span(interpretations).subspan(1), version.baselines);

  for (const std::string_view rule : position.get_rule_names())
    report.rule_counts.push_back({rule});
  const std::size_t max_level_steps = compute_max_steps_per_level(report.levels, max_steps);
  for (GradedLevel& level : report.levels) {
    level.steps.reserve(std::min<std::size_t>(level.actions, max_level_steps));
  }
  tracker.replay(interpretations[0], [&](TrackedStep& tracked) {
    for (std::size_t rule = 0; rule < report.rule_counts.size(); ++rule) {
      report.rule_counts[rule].count += static_cast<int>((tracked.step.fired >> rule) & 1);
    }
    report.inferred += tracked.step.inferred;
    if (tracked.run != runs.first.id) return;
    std::vector<GradedStep>& steps =
        std::ranges::find(report.levels, tracked.level + 1, &GradedLevel::number)->steps;
    if (steps.size() < max_level_steps) steps.push_back(std::move(tracked.step));
  });
  return report;
}

}  // namespace arcsolve
