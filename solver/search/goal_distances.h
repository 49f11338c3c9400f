// Backward breadth-first search over the edges of a StateGraph.
#pragma once

#include <cstdint>

#include "solver/search/state_graph.h"

namespace arcsolve {

// For each state, the length of a path to a goal. In a complete graph that is the exact distance;
// otherwise it is an upper bound.
class GoalDistances {
 public:
  // `graph` must store its edges. Its later expansions are ignored. Keeps a reference to `effort`.
  GoalDistances(const StateGraph& graph, Effort& effort);

  // kForever if no path is known.
  [[nodiscard]] int get_distance(StateId id) const { return distances_[id]; }

  // Records a path of `distance` actions from the state `id`, and from the states that reach it. A
  // state that has a path keeps its distance, so all calls together visit each edge once.
  void add_path(StateId id, int distance);

 private:
  void list_predecessors(const StateGraph& graph);
  // Continues the search from the first `queue_size` states of queue_, which have equal distances.
  void propagate_distances(std::size_t queue_size);

  Effort& effort_;
  MappedArray<int> distances_;
  MappedArray<std::uint32_t> predecessor_starts_;
  MappedArray<StateId> predecessors_;
  MappedArray<StateId> queue_;
};

}  // namespace arcsolve
