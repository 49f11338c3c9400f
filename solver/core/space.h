// The only interface between games and the searches and checkers. It works on batches of keys, so
// those are compiled once, while a game's rules and heuristic are inlined into one vectorized loop.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/core/game.h"
#include "solver/core/key_layout.h"

namespace arcsolve {

// An h-value, or an Estimate's `score << kDiversityClassBits | niche`.
using Priority = std::int64_t;
inline constexpr int kDiversityClassBits = 32;

struct ExpandRequest {
  enum class PriorityKind : std::uint8_t { kNone, kBound, kEstimate };
  // With tracing, a successor's priority is the index of its parent, and a goal does not end the
  // expansion. kByBaseState may give the first of several adjacent keys with the same base state.
  enum class Tracing : std::uint8_t { kNone, kByBaseState, kByKey };

  int remaining_cost = kForever;  // of the successors; the heuristic prunes against it
  PriorityKind priority_kind = PriorityKind::kNone;
  int min_bound = 1;  // for kBound: a known lower bound on each successor's h-value
  Tracing tracing = Tracing::kNone;
};

struct Successors {
  struct Parent {
    std::size_t index;  // of the key in `parents`
    AnyKey state;       // one state of that key
  };

  std::vector<Word> keys;  // the first `count` are valid; each inherits the parent shard bits
  std::vector<Priority> priorities;
  std::size_t count = 0;
  std::optional<Parent> goal_parent;             // the first parent with a goal successor
  std::vector<std::size_t> traced_goal_parents;  // with tracing, instead of goal_parent
  bool cutoff_occurred = false;  // whether remaining_cost pruned a possibly solvable state

  [[nodiscard]] KeySpan get_keys(int word_count) { return {keys.data(), count, word_count}; }
  [[nodiscard]] ConstKeySpan get_keys(int word_count) const {
    return {keys.data(), count, word_count};
  }
  [[nodiscard]] std::span<const Priority> get_priorities() const {
    return {priorities.data(), count};
  }

  void clear() {
    count = 0;
    goal_parent.reset();
    traced_goal_parents.clear();
    cutoff_occurred = false;
  }

  [[gnu::noinline]] void add_traced_goal_parent(std::size_t index) {
    traced_goal_parents.push_back(index);
  }

  // Returns the new capacity in keys, which exceeds `used_count`.
  [[gnu::noinline]] std::size_t grow_capacity(std::size_t used_count, int word_count) {
    priorities.resize(2 * used_count + 64);
    keys.resize(priorities.size() * word_count);
    return priorities.size();
  }
};

class Space {
 public:
  virtual ~Space() = default;

  [[nodiscard]] virtual KeyLayout get_layout() const = 0;
  [[nodiscard]] int get_key_word_count() const { return get_layout().word_count; }
  [[nodiscard]] virtual AnyKey start() const = 0;

  // Returns the h-value of the initial state, or kForever if no plan costs `cost_bound` or less.
  [[nodiscard]] virtual int compute_start_bound(int cost_bound) const = 0;

  // A heuristic may be prepared for only one remaining cost at a time, and prune nothing for other
  // costs. This selects that cost. It must not run concurrently with other calls.
  virtual void set_remaining_cost(int /*remaining_cost*/) const {}

  // Set keys expand fastest in sorted order, and may defer part of the heuristic to prune().
  virtual void expand(std::span<const Word> parents, const ExpandRequest& request,
                      Successors& successors) const = 0;

  // Applies the part of the heuristic that expand() deferred, and returns the remaining keys in
  // order. Appends the pruned states to `pruned_keys`, unless it is null.
  virtual std::span<Word> prune(std::span<Word> keys, int /*remaining_cost*/,
                                std::vector<Word>* /*pruned_keys*/) const {
    return keys;
  }

  // A fast filter: false only if the single state `child` is a successor of no state of `parent`.
  [[nodiscard]] virtual bool may_be_parent(const Word* /*parent*/, const AnyKey& /*child*/) const {
    return true;
  }
};

// Returns the first state of `keys` that has `child` as a successor.
std::optional<Successors::Parent> find_parent(const Space& space, ConstKeySpan keys,
                                              const AnyKey& child);

}  // namespace arcsolve
