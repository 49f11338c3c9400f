// The m0r0 level and state, with their TOML, text, JSON and frame representations.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/action.h"
#include "games/common/frame.h"
#include "games/common/level_file.h"
#include "games/common/rule_set.h"

namespace arcsolve::m0r0 {

inline constexpr int kMaxSide = 64;
inline constexpr int kMaxMarks = 8;
inline constexpr int kDefaultBudget = 150;

// A row-major cell index. The largest map is padded by a one-cell border, so every map cell has
// four neighbours.
using CellIndex = std::uint16_t;
inline constexpr int kRowStride = kMaxSide + 2;
inline constexpr int kCellCount = kRowStride * kRowStride;
inline constexpr CellIndex kNoCell = 0;

constexpr CellIndex to_cell_index(Cell cell) {
  return static_cast<CellIndex>((cell.row + 1) * kRowStride + cell.col + 1);
}
constexpr Cell to_cell(CellIndex cell_index) {
  return {cell_index / kRowStride - 1, cell_index % kRowStride - 1};
}

constexpr CellIndex get_neighbour(CellIndex cell_index, Direction direction) {
  constexpr std::array kNeighbourOffsets = {-kRowStride, kRowStride, -1, 1};
  return static_cast<CellIndex>(cell_index + kNeighbourOffsets[direction]);
}

constexpr Direction get_mirrored_direction(Direction direction) {
  return direction == kLeft || direction == kRight ? get_opposite(direction) : direction;
}

// A set of door colours: bit i corresponds to kSwitchGlyphs[i] and kDoorGlyphs[i].
using DoorColourMask = std::uint8_t;
inline constexpr std::string_view kSwitchGlyphs = "gou";
inline constexpr std::string_view kDoorGlyphs = "GOU";

struct Terrain {
  enum Kind : std::uint8_t { kOutside, kWall, kHazard, kSwitch, kOpen };

  Kind kind = kOutside;
  DoorColourMask door = 0;          // a door is kOpen terrain with a colour
  DoorColourMask opened_doors = 0;  // a switch's colour, if the level has such a door

  // Returns whether an entity can ever occupy this terrain.
  [[nodiscard]] bool is_standable() const { return kind >= kSwitch; }
};

struct State {
  std::array<CellIndex, kMaxMarks> mark_cells{};  // ascending, then kNoCell
  CellIndex direct = kNoCell;
  CellIndex mirror = kNoCell;
  CellIndex selected = kNoCell;  // the cell of the selected mark
  DoorColourMask open_doors = 0;
  std::uint8_t mark_count = 0;

  [[nodiscard]] std::span<CellIndex> get_marks() { return {mark_cells.data(), mark_count}; }
  [[nodiscard]] std::span<const CellIndex> get_marks() const {
    return {mark_cells.data(), mark_count};
  }

  [[nodiscard]] bool has_mark(CellIndex cell_index) const {
    using MarkVector = CellIndex __attribute__((vector_size(sizeof mark_cells)));
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(
        std::bit_cast<MarkVector>(mark_cells) == cell_index);
    return (halves[0] | halves[1]) != 0;
  }

  bool operator==(const State&) const = default;
};

// Named as in the learned model.
enum class Rule : std::uint8_t {
  kPiecesMove,
  kCollideWins,
  kHazardResets,
  kClickSelects,
  kLitArrowsPushMarker,
  kGateFollowsSwitch,
  kWaitNoop,
  kBandClock,
  kTerrainStatic,
};

inline constexpr std::array<std::string_view, 4> kEventNames = {"select", "switch", "hazard",
                                                                "swap"};
inline constexpr Event kSelectEvent{0};
inline constexpr Event kSwitchEvent{1};
inline constexpr Event kHazardEvent{2};
inline constexpr Event kSwapEvent{3};

class Game;

struct Level : LevelBase {
  using State = m0r0::State;
  using Game = m0r0::Game;

  static constexpr GameTraits kTraits = {
      .name = "m0r0",
      .has_act = true,
      .has_clicks = true,
      .action7_acts = true,
      .keys = "arrows move   space wait   1-8 or click select   0 deselect",
      .lost_by_last_action = false,
      .default_budget = kDefaultBudget,
      .has_model = true,
      .model_has_budget = false,
      .has_constraints = true,
      .events = kEventNames};
  static constexpr std::array<std::string_view, 9> kRuleNames = {"pieces_move",
                                                                 "collide_wins",
                                                                 "hazard_resets",
                                                                 "click_selects",
                                                                 "lit_arrows_push_marker",
                                                                 "gate_follows_switch",
                                                                 "wait_noop",
                                                                 "band_clock",
                                                                 "terrain_static"};

  std::array<Colour, 2> colours = {11, 12};
  std::vector<Terrain> terrain;                  // indexed by CellIndex
  DoorColourMask door_colours = 0;               // the colours that have a door
  std::vector<CellIndex> standable_cells;        // in row-major order
  std::vector<std::uint16_t> standable_indices;  // the inverse of standable_cells
  State start;                                   // with all doors closed; see start_state()

  static Level read(LevelFile& file);
};

ClickState clicks_in(const State& state);

// Returns the index of `cell` among the click targets, or nullopt if it is not a target.
inline std::optional<int> target_number(const State& state, Cell cell) {
  const auto mark = std::ranges::find(state.get_marks(), to_cell_index(cell));
  if (mark == state.get_marks().end()) return std::nullopt;
  return static_cast<int>(mark - state.get_marks().begin());
}

std::string to_toml(const Level& level);

// Returns the map rows with the entities' glyphs overlaid.
std::vector<std::string> to_rows(const Level& level, const State& state);
nlohmann::ordered_json to_json(const Level& level, const State& state);

inline Viewport viewport(const Level& level) {
  return Viewport::make_centred(level.rows, level.cols);
}
Frame draw(const Level& level, const State& state, int bar_length, bool won);
// Updates `frame`, a rendering of `state`, where `observed` has a closed door over a mark, as
// version m0r0-dadda488 draws it.
void copy_frame_style(const Level& level, const State& state, bool won, const Frame& observed,
                      Frame& frame);
CellText cell_text(const Level& level, const State& state, Cell cell, char glyph);

// Estimates the number of placements of the entities that the player moves.
double estimate_placement_count(const Level& level);

// Returns the lines of a level file, without `game` and `name`.
std::string random_level(GameTag<Level> game, std::uint64_t seed, LevelSize size);

}  // namespace arcsolve::m0r0
