#include "app/grade/game_run.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "app/frames/observation.h"
#include "solver/core/error.h"

namespace arcsolve {
namespace {

// Returns null if `object` is not an object or lacks `key`.
const nlohmann::json& get_run_field(const nlohmann::json& object, const char* key) {
  static const nlohmann::json null;
  const auto field = object.find(key);
  return field == object.end() ? null : *field;
}

// Returns nullopt for null.
std::optional<int> read_run_integer(const nlohmann::json& value, std::string_view key) {
  if (value.is_null()) return std::nullopt;
  if (!value.is_number() || std::fmod(value.get<double>(), 1) != 0) {
    throw InputError(std::format("`{}` is not an integer", key));
  }
  return static_cast<int>(std::clamp<double>(value.get<double>(), -kForever, kForever));
}

std::optional<int> read_integer_field(const nlohmann::json& object, const char* key) {
  return read_run_integer(get_run_field(object, key), key);
}

std::vector<int> read_integer_list_field(const nlohmann::json& object, const char* key) {
  const nlohmann::json& list = get_run_field(object, key);
  if (!list.is_null() && !list.is_array()) throw InputError(std::format("`{}` is not a list", key));
  std::vector<int> numbers;
  for (const nlohmann::json& item : list) {
    numbers.push_back(
        read_run_integer(item, std::format("{}[{}]", key, numbers.size())).value_or(0));
  }
  return numbers;
}

ArcAction read_history_action(const nlohmann::json& entry) {
  const nlohmann::json& action = get_run_field(entry, "action");
  const nlohmann::json& name = get_run_field(action, "id");
  const std::optional<int> id = name.is_string() ? parse_action_id(name.get<std::string>())
                                                 : read_run_integer(name, "action.id");
  if (!id || *id < kResetId || *id > kLastActionId) {
    throw InputError("`action.id` is not RESET, ACTION1 to ACTION7, or 0 to 7");
  }
  if (*id != kClickId) return {*id};
  const std::optional<int> x = read_integer_field(get_run_field(action, "data"), "x");
  const std::optional<int> y = read_integer_field(get_run_field(action, "data"), "y");
  // The harness validates a click before executing it, so a missing pixel means an incomplete file.
  if (!x || !y) throw InputError("ACTION6 needs the integers `x` and `y` in `action.data`");
  return {*id, Pixel{*x, *y}};
}

}  // namespace

GameRun parse_game_run(std::string_view json) {
  const auto fields = nlohmann::json::parse(json, nullptr, false);
  if (fields.is_discarded()) throw InputError("the JSON is corrupt or cut off");
  const nlohmann::json& game_id = get_run_field(fields, "game_id");
  const nlohmann::json& history = get_run_field(fields, "history");
  if (!game_id.is_string()) throw InputError("`game_id` is missing, or not a string");
  if (!history.is_array()) throw InputError("`history` is missing, or not a list");
  GameRun run = {
      .game_id = game_id.get<std::string>(),
      .level_count = read_integer_field(fields, "number_of_levels"),
      .totals = {.levels_completed = read_integer_field(fields, "levels_completed"),
                 .actions_per_level = read_integer_list_field(fields, "actions_per_level"),
                 .baselines = read_integer_list_field(fields, "base_actions_per_level")}};
  try {
    for (const nlohmann::json& entry : history) run.actions.push_back(read_history_action(entry));
  } catch (const InputError& error) {
    throw InputError(std::format("history[{}]: {}", run.actions.size(), error.what()));
  }
  return run;
}

void compare_totals(const GameRunTotals& totals, Report& report) {
  const auto won_count = std::ranges::count(report.levels, true, &GradedLevel::won);
  if (totals.levels_completed.value_or(won_count) != won_count) {
    report.warnings.push_back(std::format("`levels_completed` is {}, but the actions win {}",
                                          *totals.levels_completed, won_count));
  }
  std::vector<int> action_counts(
      std::max<std::size_t>(totals.actions_per_level.size(), report.level_count));
  for (const GradedLevel& level : report.levels) action_counts.at(level.number - 1) = level.actions;
  const auto [recorded, replayed] = std::ranges::mismatch(totals.actions_per_level, action_counts);
  if (recorded != totals.actions_per_level.end()) {
    report.warnings.push_back(
        std::format("`actions_per_level` has {} for level {}, but the replay has {}", *recorded,
                    replayed - action_counts.begin() + 1, *replayed));
  }
  for (const GradedLevel& level : report.levels) {
    if (!level.won || level.number > std::ssize(totals.baselines)) continue;
    if (const int baseline = totals.baselines[level.number - 1]; baseline != level.baseline) {
      report.warnings.push_back(
          std::format("`base_actions_per_level` has {} for level {}, but the score uses {}",
                      baseline, level.number, level.baseline));
      break;
    }
  }
}

}  // namespace arcsolve
