// Each box needs at least the pushes that would take it to a goal if it were the only one. An
// action pushes at most one box by one cell, so it lowers the sum of those by at most 1.
#pragma once

#include <array>
#include <optional>
#include <queue>

#include "examples/sokoban/level.h"
#include "games/common/rule_set.h"

namespace arcsolve::sokoban {

class PushBound {
 public:
  // A breadth-first search back from the goals.
  explicit PushBound(const Level& level) {
    std::queue<Spot> waiting;
    for (int spot = 0; spot < kSpots; ++spot) {
      pushes_[spot] = level.goals[spot] ? 0 : kNever;
      if (level.goals[spot]) waiting.push(static_cast<Spot>(spot));
    }
    for (; !waiting.empty(); waiting.pop()) {
      for (const Direction back : kDirections) {
        const std::optional<Spot> box = level.neighbours[waiting.front()][back];
        const bool room_to_push = box && level.neighbours[*box][back];
        if (!room_to_push || pushes_[*box] != kNever) continue;
        pushes_[*box] = pushes_[waiting.front()] + 1;
        waiting.push(*box);
      }
    }
  }

  [[nodiscard]] bool rules_out(const State& state, int actions) const {
    int total = 0;
    for (const Spot box : state.boxes()) {
      if (pushes_[box] == kNever) return true;
      total += pushes_[box];
    }
    return total > actions;
  }

 private:
  static constexpr int kNever = -1;

  std::array<int, kSpots> pushes_{};
};

inline PushBound make_bound(const Level& level, RuleSet /*rules*/) { return PushBound(level); }

}  // namespace arcsolve::sokoban
