#include "tests/support/reference_bfs.h"

#include <string>
#include <unordered_map>

namespace arcsolve::testing {
namespace {

std::u16string make_state_key(const wa30::State& state) {
  std::u16string key = {state.player, state.facing, state.holding};
  key.append(state.get_doughnuts().begin(), state.get_doughnuts().end());
  for (const wa30::Mole& mole : state.get_moles()) key += {mole.cell_index, mole.carry_state};
  return key;
}

std::u16string make_state_key(const m0r0::State& state) {
  std::u16string key = {state.direct, state.mirror, state.selected, state.open_doors};
  return key.append(state.get_marks().begin(), state.get_marks().end());
}

std::u16string make_state_key(const Position& position) {
  return position.visit([](const auto&, const auto& state) { return make_state_key(state); });
}

}  // namespace

ReferenceGraph run_reference_bfs(const Position& start, std::size_t max_states,
                                 const ActionFilter& is_permitted) {
  ReferenceGraph graph = {.complete = true, .positions = {start.with_budget(std::nullopt)}};
  std::unordered_map<std::u16string, int> state_ids = {{make_state_key(start), 0}};
  std::vector<std::vector<int>> predecessors(1);
  std::vector<int> queue;
  for (int state_id = 0; state_id < std::ssize(graph.positions); ++state_id) {
    if (graph.positions.size() > max_states) return {};
    graph.goal_distances.push_back(kForever);
    graph.successors.emplace_back();
    for (const Action action : graph.positions[state_id].actions()) {
      if (is_permitted && !is_permitted(graph.positions[state_id], action)) continue;
      Position next = graph.positions[state_id];
      next.apply(action);
      if (next.outcome() == Outcome::kWon) {
        graph.goal_distances[state_id] = 1;
        continue;
      }
      const auto [entry, inserted] = state_ids.emplace(make_state_key(next), state_ids.size());
      if (inserted) {
        graph.positions.push_back(next);
        predecessors.emplace_back();
      }
      graph.successors[state_id].push_back(entry->second);
      predecessors[entry->second].push_back(state_id);
    }
    if (graph.goal_distances[state_id] == 1) queue.push_back(state_id);
  }
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (const int predecessor : predecessors[queue[head]]) {
      if (graph.goal_distances[predecessor] != kForever) continue;
      graph.goal_distances[predecessor] = graph.goal_distances[queue[head]] + 1;
      queue.push_back(predecessor);
    }
  }
  return graph;
}

}  // namespace arcsolve::testing
