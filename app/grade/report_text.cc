#include "app/grade/report_text.h"

#include <algorithm>
#include <format>
#include <numeric>

#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::size_t kMaxListedCostlySteps = 3;

std::string format_action_bounds(Bounds bounds) {
  if (bounds.is_unwinnable()) return "no win";
  if (bounds.lower <= 0 && !bounds.is_winnable()) return "undecided";
  if (bounds.is_exact()) return std::to_string(bounds.lower);
  return bounds.is_winnable() ? std::format("{} to {}", bounds.lower, bounds.upper)
                              : std::format("{} or more", bounds.lower);
}

std::string format_step_row(const GradedLevel& level, std::size_t index, bool searched) {
  const GradedStep& step = level.steps[index];
  std::string row = std::format("  {:>5} {:>6}  {:<13}", index + 1, step.line,
                                step.format_action() + (step.inferred ? "*" : ""));
  if (searched) {
    const std::string cost = !step.cost                   ? ""
                             : step.cost->is_unwinnable() ? "the win"
                                                          : format_action_bounds(*step.cost);
    const std::string best =
        !step.best ? "" : to_word(*step.best) + (step.distance_before.is_exact() ? "" : "?");
    row += std::format("{:<12}{:<13}{:<13}{}", cost, format_action_bounds(step.distance_before),
                       format_action_bounds(step.distance_after), best);
  }
  return row.erase(row.find_last_not_of(' ') + 1) + (step.mismatch ? "  (mismatch)\n" : "\n");
}

std::string format_level_steps(const Report& report, const GradedLevel& level, bool all_steps) {
  const bool searched = report.searched;
  if (!level.recognised) {
    return std::format("\nLevel {}: this is not {} level\n", level.number,
                       report.custom ? "the given" : "an official");
  }
  std::vector<std::size_t> step_indices(level.steps.size());
  std::iota(step_indices.begin(), step_indices.end(), 0);
  const auto get_min_cost = [&](std::size_t index) {
    return level.steps[index].cost.value_or(Bounds{}).lower;
  };
  std::string text = std::format("\nLevel {}", level.number);
  if (searched) {
    const auto best_count = std::ranges::count(level.steps, Bounds{0, 0}, &GradedStep::cost);
    const auto costly_count = std::ranges::count_if(
        step_indices, [&](std::size_t index) { return get_min_cost(index) > 0; });
    const auto unwinnable_count =
        std::ranges::count_if(level.steps, [](const GradedStep& step) { return !step.cost; });
    text += std::format(": {} best, {} costly, {} when no win was left, {} other or undecided",
                        best_count, costly_count, unwinnable_count,
                        level.actions - best_count - costly_count - unwinnable_count);
  }
  text += '\n';
  if (std::ssize(level.steps) < level.actions) {
    text += std::format("  The memory limit leaves room for only the first {}.\n",
                        format_count(std::ssize(level.steps), "step"));
  }
  for (const auto [earliest, latest] : level.unwinnable) {
    text += earliest == latest
                ? std::format("  Step {} made the attempt unwinnable.\n", latest + 1)
                : std::format("  One of steps {} to {} made the attempt unwinnable.\n",
                              earliest + 1, latest + 1);
  }
  if (!all_steps) {
    std::erase_if(step_indices, [&](std::size_t index) { return get_min_cost(index) <= 0; });
    std::ranges::sort(step_indices, {},
                      [&](std::size_t index) { return std::pair(-get_min_cost(index), index); });
    step_indices.resize(std::min(step_indices.size(), kMaxListedCostlySteps));
    std::ranges::sort(step_indices);
  }
  if (step_indices.empty()) return text;
  text += searched ? "   step   line  action       cost        win before   win after    best\n"
                   : "   step   line  action\n";
  for (const std::size_t index : step_indices) text += format_step_row(level, index, searched);
  return text;
}

std::string format_rule_counts(const std::vector<RuleCount>& counts) {
  std::vector<std::string> fired;
  std::vector<std::string_view> unused;
  for (const auto& [rule, count] : counts) {
    if (count > 0) fired.push_back(std::format("{} {}", rule, count));
    if (count == 0) unused.push_back(rule);
  }
  return (fired.empty() ? "" : std::format("Rules fired: {}\n", join_items(fired, ", "))) +
         (unused.empty() ? "" : std::format("Never fired: {}\n", join_items(unused, ", ")));
}

std::string format_mode_scores(const Report& report) {
  const std::string score = std::format("{:.2f}", report.score);
  const std::string competition_score =
      std::format("{:.2f}", report.competition_score.value_or(report.score));
  return competition_score == score
             ? score
             : std::format("{}, or {} in competition mode", score, competition_score);
}

