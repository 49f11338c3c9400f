#include "checker/core/closed_set.h"

#include <cstring>
#include <format>
#include <vector>

#include "solver/core/error.h"

namespace arcsolve {

NodeSet read_nodes(const Abstraction& abstraction, std::string_view bytes, Effort& effort) {
  std::vector<Word> node(abstraction.get_key_word_count() + abstraction.get_may_set_word_count());
  const std::size_t node_bytes = node.size() * sizeof(Word);
  if (bytes.size() % node_bytes != 0) {
    throw InputError(
        std::format("the closed set has {} bytes, expected a multiple of the node size ({})",
                    bytes.size(), node_bytes));
  }
  NodeSet nodes(abstraction, effort);
  for (std::size_t node_id = 0; node_id < bytes.size() / node_bytes; ++node_id) {
    if (node_id % 1024 == 0) effort.check();
    std::memcpy(node.data(), &bytes[node_id * node_bytes], node_bytes);
    if (!abstraction.is_valid_node(node) || nodes.insert(node).first != node_id) {
      throw InputError(std::format("node {} of the closed set is malformed or repeated", node_id));
    }
  }
  return nodes;
}

std::optional<std::string> find_closure_violation(const Abstraction& abstraction,
                                                  const NodeSet& nodes,
                                                  const SafetyCondition& condition, Effort& effort,
                                                  const ClosureOptions& options) {
  if (nodes.find_cover(abstraction.make_start_node()) != 0U)
    return "node 0 does not cover the start state";
  const bool is_bounded = options.cost_bound != kForever;
  std::vector<int> depths(nodes.size(), is_bounded ? kForever : 0);
  depths[0] = 0;
  std::optional<std::string> violation;
  for (NodeSet::NodeId node_id = 0; node_id < nodes.size() && !violation; ++node_id) {
    if (node_id % 64 == 0) effort.check();
    if (condition.is_violated_at(nodes[node_id]))
      return std::format("the expression may be false at node {}", node_id);
    if (depths[node_id] >= options.cost_bound) continue;
    if (options.is_dead_end && options.is_dead_end(node_id)) continue;
    abstraction.for_each_successor(nodes[node_id], [&](Node next, MoveOutcome outcome) {
      if (condition.is_violated_by_move(next, outcome)) {
        violation = std::format("a move from node {} may {}", node_id,
                                condition.is_bad_state ? "violate the expression" : "win");
      }
      if (outcome == MoveOutcome::kWin) return;
      const auto cover = nodes.find_cover(next);
      if (!cover) {
        violation = std::format("a move from node {} leaves the set", node_id);
      } else if (depths[*cover] > depths[node_id] + 1) {
        if (*cover < node_id) violation = "its nodes are not in the order of their depths";
        depths[*cover] = depths[node_id] + 1;
      }
    });
  }
  return violation;
}

}  // namespace arcsolve
