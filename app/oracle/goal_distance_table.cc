#include "app/oracle/goal_distance_table.h"

#include <algorithm>

#include "games/common/capabilities.h"
#include "solver/search/goal_distances.h"

namespace arcsolve {
namespace {

// The limit for a level that is estimated to be too large, in case its entities are confined.
constexpr std::uint64_t kMaxTrialStates = 100'000;
constexpr StateId kEntriesPerJob = 65536;

}  // namespace

Steps GoalDistanceTable::build(Position level, std::uint64_t max_states, Effort& effort) {
  const ScopedAttachment attachment(effort_, effort);
  level.visit([&]<class Level>(const Level& typed_level, const auto&) {
    game_.emplace(typename Level::Game(typed_level, level.rules()));
    if constexpr (HasEstimatePlacementCount<Level>) {
      if (estimate_placement_count(typed_level) > kMaxStates) max_states = kMaxTrialStates;
    }
  });
  for (graph_.emplace(level, StateGraph::Edges::kStore, effort_); !graph_->is_complete();) {
    if (graph_->size() > max_states) co_return;
    graph_->expand_batch();
    co_yield {};
  }
  compute_entries();
}

// A built table runs no jobs, so the thread count of `effort` is irrelevant.
bool GoalDistanceTable::try_attach(Effort& effort) {
  if (is_attached_.exchange(true)) return false;
  try {
    effort_.attach(effort);
  } catch (const LimitReached&) {
    is_attached_ = false;
    return false;
  }
  return true;
}

void GoalDistanceTable::detach() {
  effort_.detach();
  is_attached_ = false;
}

void GoalDistanceTable::compute_entries() {
  const GoalDistances distances(*graph_, effort_);
  entries_.grow(graph_->size());
  effort_.parallel_for(graph_->size() / kEntriesPerJob + 1, [&](std::size_t job, int /*worker*/) {
    const auto first_id = static_cast<StateId>(job * kEntriesPerJob);
    for (StateId id = first_id; id < std::min(first_id + kEntriesPerJob, graph_->size()); ++id) {
      Entry entry = {distances.get_distance(id), 0};
      for (int index = 0; const StateId successor : graph_->get_successors(id)) {
        const int remaining = successor == kGoalId ? 0 : distances.get_distance(successor);
        entry.optimal_actions |= (remaining + 1 == entry.distance ? 1U : 0U) << index++;
      }
      entries_[id] = entry;
    }
  });
  graph_->release_edges();
}

std::optional<GoalDistanceTable::Entry> GoalDistanceTable::find(const Position& position) const {
  return position.visit([&]<class Level>(const Level&, const auto& state) -> std::optional<Entry> {
    const auto id = graph_->find_id(pack_key(std::get<typename Level::Game>(*game_), state).data());
    if (!id) return std::nullopt;
    unsigned optimal_indices = entries_[*id].optimal_actions;
    Entry entry = {entries_[*id].distance, 0};
    const auto add_action = [&](Action action) {
      if ((optimal_indices & 1) != 0) entry.optimal_actions |= 1U << encode_action(state, action);
      optimal_indices >>= 1;
    };
    // Without constraints, the actions are known without computing their successors.
    if (position.get_constraints().empty()) {
      for_each_action(state, add_action);
    } else {
      std::ranges::for_each(position.actions(), add_action);
    }
    return entry;
  });
}

}  // namespace arcsolve
