#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "games/common/grid.h"

namespace arcsolve {

struct Action {
  // kUp to kRight have the same values as the Direction enumerators.
  enum class Kind : std::uint8_t { kUp, kDown, kLeft, kRight, kAct, kClick, kDeselect };

  Kind kind = Kind::kAct;
  Cell cell;  // the clicked cell, if kind is kClick

  static constexpr Action arrow(Direction direction) { return {static_cast<Kind>(direction), {}}; }
  static constexpr Action act() { return {Kind::kAct, {}}; }
  static constexpr Action click(Cell cell) { return {Kind::kClick, cell}; }
  static constexpr Action deselect() { return {Kind::kDeselect, {}}; }

  [[nodiscard]] constexpr bool is_arrow() const { return kind < Kind::kAct; }
  [[nodiscard]] constexpr bool is_click() const { return kind > Kind::kAct; }
  [[nodiscard]] constexpr Direction direction() const { return static_cast<Direction>(kind); }

  bool operator==(const Action&) const = default;
};

// The click targets and the selection of one state.
struct ClickState {
  std::vector<Cell> targets;  // selectable cells, in row-major order
  std::optional<Cell> selected;
  Cell non_target_cell;  // a cell that holds no target

  // Returns the click action that leaves the selection unchanged.
  [[nodiscard]] Action get_noop_action() const {
    return selected ? Action::click(*selected) : Action::deselect();
  }
};

// Formats `action` as text, such as "up" or "click:3,4".
std::string to_word(Action action);
std::string to_words(std::span<const Action> actions);

}  // namespace arcsolve
