// An abstract transition system that simulates the concrete game. docs/proofs.md has the proof.
//
// A node represents a set of concrete states. It consists of a key, which stores the tracked
// variables exactly, and a may-set: a bitset in which each bit allows more values for the untracked
// entities.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solver/core/abseil.h"
#include "solver/core/bits.h"

namespace arcsolve {

namespace invariant {
struct CartesianAbstraction;
}  // namespace invariant

using Node = std::span<const Word>;

// Whether a move wins. A node reached by kWin is terminal.
enum class MoveOutcome : std::uint8_t { kNone, kMaybeWin, kWin };

class Abstraction {
 public:
  using Visit = absl::FunctionRef<void(Node, MoveOutcome)>;

  virtual ~Abstraction() = default;

  [[nodiscard]] virtual int get_key_word_count() const = 0;
  [[nodiscard]] virtual int get_may_set_word_count() const = 0;

  // Returns a node that represents the initial position.
  [[nodiscard]] virtual std::vector<Word> make_start_node() const = 0;
  // Whether `node`, which may contain arbitrary bits, is valid input for the other methods.
  [[nodiscard]] virtual bool is_valid_node(Node node) const = 0;

  // Each concrete action from a state of `node` is simulated by a sequence of zero or more visits
  // that ends in a node representing the successor. If the action wins, the last visit reports it.
  virtual void for_each_successor(Node node, Visit visit) const = 0;

  // Adds each entity's possible poses to `cartesian_state`. Returns false for a mid-turn node.
  virtual bool concretize(Node node, invariant::CartesianAbstraction& cartesian_state) const = 0;
};

}  // namespace arcsolve
