#include "games/m0r0/level.h"

#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

namespace arcsolve::m0r0 {
namespace {

constexpr ThingKind kDirect = {'A', "direct", "direct square", ".gouGOU", 1, 1};
constexpr ThingKind kMirror = {'B', "mirror", "mirror square", ".gouGOU", 1, 1};
constexpr ThingKind kMark = {'M', "marks", "mark", ".GOU", 0, kMaxMarks};

DoorColourMask get_colour_mask(std::string_view glyphs, char glyph) {
  const std::size_t index = glyphs.find(glyph);
  return index == std::string_view::npos ? 0 : 1U << index;
}

Terrain make_terrain(char glyph, DoorColourMask door_colours) {
  if (glyph == '#') return {Terrain::kWall};
  if (glyph == 'x') return {Terrain::kHazard};
  if (const DoorColourMask colour = get_colour_mask(kSwitchGlyphs, glyph)) {
    return {Terrain::kSwitch, 0, static_cast<DoorColourMask>(colour & door_colours)};
  }
  return {Terrain::kOpen, get_colour_mask(kDoorGlyphs, glyph)};
}

void initialize_terrain(Level& level) {
  for (const std::string& row : level.map) {
    for (const char glyph : row) level.door_colours |= get_colour_mask(kDoorGlyphs, glyph);
  }
  level.terrain.resize(kCellCount);
  level.standable_indices.resize(kCellCount);
  for (int row = 0; row < level.rows; ++row) {
    for (int col = 0; col < level.cols; ++col) {
      const CellIndex cell_index = to_cell_index({row, col});
      level.terrain[cell_index] = make_terrain(level.map[row][col], level.door_colours);
      if (!level.terrain[cell_index].is_standable()) continue;
      level.standable_indices[cell_index] =
          static_cast<std::uint16_t>(level.standable_cells.size());
      level.standable_cells.push_back(cell_index);
    }
  }
}

nlohmann::ordered_json to_cell_json(CellIndex cell_index) {
  if (cell_index == kNoCell) return nullptr;
  return {to_cell(cell_index).row, to_cell(cell_index).col};
}

}  // namespace

Level Level::read(LevelFile& file) {
  Level level;
  static_cast<LevelBase&>(level) =
      file.read_base(kMaxSide, ".#xgouGOU", std::array{kDirect, kMirror, kMark}, {"colours"});
  level.budget = level.budget.value_or(kDefaultBudget);
  if (const auto colours = file.read_integers("colours", 2, 1, 15)) {
    level.colours = {static_cast<Colour>(colours->front()), static_cast<Colour>(colours->back())};
  }
  initialize_terrain(level);
  State& start = level.start;
  start.direct = to_cell_index(file.read_things(kDirect)[0]);
  start.mirror = to_cell_index(file.read_things(kMirror)[0]);
  std::vector<Cell> marks = file.read_things(kMark);
  std::ranges::sort(marks);
  for (const Cell cell : marks) start.mark_cells[start.mark_count++] = to_cell_index(cell);
  return level;
}

ClickState clicks_in(const State& state) {
  ClickState clicks = {.non_target_cell =
                           to_cell(state.direct)};  // a square's cell never holds a mark
  for (const CellIndex cell_index : state.get_marks())
    clicks.targets.push_back(to_cell(cell_index));
  if (state.selected != kNoCell) clicks.selected = to_cell(state.selected);
  return clicks;
}

std::string to_toml(const Level& level) {
  return level_toml(Level::kTraits.name, level,
                    std::format("colours = [{}, {}]\n", level.colours[0], level.colours[1]) +
                        things_toml(kDirect, std::array{to_cell(level.start.direct)}) +
                        things_toml(kMirror, std::array{to_cell(level.start.mirror)}) +
                        things_toml(kMark, clicks_in(level.start).targets));
}

std::vector<std::string> to_rows(const Level& level, const State& state) {
  std::vector<std::string> rows = level.map;
  const auto write_glyph = [&](CellIndex cell_index, const ThingKind& kind) {
    rows[to_cell(cell_index).row][to_cell(cell_index).col] = kind.glyph;
  };
  for (const CellIndex cell_index : state.get_marks()) write_glyph(cell_index, kMark);
  write_glyph(state.mirror, kMirror);
  write_glyph(state.direct, kDirect);
  return rows;
}

nlohmann::ordered_json to_json(const Level& /*level*/, const State& state) {
  auto marks = nlohmann::ordered_json::array();
  for (const CellIndex cell_index : state.get_marks()) marks.push_back(to_cell_json(cell_index));
  std::string open_doors;
  for (const char glyph : kDoorGlyphs) {
    if ((state.open_doors & get_colour_mask(kDoorGlyphs, glyph)) != 0) open_doors += glyph;
  }
  return {{"direct", to_cell_json(state.direct)},
          {"mirror", to_cell_json(state.mirror)},
          {"marks", marks},
          {"selected", to_cell_json(state.selected)},
          {"open_doors", open_doors}};
}

double estimate_placement_count(const Level& level) {
  const int mark_count = level.start.mark_count;
  return std::pow(level.standable_cells.size(), 2 + mark_count) / std::tgamma(mark_count + 1);
}

}  // namespace arcsolve::m0r0