std::string format_ranking_row(int rank, const RankingKey& ranking_key, const std::string& file) {
  const int judged_count = ranking_key.judged_actions;
  return std::format(
      "  {:>4}  {:>6.2f}  {:>6}  {:>16}  {:>14}  {}\n", rank, ranking_key.score,
      ranking_key.levels_won,
      ranking_key.nearest == Bounds{} ? "-" : format_action_bounds(ranking_key.nearest),
      judged_count == 0
          ? "-"
          : std::format("{:.0f}% of {}", 100.0 * ranking_key.best_actions / judged_count,
                        judged_count),
      escape_control_characters(file));
}

std::string format_baseline_note(const Report& report) {
  if (report.custom) return "; the baselines are the shortest wins";
  if (to_lower_case(report.game_id) == report.baselines) return "";
  return std::format(
      "; {}, so the baselines are those of {}",
      report.game_id.find('-') == std::string::npos
          ? "no version is named"
          : std::format("the version {} is not known", quote_truncated(report.game_id)),
      report.baselines);
}

}  // namespace

std::string format_score(const Report& report) {
  return format_mode_scores(report) + (report.warnings.empty() ? "" : " (doubtful)");
}

std::string format_report(const Report& report, bool all_steps) {
  std::string text = std::format(
      "{}: {} scores {} ({}{} rules{}){}{}\n", escape_control_characters(report.file), report.game,
      format_mode_scores(report),
      report.runs > 1 ? std::format("run {} of {}, ", report.best_run, report.runs) : "",
      to_string(report.rules), format_baseline_note(report),
      report.warnings.empty() ? "" : ", which is doubtful: ", join_items(report.warnings, "; "));
  text += std::format("  level  won  actions  resets    shortest  {}   score\n",
                      report.custom ? " base" : "human");
  for (const GradedLevel& level : report.levels) {
    text += std::format("  {:>5}  {:<3}  {:>7}  {:>6}  {:>10}  {:>5}  {:>6.2f}\n", level.number,
                        level.won ? "yes" : "no", level.actions, level.resets,
                        report.searched ? format_action_bounds(level.shortest) : "-",
                        level.baseline, level.score);
  }
  if (report.searched || all_steps) {
    for (const GradedLevel& level : report.levels)
      text += format_level_steps(report, level, all_steps);
    text += '\n';
  }
  if (report.inferred > 0) {
    text += std::format("Inferred from the frames: {}\n", format_count(report.inferred, "action"));
  }
  text += std::format("Mismatches: {} ({} compared)\n", report.mismatches,
                      format_count(report.frames, "frame"));
  if (const auto& first = report.first_mismatch) {
    text += std::format("The first is on line {}, in level {}: {}\n", first->line, first->level,
                        first->what);
  }
  return text + format_rule_counts(report.rule_counts);
}

void GradeSummary::add(const Report& report) {
  GameTotals& game = games_[report.game];
  const RankingKey ranking_key = compute_ranking_key(report);
  game.runs.insert(std::ranges::upper_bound(game.runs, ranking_key, &RankingKey::is_ranked_above,
                                            &Run::ranking_key),
                   {report.file, ranking_key});
  game.warned_count += report.competition_score || !report.warnings.empty();
  game.mismatches += report.mismatches;
  game.rule_counts.resize(report.rule_counts.size());
  for (std::size_t rule = 0; rule < report.rule_counts.size(); ++rule) {
    game.rule_counts[rule].rule = report.rule_counts[rule].rule;
    game.rule_counts[rule].count += report.rule_counts[rule].count;
  }
  for (const GradedLevel& level : report.levels) {
    LevelTotals& totals = game.levels[level.number];
    ++totals.played_count;
    if (level.won) totals.winning_actions.push_back(level.actions);
  }
}

std::string GradeSummary::format_text() const {
  const auto compute_mean = [](const auto& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  std::string text;
  for (const auto& [name, game] : games_) {
    std::vector<double> scores(game.runs.size());
    std::ranges::transform(game.runs, scores.begin(),
                           [](const Run& run) { return run.ranking_key.score; });
    text += std::format(
        "\nSummary of {}: {}, mean score {:.2f}, best {:.2f}{}\n", name,
        format_count(std::ssize(scores), "recording"), compute_mean(scores), scores.front(),
        game.warned_count > 0
            ? std::format(" ({} in doubt)", format_count(game.warned_count, "score"))
            : "");
    text += "  rank   score  levels  nearest to a win    best actions  recording\n";
    for (int rank = 0; const Run& run : game.runs)
      text += format_ranking_row(++rank, run.ranking_key, run.file);
    text += "  level  played  won  fewest actions  mean actions\n";
    for (const auto& [number, level] : game.levels) {
      const std::vector<int>& wins = level.winning_actions;
      text += std::format("  {:>5}  {:>6}  {:>3}", number, level.played_count, wins.size());
      text += wins.empty() ? "\n"
                           : std::format("  {:>14}  {:>12.1f}\n", std::ranges::min(wins),
                                         compute_mean(wins));
    }
    text +=
        std::format("Mismatches: {}\n{}", game.mismatches, format_rule_counts(game.rule_counts));
  }
  return text;
}

}  // namespace arcsolve
