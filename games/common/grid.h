// Cell coordinates and directions.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string_view>

namespace arcsolve {

struct Cell {
  int row = 0;
  int col = 0;

  auto operator<=>(const Cell&) const = default;
};

// In the order of ACTION1 to ACTION4.
enum Direction : std::uint8_t { kUp, kDown, kLeft, kRight };

inline constexpr std::array kDirections = {kUp, kDown, kLeft, kRight};
inline constexpr std::array<std::string_view, 4> kDirectionNames = {"up", "down", "left", "right"};

constexpr Direction get_opposite(Direction direction) {
  return static_cast<Direction>(direction ^ 1);
}

constexpr Cell operator+(Cell cell, Direction direction) {
  return {cell.row + (direction == kDown) - (direction == kUp),
          cell.col + (direction == kRight) - (direction == kLeft)};
}

}  // namespace arcsolve
