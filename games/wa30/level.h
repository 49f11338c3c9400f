// The wa30 level, with its TOML, text, JSON and frame representations.
#pragma once

#include <array>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/frame.h"
#include "games/common/level_file.h"
#include "games/common/rule_set.h"
#include "games/wa30/state.h"

namespace arcsolve::wa30 {

// Named as in the learned model.
enum class Rule : std::uint8_t {
  kWalk,
  kDrag,
  kPress,
  kMolesAct,
  kTimerTick,
  kTimeUp,
  kLevelUp,
  kResetToStart,
};

inline constexpr std::array<std::string_view, 5> kEventNames = {"knockout", "robbery", "theft",
                                                                "helper-pickup", "thief-assist"};
inline constexpr Event kKnockoutEvent{0};
inline constexpr Event kRobberyEvent{1};
inline constexpr Event kTheftEvent{2};
inline constexpr Event kHelperPickupEvent{3};
inline constexpr Event kThiefAssistEvent{4};

// For each load direction and then each step direction, the cells that a holder steps from.
using HolderSteps = std::array<std::array<Board, 4>, 4>;

class Game;

struct Level : LevelBase {
  using State = wa30::State;
  using Game = wa30::Game;

  static constexpr GameTraits kTraits = {.name = "wa30",
                                         .has_act = true,
                                         .keys = "arrows move   space take, let go or knock out",
                                         .has_model = true,
                                         .fired_by_loss = get_rule_bit(Rule::kTimeUp),
                                         .fired_by_reset = get_rule_bit(Rule::kResetToStart),
                                         .has_constraints = true,
                                         .events = kEventNames};
  static constexpr std::array<std::string_view, 8> kRuleNames = {
      "walk", "drag", "press", "moles_act", "timer_tick", "time_up", "level_up", "reset_to_start"};

  Board walkable;              // the cells that an agent may occupy
  Board carryable;             // the cells that a doughnut may occupy
  std::array<Board, 2> zones;  // indexed by Team: containers, nests
  // Indexed by load direction: the cells where the terrain admits a holder and its load, and (per
  // team) the holder cells that put the load in the team's zone.
  std::array<Board, 4> holder_cells;
  std::array<std::array<Board, 4>, 2> delivery_cells;
  HolderSteps thief_assist_steps;  // the thieves' steps with kThiefAssistEvent
  State start;

  static Level read(LevelFile& file);

  [[nodiscard]] const Board& get_containers() const { return zones[kHelpers]; }
  [[nodiscard]] const Board& get_nests() const { return zones[kThieves]; }
};

std::string to_toml(const Level& level);

// Returns the map rows with the entities' glyphs overlaid.
std::vector<std::string> to_rows(const Level& level, const State& state);
nlohmann::ordered_json to_json(const Level& level, const State& state);

inline Viewport viewport(const Level& /*level*/) { return {{0, 0}, kScreenSide / kSide}; }
Frame draw(const Level& level, const State& state, int bar_length, bool won);
// Renders the initial state before the first action, when the faced entity is not highlighted.
Frame draw_initial_frame(const Level& level, int bar_length);
// Adds to `frame`, a rendering of `state`, the optional details present in `observed`: lines
// between adjacent containers, and the highlight in an initial frame.
void copy_frame_style(const Level& level, const State& state, bool won, const Frame& observed,
                      Frame& frame);
CellText cell_text(const Level& level, const State& state, Cell cell, char glyph);

// Estimates the number of placements of the entities that the player moves.
double estimate_placement_count(const Level& level);

// Returns the lines of a level file, without `game` and `name`.
std::string random_level(GameTag<Level> game, std::uint64_t seed, LevelSize size);

}  // namespace arcsolve::wa30
