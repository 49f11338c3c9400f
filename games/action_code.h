// Integer action codes for arrays and masks. Codes 1 to 5 equal the ARC action ids.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "games/common/capabilities.h"
#include "games/position.h"

namespace arcsolve {

inline constexpr int kDeselectCode = 6;
// The code of click target 0; other targets follow. Code 7 is ACTION7, which some games map to
// `act`.
inline constexpr int kFirstMarkCode = 8;

// Bit i corresponds to the action with code i.
using ActionMask = std::uint16_t;

template <class State>
int encode_action(const State& state, Action action) {
  if (!action.is_click()) return static_cast<int>(action.kind) + 1;
  if constexpr (HasTargetNumber<State>) {
    const std::optional<int> target = target_number(state, action.cell);
    if (target && action.kind == Action::Kind::kClick) return kFirstMarkCode + *target;
  }
  return kDeselectCode;
}

inline int encode_action(const Position& position, Action action) {
  return position.visit(
      [&](const auto&, const auto& state) { return encode_action(state, action); });
}

// Returns nullopt if `code` is not an action of `position`.
inline std::optional<Action> decode_action(const Position& position, std::int64_t code) {
  if (code >= 1 && code < kFirstMarkCode && code != kDeselectCode)
    return position.from_arc({static_cast<int>(code)});
  if (!position.traits().has_clicks) return std::nullopt;
  if (code == kDeselectCode) return Action::deselect();
  const std::vector<Cell> targets = position.get_clicks().targets;
  if (code < kFirstMarkCode || code >= kFirstMarkCode + std::ssize(targets)) return std::nullopt;
  return Action::click(targets[code - kFirstMarkCode]);
}

inline std::vector<Action> decode_action_mask(const Position& position, ActionMask mask) {
  std::vector<Action> actions;
  for (int code = 1; (mask >> code) != 0; ++code) {
    if (((mask >> code) & 1) != 0) actions.push_back(decode_action(position, code).value());
  }
  return actions;
}

}  // namespace arcsolve
