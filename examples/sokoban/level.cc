#include "examples/sokoban/level.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace arcsolve::sokoban {
namespace {

// The ground is `.` floor, `#` wall and `o` goal.
constexpr ThingKind kPlayer = {'P', "player", "player", ".o", 1, 1};
constexpr ThingKind kBox = {'B', "boxes", "box", ".o", 1, kMaxBoxes};

nlohmann::ordered_json spot_json(Spot spot) { return {to_cell(spot).row, to_cell(spot).col}; }

}  // namespace

Level Level::read(LevelFile& file) {
  Level level = {file.read_base(kMaxSide, ".#o", std::array{kPlayer, kBox}, {})};
  for (int spot = 0; spot < kSpots; ++spot) {
    const Cell cell = to_cell(static_cast<Spot>(spot));
    level.goals[spot] = level.glyph_at(cell) == 'o';
    for (const Direction direction : kDirections) {
      if (level.glyph_at(cell) == '#' || level.glyph_at(cell + direction) == '#') continue;
      level.neighbours[spot][direction] = to_spot(cell + direction);
    }
  }
  State& start = level.start;
  start.player = to_spot(file.read_things(kPlayer)[0]);
  std::vector<Cell> boxes = file.read_things(kBox);
  std::ranges::sort(boxes);
  for (const Cell cell : boxes) start.box_spots[start.box_count++] = to_spot(cell);
  return level;
}

std::string to_toml(const Level& level) {
  std::vector<Cell> boxes;
  for (const Spot box : level.start.boxes()) boxes.push_back(to_cell(box));
  return level_toml(
      Level::kTraits.name, level,
      things_toml(kPlayer, std::array{to_cell(level.start.player)}) + things_toml(kBox, boxes));
}

std::vector<std::string> to_rows(const Level& level, const State& state) {
  std::vector<std::string> rows = level.map;
  for (const Spot box : state.boxes()) rows[to_cell(box).row][to_cell(box).col] = kBox.glyph;
  rows[to_cell(state.player).row][to_cell(state.player).col] = kPlayer.glyph;
  return rows;
}

nlohmann::ordered_json to_json(const Level& /*level*/, const State& state) {
  nlohmann::ordered_json json = {{"player", spot_json(state.player)}};
  for (const Spot box : state.boxes()) json["boxes"].push_back(spot_json(box));
  return json;
}

}  // namespace arcsolve::sokoban
