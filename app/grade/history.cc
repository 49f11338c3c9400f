#include "app/grade/history.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

namespace arcsolve {

int History::add(const StepNode& node) {
  nodes_.push_back(node);
  return static_cast<int>(nodes_.size()) - 1;
}

int History::add_jump(int previous, const GameSession& session) {
  jumps_.push_back(session);
  return add(StepNode{
      .previous = previous, .line = static_cast<int>(jumps_.size()) - 1, .kind = Kind::kJump});
}

void History::mark_uncertain(int node_id, int ancestor) {
  if (node_id != kRoot)
    nodes_[node_id].uncertain_after = std::min(nodes_[node_id].uncertain_after, ancestor);
}

int History::find_common_ancestor(int first, int second) const {
  while (first != second) {
    int& later_node = first > second ? first : second;
    later_node = nodes_[later_node].previous;
  }
  return first;
}

void History::replay(GameSession game, int last_node, int uncertain_after,
                     const StepVisitor& visit) const {
  std::vector<std::pair<int, bool>> path;  // each node ID, and whether the node is certain
  for (int node_id = last_node; node_id != kRoot; node_id = nodes_[node_id].previous) {
    uncertain_after = std::min(uncertain_after, nodes_[node_id].uncertain_after);
    path.emplace_back(node_id, node_id <= uncertain_after);
  }
  game.start_level(0);
  int run = 0;
  int last_level = 0;  // the level of the run's last step
  for (const auto& [node_id, certain] : std::views::reverse(path)) {
    const StepNode& node = nodes_[node_id];
    if (node.kind == Kind::kRestart) game.start_level(0);
    if (node.kind == Kind::kJump) game = jumps_[node.line];
    if (node.kind == Kind::kRestart || node.kind == Kind::kJump) {
      if (node.kind == Kind::kRestart || game.get_level_index() < last_level) {
        ++run;
        last_level = 0;
      }
      continue;
    }
    last_level = game.get_level_index();
    TrackedStep tracked = {
        node.kind == Kind::kReset
            ? game.reset_level()
            : game.play(node.kind == Kind::kAction ? decode_action(game.get_position(), node.code)
                                                   : std::nullopt),
        run, last_level, node.won};
    last_level += node.won;
    GradedStep& step = tracked.step;
    step.line = node.line;
    step.inferred = node.inferred;
    step.alternatives = decode_action_mask(step.before, node.alternatives);
    step.mismatch = node.mismatch;
    step.certain = certain;
    visit(tracked);
  }
}

}  // namespace arcsolve
