// The steps of all of a tracker's hypotheses, as a tree with 16 bytes per step. Positions are
// recomputed by replay.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>

#include "app/grade/game_session.h"
#include "app/grade/report.h"
#include "games/action_code.h"

namespace arcsolve {

struct TrackedStep {
  GradedStep step;
  int run = 0;    // incremented by each restart of the whole game
  int level = 0;  // from 0
  bool won = false;
};

class History {
 public:
  // Node IDs are assigned in insertion order.
  static constexpr int kRoot = -1;
  static constexpr int kAllCertain = std::numeric_limits<int>::max();

  enum class Kind : std::uint8_t { kAction, kIgnored, kReset, kRestart, kJump };

  struct StepNode {
    int previous = kRoot;
    int line = 0;  // for a kJump: its index in jumps_
    // The positions after this ancestor, up to and including this node's, are uncertain.
    int uncertain_after = kAllCertain;
    ActionMask alternatives = 0;
    std::uint8_t code = 0;  // of a kAction
    Kind kind : 3 = Kind::kAction;
    bool inferred : 1 = false;
    bool mismatch : 1 = false;
    bool won : 1 = false;
  };

  using StepVisitor = std::function<void(TrackedStep&)>;

  // Both return the new node's ID.
  int add(const StepNode& node);
  int add_jump(int previous, const GameSession& session);

  void mark_uncertain(int node_id, int ancestor);
  [[nodiscard]] int find_common_ancestor(int first, int second) const;

  // Replays `game` from its start, and visits the steps on the path to `last_node`.
  void replay(GameSession game, int last_node, int uncertain_after, const StepVisitor& visit) const;

  [[nodiscard]] std::size_t get_bytes() const {
    return nodes_.size() * sizeof(StepNode) + jumps_.size() * sizeof(GameSession);
  }

 private:
  std::deque<StepNode> nodes_;
  std::deque<GameSession> jumps_;
};

}  // namespace arcsolve
