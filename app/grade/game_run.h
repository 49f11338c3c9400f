// An item of `game_runs` in benchmark.json, the summary that Tufa Labs' agent harness writes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/grade/report.h"
#include "games/position.h"

namespace arcsolve {

// The harness's own totals. A field that the file lacks is empty.
struct GameRunTotals {
  std::optional<int> levels_completed;
  std::vector<int> actions_per_level;
  std::vector<int> baselines;
};

struct GameRun {
  std::string game_id;
  std::optional<int> level_count;
  std::vector<ArcAction> actions;  // without the play's initial RESET
  GameRunTotals totals;
};

// An InputError gives only the field and the cause.
GameRun parse_game_run(std::string_view json);

// Adds a warning to `report.warnings` for each field of `totals` that contradicts `report`.
void compare_totals(const GameRunTotals& totals, Report& report);

}  // namespace arcsolve
