// The explicit graph of the states that are reachable from one state, for queries that need more
// than a shortest plan. It grows breadth-first, a batch at a time, on all threads.
//
// States get consecutive IDs in the order in which a sequential breadth-first search would generate
// them, so the graph does not depend on the number of threads. Goal states are not stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "solver/core/abseil.h"
#include "solver/search/state_table.h"
#include "solver/search/transition_system.h"

namespace arcsolve {

using StateId = std::uint32_t;

// The target ID of a goal transition.
inline constexpr StateId kGoalId = std::numeric_limits<StateId>::max();

class StateGraph {
 public:
  enum class Edges : std::uint8_t { kDiscard, kStore };

  static constexpr std::size_t kMaxBatchStates = 16384;

  struct GoalTransition {
    StateId parent;
    int action_index;
    AnyKey key;  // of the goal state
  };

  // Keeps a reference to `effort`.
  StateGraph(std::unique_ptr<TransitionSystem> system, Edges edges, Effort& effort);
  StateGraph(const StateGraph&) = delete;
  StateGraph& operator=(const StateGraph&) = delete;
  ~StateGraph();

  [[nodiscard]] StateId size() const { return size_; }
  // The states with lower IDs have been expanded or skipped.
  [[nodiscard]] StateId get_expanded_count() const { return expanded_count_; }
  [[nodiscard]] bool is_complete() const { return expanded_count_ == size_; }
  // Every state of this depth or less is stored. kForever if the graph is complete.
  [[nodiscard]] int get_complete_depth() const;
  // The states of the depth that is expanded next, which have IDs from get_expanded_count().
  [[nodiscard]] std::size_t count_frontier_states() const;

  // Expands at most the first `max_count` frontier states, except those for which `should_skip` is
  // true. `should_skip` must be thread-safe. Returns the goal transitions in order. After
  // LimitReached the graph is unchanged, but can neither grow nor find keys.
  std::vector<GoalTransition> expand_batch(
      std::size_t max_count = kMaxBatchStates,
      absl::FunctionRef<bool(StateId)> should_skip = [](StateId) { return false; });
  // Expands until get_complete_depth() reaches `depth`, and returns true. Returns false once there
  // are more than `max_states` states.
  bool expand_to_depth(int depth, std::size_t max_states);

  [[nodiscard]] int get_depth(StateId id) const;
  // Valid until the next expansion.
  [[nodiscard]] std::span<const Word> get_key(StateId id) const;
  // The keys of `count` states from `first_id` on.
  [[nodiscard]] std::vector<Word> copy_keys(StateId first_id, std::size_t count) const;
  [[nodiscard]] std::optional<StateId> find_id(const Word* key) const;

  // With Edges::kStore: the successor for each action. Empty unless the state has been expanded.
  [[nodiscard]] std::span<const StateId> get_successors(StateId id) const {
    if (id >= expanded_count_) return {};
    return {edges_.data() + edge_starts_[id], edges_.data() + edge_starts_[id + 1]};
  }
  // Frees the edges. get_successors() must not be called afterwards.
  void release_edges();

  // The action indices of a shortest path from the initial state.
  [[nodiscard]] std::vector<int> extract_plan(StateId id) const;

 private:
  struct TransitionTarget;
  struct Job;
  struct ShardBuffers;

  struct StateRecord {
    std::uint32_t location;  // in table_
    StateId parent;
  };

  void generate_successors(Job& job, absl::FunctionRef<bool(StateId)> should_skip) const;
  void insert_successors(std::span<Job> jobs);
  void insert_shard(int shard, std::span<Job> jobs, ShardBuffers& buffers);
  void assign_ids(Job& job);
  void store_edges(const Job& job);
  [[nodiscard]] StateId& get_id_slot(std::uint32_t location) const;

  std::unique_ptr<TransitionSystem> system_;
  Effort& effort_;
  bool stores_edges_;
  StateTable table_;
  MappedArray<StateId> ids_;          // by StateTable::get_slot_index()
  MappedArray<StateRecord> records_;  // by ID
  MappedArray<std::uint32_t> edge_starts_;
  MappedArray<StateId> edges_;
  std::vector<StateId> depth_starts_ = {0};  // the first ID of each depth
  StateId size_ = 1;
  StateId expanded_count_ = 0;
  std::vector<Job> jobs_;
  std::vector<ShardBuffers> shard_buffers_;  // for each worker
  MemoryReservation buffer_memory_;
};

}  // namespace arcsolve
