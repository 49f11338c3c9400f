// A breadth-first search from many states, each with its own cost bound. Layers are ordered by
// remaining cost, so a state that several sources reach is expanded once. A backward pass over the
// layers then gives every visited state its exact goal distance or a lower bound. These values
// persist, and prune later iterations.
//
// An edge is stored only as its parent and its successor's hash. The backward pass expands a key
// again, a state at a time, if one of those hashes belongs to a key with an exact distance.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/core/random.h"
#include "solver/search/state_values.h"

namespace arcsolve {

class MultiSourceBfs {
 public:
  static constexpr int kMaxCostBound = 250;

  struct Source {
    AnyKey key;          // of one state
    int cost_bound = 0;  // from 1 to kMaxCostBound
  };

  // Every space that is passed later must have `layout` and the same transitions.
  MultiSourceBfs(KeyLayout layout, Effort& effort);

  // Begins an iteration, after which each source has an exact distance unless that exceeds its
  // cost_bound. Call expand_layer() while get_remaining_cost() is positive, and then
  // propagate_layer() until it returns false.
  void begin_iteration(std::span<const Source> sources);
  void expand_layer(const Space& space);
  bool propagate_layer(const Space& space);

  // Of the frontier, which expand_layer() expands.
  [[nodiscard]] int get_remaining_cost() const { return remaining_cost_; }
  [[nodiscard]] std::uint64_t count_frontier_keys() const {
    return layers_.back().shards.offsets.back();
  }
  [[nodiscard]] AnyKey sample_frontier(Random& random) const;
  [[nodiscard]] std::uint64_t get_iteration_state_count() const { return state_count_; }

  // False if LimitReached has damaged the tables; no other function may be called then. Otherwise a
  // limit ends only the iteration.
  [[nodiscard]] bool is_valid() const { return is_valid_; }

  // If a state has an exact distance, so has every state on its shortest paths to a goal.
  [[nodiscard]] std::optional<int> find_exact_distance(const AnyKey& key) const;
  [[nodiscard]] int find_lower_bound(const AnyKey& key) const;

 private:
  struct Edge {
    std::uint32_t parent_index;  // in its batch; the first key with the parent's base state
    std::uint32_t filter_index;  // the successor's bit in solved_filter_
  };

  struct Layer {
    KeyGroups shards;                            // each is sorted
    std::vector<std::vector<Edge>> batch_edges;  // by expansion batch
    MemoryReservation memory;
  };

  // Makes `candidates` and the sources with `remaining_cost` the frontier. `space` may be null.
  void add_layer(int remaining_cost, std::vector<KeyGroups> candidates, const Space* space);
  // Removes the states whose distance is exact, or exceeds `remaining_cost`.
  void remove_decided_states(std::vector<Word>& keys, int remaining_cost) const;
  // Returns the single states of `keys` that may have a successor with an exact distance.
  [[nodiscard]] std::vector<Word> find_goal_candidates(ConstKeySpan keys,
                                                       std::span<const Edge> edges) const;
  // Returns those of `states` within `remaining_cost` of a goal, with the distances as priorities.
  [[nodiscard]] KeyGroups find_solved_states(const Space& space, ConstKeySpan states,
                                             int remaining_cost, Successors& successors) const;
  [[nodiscard]] std::vector<Edge> make_edges(const Successors& successors) const;
  void store_distances(const Layer& layer, std::span<const KeyGroups> solved, int remaining_cost);

  struct alignas(64) WorkerBuffers {
    Successors successors;
  };

  KeyLayout layout_;
  Effort& effort_;
  StateValues exact_distances_;
  StateValues lower_bounds_;         // exact_distances_ takes precedence
  std::vector<bool> solved_filter_;  // a Bloom filter of the keys of exact_distances_
  bool is_valid_ = true;
  std::vector<WorkerBuffers> buffers_;

  // The active iteration.
  std::vector<std::vector<Word>> sources_;  // by cost bound
  std::vector<Layer> layers_;               // by decreasing remaining cost
  int max_cost_bound_ = 0;                  // the remaining cost of the first layer
  int remaining_cost_ = 0;
  std::uint64_t state_count_ = 0;
};

}  // namespace arcsolve
