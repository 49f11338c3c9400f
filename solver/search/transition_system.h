// The StateGraph's interface to a game: every action of every state, with no pruning.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/core/key.h"

namespace arcsolve {

enum class TransitionKind : std::uint8_t {
  kState,
  kGoal,      // the successor is a goal state
  kSelfLoop,  // the action changes nothing; its key is unspecified
};

// The transitions of a batch of states, by parent and then by action.
struct Transitions {
  std::vector<Word> keys;  // one for each transition; any extra words are unused
  std::vector<TransitionKind> kinds;
  std::vector<std::uint32_t> parent_ends;  // for each parent, the index after its last transition
};

class TransitionSystem {
 public:
  virtual ~TransitionSystem() = default;

  [[nodiscard]] virtual int get_key_word_count() const = 0;
  [[nodiscard]] virtual AnyKey get_initial_key() const = 0;

  // Replaces `transitions` with those of the keys in `parents`. Thread-safe.
  virtual void expand(std::span<const Word> parents, Transitions& transitions) const = 0;
};

}  // namespace arcsolve
