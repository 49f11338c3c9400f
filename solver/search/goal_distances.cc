#include "solver/search/goal_distances.h"

#include <algorithm>

namespace arcsolve {
namespace {

constexpr StateId kStatesPerLimitCheck = 65536;
// The queue entries between two stages of the prefetch pipeline.
constexpr std::size_t kQueuePrefetchDistance = 8;

}  // namespace

GoalDistances::GoalDistances(const StateGraph& graph, Effort& effort)
    : effort_(effort),
      distances_(effort, graph.size()),
      predecessor_starts_(effort, graph.size() + 1),
      predecessors_(effort),
      queue_(effort, graph.size() + 1) {
  list_predecessors(graph);
  std::size_t queue_size = 0;
  for (StateId id = 0; id < graph.size(); ++id) {
    const bool has_goal_successor = std::ranges::contains(graph.get_successors(id), kGoalId);
    distances_[id] = has_goal_successor ? 1 : kForever;
    if (has_goal_successor) queue_[queue_size++] = id;
  }
  propagate_distances(queue_size);
}

// A counting sort of the edges by target. Each job scans all edges, and takes one range of targets.
void GoalDistances::list_predecessors(const StateGraph& graph) {
  const std::size_t job_count =
      std::clamp<std::size_t>(graph.size() / kStatesPerLimitCheck, 1, effort_.get_thread_count());
  const auto for_each_edge = [&](const auto& visit) {
    effort_.parallel_for(job_count, [&](std::size_t job, int /*worker*/) {
      const auto first_target = static_cast<StateId>(graph.size() * job / job_count);
      const auto end_target = static_cast<StateId>(graph.size() * (job + 1) / job_count);
      for (StateId source = 0; source < graph.get_expanded_count(); ++source) {
        if (source % kStatesPerLimitCheck == 0) effort_.check();
        for (const StateId target : graph.get_successors(source)) {
          if (target - first_target < end_target - first_target && target != source) {
            visit(source, target);
          }
        }
      }
    });
  };
  const std::span<std::uint32_t> offsets = predecessor_starts_.span();
  for_each_edge([&](StateId /*source*/, StateId target) { ++offsets[target]; });
  for (StateId id = 1; id < offsets.size(); ++id) offsets[id] += offsets[id - 1];
  predecessors_.grow(offsets.back());
  for_each_edge([&](StateId source, StateId target) { predecessors_[--offsets[target]] = source; });
}

void GoalDistances::add_path(StateId id, int distance) {
  if (distances_[id] != kForever) return;
  distances_[id] = distance;
  queue_[0] = id;
  propagate_distances(1);
}

void GoalDistances::propagate_distances(std::size_t queue_size) {
  const std::span<StateId> queue = queue_.span();
  const std::span<int> distances = distances_.span();
  const std::uint32_t* const starts = predecessor_starts_.data();
  const StateId* const predecessors = predecessors_.data();
  for (std::size_t head = 0; head < queue_size; ++head) {
    if ((head + 1) % kStatesPerLimitCheck == 0) effort_.check();
    if (head + 3 * kQueuePrefetchDistance < queue_size) {
      prefetch_line(starts + queue[head + 3 * kQueuePrefetchDistance]);
      prefetch_line(predecessors + starts[queue[head + 2 * kQueuePrefetchDistance]]);
      const StateId upcoming = queue[head + kQueuePrefetchDistance];
      for (auto index = starts[upcoming]; index < starts[upcoming + 1]; ++index) {
        prefetch_line(&distances[predecessors[index]]);
      }
    }
    const StateId target = queue[head];
    const int distance = distances[target] + 1;
    // Branchless, because `is_new` is unpredictable. The queue has a spare entry for this.
    for (auto index = starts[target], end = starts[target + 1]; index < end; ++index) {
      const StateId source = predecessors[index];
      const bool is_new = distances[source] == kForever;
      distances[source] += is_new * (distance - kForever);
      queue[queue_size] = source;
      queue_size += is_new;
    }
  }
}

}  // namespace arcsolve
