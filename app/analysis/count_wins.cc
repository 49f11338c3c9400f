// An optimal plan reaches each of its states at the minimum depth, and the heuristic prunes none of
// them. So path counts propagate from each layer of a pruned breadth-first search to the next.
#include "app/analysis/count_wins.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <memory>
#include <vector>

#include "heuristics/core/level_graph.h"
#include "heuristics/make_domain.h"
#include "solver/core/random.h"

namespace arcsolve {
namespace {

using PathCount = boost::multiprecision::cpp_int;

constexpr std::size_t kStatesPerPruningJob = 1024;

class WinCounter {
 public:
  WinCounter(const Position& position, std::string_view heuristic, Effort& effort)
      : effort_(effort),
        domain_(make_domain(position, heuristic, effort)),
        graph_(position, StateGraph::Edges::kStore, effort),
        count_memory_(effort) {
    domain_->prepare_bound();
    domain_->begin_iteration();
    space_ = domain_->create_space(position, {.bounded = domain_->has_bound(), .sets = false});
  }

  // Advances to the next layer. `remaining_actions` is the current layer's goal distance, at least
  // 2.
  void advance_layer(int remaining_actions) {
    prepare_heuristic(remaining_actions);
    const StateId first_new_id = graph_.size();
    expand_layer();
    std::vector<StateId> next_ids = prune_states(first_new_id, remaining_actions - 1);

    // Pruned states, and those of earlier layers, have no index.
    constexpr StateId kNoIndex = kGoalId;
    count_memory_.set_bytes((layer_ids_.size() + next_ids.size()) * 2 * sizeof(PathCount) +
                            (graph_.size() - first_new_id) * sizeof(StateId));
    std::vector<StateId> indices(graph_.size() - first_new_id, kNoIndex);
    for (StateId index = 0; index < next_ids.size(); ++index) {
      indices[next_ids[index] - first_new_id] = index;
    }
    std::vector<PathCount> next_counts(next_ids.size());
    for_each_edge([&](const PathCount& count, StateId successor) {
      if (successor == kGoalId || successor < first_new_id) return;
      const StateId index = indices[successor - first_new_id];
      if (index != kNoIndex) next_counts[index] += count;
    });
    layer_ids_ = std::move(next_ids);
    path_counts_ = std::move(next_counts);
  }

  // Counts the paths that reach a goal with one more action.
  PathCount count_wins() {
    expand_layer();
    PathCount total = 0;
    for_each_edge([&](const PathCount& count, StateId successor) {
      if (successor == kGoalId) total += count;
    });
    return total;
  }

 private:
  void prepare_heuristic(int remaining_actions) {
    const auto sample_layer = [&](std::size_t count) {
      std::vector<Position> positions;
      while (positions.size() < count) {
        positions.push_back(
            graph_.get_position(layer_ids_[random_.draw_bits() % layer_ids_.size()]));
      }
      return positions;
    };
    if (domain_->has_bound()) {
      space_->use_tables(
          domain_->choose_tables(sample_layer, layer_ids_.size(), remaining_actions));
    }
    space_->set_remaining_cost(remaining_actions - 1);
  }

  void expand_layer() {
    const StateId first_id = graph_.get_expanded_count();
    std::vector<bool> is_pruned(graph_.size() - first_id, true);
    for (const StateId id : layer_ids_) is_pruned[id - first_id] = false;
    while (graph_.get_expanded_count() < first_id + is_pruned.size()) {
      graph_.expand_batch(StateGraph::kMaxBatchStates,
                          [&](StateId id) -> bool { return is_pruned[id - first_id]; });
    }
  }

  // The states from `first_id` on that the heuristic does not prune.
  [[nodiscard]] std::vector<StateId> prune_states(StateId first_id, int remaining_actions) const {
    const std::size_t state_count = graph_.size() - first_id;
    std::vector<std::vector<StateId>> ids_by_job(state_count / kStatesPerPruningJob + 1);
    effort_.parallel_for(ids_by_job.size(), [&](std::size_t job, int /*worker*/) {
      const std::size_t offset = job * kStatesPerPruningJob;
      auto id = static_cast<StateId>(first_id + offset);
      std::vector<Word> keys =
          graph_.copy_keys(id, std::min(kStatesPerPruningJob, state_count - offset));
      const std::span<const Word> unpruned_keys =
          space_->apply_bound(keys, remaining_actions, nullptr);
      const int word_count = space_->get_key_word_count();
      for (auto key = unpruned_keys.begin(); key != unpruned_keys.end(); key += word_count) {
        while (!is_same_state(&*key, graph_.get_key(id).data(), word_count)) ++id;
        ids_by_job[job].push_back(id++);
      }
    });
    std::vector<StateId> ids;
    for (const std::vector<StateId>& job_ids : ids_by_job) ids.append_range(job_ids);
    return ids;
  }

  template <class Visit>
  void for_each_edge(const Visit& visit) const {
    for (std::size_t index = 0; index < layer_ids_.size(); ++index) {
      if (index % 4096 == 0) effort_.check();
      for (const StateId successor : graph_.get_successors(layer_ids_[index])) {
        visit(path_counts_[index], successor);
      }
    }
  }

  Effort& effort_;
  std::unique_ptr<Domain> domain_;
  std::unique_ptr<LevelSpace> space_;
  LevelGraph graph_;
  std::vector<StateId> layer_ids_ = {0};      // the states of the last layer that are not pruned
  std::vector<PathCount> path_counts_ = {1};  // to each of those
  MemoryReservation count_memory_;
  Random random_{1};
};

}  // namespace

std::string count_shortest_wins(const Position& position, int length, std::string_view heuristic,
                                Effort& effort) {
  WinCounter counter(position, heuristic, effort);
  for (int remaining = length; remaining > 1; --remaining) counter.advance_layer(remaining);
  return counter.count_wins().str();
}

}  // namespace arcsolve
