// Plain Sokoban: the player pushes boxes, one at a time, until each stands on a goal.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/level_file.h"

namespace arcsolve::sokoban {

inline constexpr int kMaxSide = 16;
inline constexpr int kMaxBoxes = 8;

// A cell as one byte.
using Spot = std::uint8_t;
inline constexpr int kSpots = kMaxSide * kMaxSide;

constexpr Spot to_spot(Cell cell) { return static_cast<Spot>(cell.row * kMaxSide + cell.col); }
constexpr Cell to_cell(Spot spot) { return {spot / kMaxSide, spot % kMaxSide}; }

struct State {
  std::array<Spot, kMaxBoxes> box_spots{};  // ascending, as boxes are all alike; then 0
  std::uint8_t box_count = 0;
  Spot player = 0;

  [[nodiscard]] std::span<Spot> boxes() { return {box_spots.data(), box_count}; }
  [[nodiscard]] std::span<const Spot> boxes() const { return {box_spots.data(), box_count}; }

  bool operator==(const State&) const = default;
};

enum class Rule : std::uint8_t { kWalk, kPush };

class Game;

struct Level : LevelBase {
  using State = sokoban::State;
  using Game = sokoban::Game;

  static constexpr GameTraits kTraits = {.name = "sokoban", .keys = "arrows walk and push"};
  static constexpr std::array<std::string_view, 2> kRuleNames = {"walk", "push"};

  // By spot and direction. Nothing leads into a wall, or out of one.
  std::array<std::array<std::optional<Spot>, 4>, kSpots> neighbours;
  std::bitset<kSpots> goals;
  State start;

  static Level read(LevelFile& file);
};

std::string to_toml(const Level& level);

// The map with the things drawn in.
std::vector<std::string> to_rows(const Level& level, const State& state);
nlohmann::ordered_json to_json(const Level& level, const State& state);

}  // namespace arcsolve::sokoban
