#include "app/grade/custom_game.h"

#include <algorithm>
#include <format>
#include <utility>

#include "app/grade/game_export.h"
#include "games/action_list.h"
#include "games/constraint_text.h"
#include "games/levels.h"
#include "games/position_equality.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

CustomGame::CustomGame(std::vector<Position> starts)
    : levels(std::move(starts)), plans(levels.size()) {
  if (levels.empty()) throw InputError("a game needs at least one level");
  for (Position& level : levels) {
    if (level.game() != levels[0].game()) {
      throw InputError(std::format("{} is a level of {}, but those before it are of {}",
                                   escape_control_characters(level.name()), level.game(),
                                   levels[0].game()));
    }
    if (level.used() > 0 || !is_same_state(level, level.restarted())) {
      throw InputError(escape_control_characters(level.name()) + " is not at its start");
    }
    require_unconstrained(level, "a custom game");
    source_paths.emplace_back(level.level().source_path);
    level =
        parse_level(level.to_exact_level_toml());  // makes the position's budget the level's own
  }
}

CustomGame CustomGame::load(const std::vector<std::string>& sources) {
  if (sources.size() == 1) {
    if (std::optional<CustomGame> game = read_exported_game(sources[0])) return std::move(*game);
  }
  std::vector<Position> levels;
  levels.reserve(sources.size());
  for (const std::string& source : sources) levels.push_back(load_level(source));
  return CustomGame(std::move(levels));
}

void CustomGame::add_plan(std::size_t level_index, std::span<const Action> plan,
                          std::string_view source) {
  if (level_index >= levels.size()) {
    throw InputError(std::format("level_index is {}, but the game has {}", level_index,
                                 format_count(std::ssize(levels), "level")));
  }
  validate_plan(levels[level_index], plan, source);
  std::vector<Action>& best_plan = plans[level_index];
  if (best_plan.empty() || plan.size() < best_plan.size()) best_plan.assign_range(plan);
  if (baselines.empty()) return;
  const auto length = static_cast<int>(plan.size());
  int& baseline = baselines[level_index];
  baseline = baseline == 0 ? length : std::min(baseline, length);
}

void CustomGame::find_baselines(const SearchOptions& options, OraclePool* oracles) {
  if (!baselines.empty()) return;
  OraclePool pool_without_tables(false);  // a single query does not amortize a table
  if (oracles == nullptr) oracles = &pool_without_tables;
  for (std::size_t index = 0; index < levels.size(); ++index) {
    if (!plans[index].empty())
      oracles->get_oracle(levels[index]).insert_route(levels[index], plans[index]);
  }
  const auto search_level = [&](std::size_t index, Effort& job_effort) {
    Oracle& oracle = oracles->get_oracle(levels[index]);
    if (options.work_dir) oracle.use_directory(*options.work_dir);
    return oracle.search_positions({levels[index]}, options, Oracle::QueryKind::kDistance,
                                   job_effort);
  };
  Effort effort(options.limits);
  std::optional<Limit> stopped_by;
  run_steps(catch_limit(run_jobs(levels.size(), search_level, effort), stopped_by), effort);
  if (stopped_by == Limit::kInterrupt) return;
  for (const Position& level : levels) {
    const Bounds bounds = oracles->get_oracle(level).look_up_bounds(level).distance;
    baselines.push_back(bounds.is_winnable() ? bounds.upper : 0);
    if (bounds.is_exact()) continue;
    warnings.push_back(
        bounds.is_winnable()
            ? std::format("level {} may have a shorter win than its baseline", baselines.size())
            : std::format("no win was found for level {}, so it has no baseline",
                          baselines.size()));
  }
}

}  // namespace arcsolve
