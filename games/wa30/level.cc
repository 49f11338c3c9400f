#include "games/wa30/level.h"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "games/wa30/distances.h"
#include "solver/core/text.h"

namespace arcsolve::wa30 {
namespace {

constexpr std::string_view kWalkable = ".HN";
constexpr std::string_view kCarryable = ".HN+";

constexpr ThingKind kPlayer = {'P', "player", "player", kWalkable, 1, 1};
constexpr ThingKind kDoughnut = {'D', "doughnuts", "doughnut", kCarryable, 1, kMaxDoughnuts};
constexpr std::array kMoleKinds = {ThingKind{'h', "helpers", "helper", kWalkable, 0, kMaxMoles},
                                   ThingKind{'t', "thieves", "thief", kWalkable, 0, kMaxMoles}};

Board find_terrain_cells(const LevelBase& level, std::string_view glyphs) {
  Board board;
  for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index) {
    if (glyphs.find(level.glyph_at(to_cell(cell_index))) != std::string_view::npos) {
      board |= Board::from_cell(cell_index);
    }
  }
  return board;
}

Direction read_facing(const LevelFile& file) {
  const std::string name = file.read_string("facing").value_or("up");
  for (const Direction direction : kDirections) {
    if (to_lower_case(name) == kDirectionNames[direction]) return direction;
  }
  file.throw_file_error(
      "facing", std::format("`facing` is {}, not up, down, left or right", quote_truncated(name)));
}

State read_start(LevelFile& file) {
  State start;
  start.player = to_cell_index(file.read_things(kPlayer)[0]);
  start.facing = read_facing(file);
  for (const Cell cell : file.read_things(kDoughnut)) {
    start.doughnut_cells[start.doughnut_count++] = to_cell_index(cell);
  }
  for (const Team team : {kHelpers, kThieves}) {
    for (const Cell cell : file.read_things(kMoleKinds[team])) {
      if (start.mole_count == kMaxMoles) {
        file.throw_file_error(
            kMoleKinds[team].key,
            std::format("the thief at {},{} is one too many: the limit is {} moles in all",
                        cell.row, cell.col, kMaxMoles));
      }
      start.mole_slots[start.mole_count++].cell_index = to_cell_index(cell);
    }
    if (team == kHelpers) start.helper_count = start.mole_count;
  }
  start.update_boards();
  return start;
}

nlohmann::ordered_json to_cell_json(CellIndex cell_index) {
  return {to_cell(cell_index).row, to_cell(cell_index).col};
}

nlohmann::ordered_json to_held_id_json(const State& state, CellIndex load_cell) {
  return load_cell == kOffBoard ? nlohmann::ordered_json()
                                : nlohmann::ordered_json(state.find_doughnut_id(load_cell));
}

}  // namespace

Level Level::read(LevelFile& file) {
  Level level;
  static_cast<LevelBase&>(level) = file.read_base(
      kSide, ".#%+HN", std::array{kPlayer, kDoughnut, kMoleKinds[0], kMoleKinds[1]}, {"facing"});
  level.walkable = find_terrain_cells(level, kWalkable);
  level.carryable = find_terrain_cells(level, kCarryable);
  level.zones = {find_terrain_cells(level, "H"), find_terrain_cells(level, "N")};
  for (const Direction load_direction : kDirections) {
    level.holder_cells[load_direction] =
        level.walkable & level.carryable.get_shifted(get_opposite(load_direction));
    for (const Team team : {kHelpers, kThieves}) {
      level.delivery_cells[team][load_direction] =
          level.walkable & level.zones[team].get_shifted(get_opposite(load_direction));
    }
  }
  level.thief_assist_steps = select_thief_steps(level, [](int nest_change, int container_change) {
    return nest_change > 0 && container_change < 0;
  });
  level.start = read_start(file);
  return level;
}

std::string to_toml(const Level& level) {
  const State& start = level.start;
  std::string lines = things_toml(kPlayer, std::array{to_cell(start.player)});
  lines += std::format("facing = \"{}\"\n", kDirectionNames[start.facing]);
  std::vector<Cell> cells;
  for (const CellIndex cell_index : start.get_doughnuts()) cells.push_back(to_cell(cell_index));
  lines += things_toml(kDoughnut, cells);
  for (const Team team : {kHelpers, kThieves}) {
    cells.clear();
    for (const Mole& mole : start.get_team_moles(team)) cells.push_back(to_cell(mole.cell_index));
    lines += things_toml(kMoleKinds[team], cells);
  }
  return level_toml(Level::kTraits.name, level, lines);
}

std::vector<std::string> to_rows(const Level& level, const State& state) {
  std::vector<std::string> rows = level.map;
  const auto write_glyph = [&](CellIndex cell_index, const ThingKind& kind) {
    rows[to_cell(cell_index).row][to_cell(cell_index).col] = kind.glyph;
  };
  write_glyph(state.player, kPlayer);
  for (const CellIndex cell_index : state.get_doughnuts()) write_glyph(cell_index, kDoughnut);
  for (const Team team : {kHelpers, kThieves}) {
    for (const Mole& mole : state.get_team_moles(team)) {
      if (mole.is_present()) write_glyph(mole.cell_index, kMoleKinds[team]);
    }
  }
  return rows;
}

nlohmann::ordered_json to_json(const Level& /*level*/, const State& state) {
  nlohmann::ordered_json json = {{"player", to_cell_json(state.player)},
                                 {"facing", kDirectionNames[state.facing]},
                                 {"holds", to_held_id_json(state, state.get_load_cell())}};
  for (const CellIndex cell_index : state.get_doughnuts())
    json["doughnuts"].push_back(to_cell_json(cell_index));
  for (const Team team : {kHelpers, kThieves}) {
    auto& moles = json[std::string(kMoleKinds[team].key)] = nlohmann::ordered_json::array();
    for (const Mole& mole : state.get_team_moles(team)) {
      moles.push_back(nullptr);
      if (!mole.is_present()) continue;
      moles.back() = {{"at", to_cell_json(mole.cell_index)},
                      {"holds", to_held_id_json(state, mole.get_load_cell())}};
    }
  }
  return json;
}

double estimate_placement_count(const Level& level) {
  const int doughnut_count = level.start.doughnut_count;
  return kDirections.size() * std::pow(level.carryable.size(), 1 + doughnut_count) /
         (level.start.mole_count > 0 ? 1 : std::tgamma(doughnut_count + 1));
}

}  // namespace arcsolve::wa30
