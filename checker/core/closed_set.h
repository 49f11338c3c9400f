// A set of nodes that contains the start and is closed under moves. By induction on the path
// length, it covers every reachable concrete state.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "checker/core/node_set.h"
#include "solver/core/game.h"

namespace arcsolve {

// The values of Witness::kind that all games support. docs/proofs.md specifies their data.
inline constexpr std::string_view kClosedSet = "closed-set";
inline constexpr std::string_view kClosedStates = "closed-states";
inline constexpr std::string_view kViolatedConstraint = "violated-constraint";
inline constexpr std::string_view kAlways = "always";
inline constexpr std::string_view kInvariant = "invariant";  // only within kAlways

// The maximum total size of the nodes in a certificate.
inline constexpr std::size_t kMaxClosedSetBytes = std::size_t{48} << 20;

// Violated by a node for which `is_bad_state` returns true or, if that is empty, by a win.
struct SafetyCondition {
  std::function<bool(Node)> is_bad_state;

  [[nodiscard]] bool is_violated_at(Node node) const { return is_bad_state && is_bad_state(node); }
  // Tests a move to `node`. Stored nodes are also tested with is_violated_at().
  [[nodiscard]] bool is_violated_by_move(Node node, MoveOutcome outcome) const {
    return is_bad_state ? outcome == MoveOutcome::kWin && is_bad_state(node)
                        : outcome != MoveOutcome::kNone;
  }
};

// Throws InputError unless `bytes` encodes valid nodes with distinct keys.
NodeSet read_nodes(const Abstraction& abstraction, std::string_view bytes, Effort& effort);

struct ClosureOptions {
  // Only nodes at a depth below this are expanded. Nodes must then be listed in order of depth.
  int cost_bound = kForever;
  // Nodes from which a violation is known to be unreachable are not expanded either.
  std::function<bool(NodeSet::NodeId)> is_dead_end;
};

// Returns why `nodes` fails to prove `condition`, or nullopt if it proves it.
std::optional<std::string> find_closure_violation(const Abstraction& abstraction,
                                                  const NodeSet& nodes,
                                                  const SafetyCondition& condition, Effort& effort,
                                                  const ClosureOptions& options = {});

}  // namespace arcsolve
