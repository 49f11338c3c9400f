// An inadmissible heuristic for satisficing search. It fills the containers one at a time, the
// farthest first, so that delivered doughnuts never block a route. That is seldom the optimal
// order.
#pragma once

#include <algorithm>
#include <vector>

#include "heuristics/core/evaluator_configuration.h"
#include "heuristics/wa30/distances.h"

namespace arcsolve::wa30 {

class PackingEvaluator {
 public:
  PackingEvaluator(const Level& level, const State& start) : level_(level) {
    const Distances supply_distances = compute_supply_distances(level, start);
    level.get_containers().for_each(
        [&](CellIndex cell_index) { fill_order_.push_back(cell_index); });
    std::ranges::sort(fill_order_, {}, [&](CellIndex cell_index) {
      return std::pair(supply_distances[cell_index], cell_index);
    });
    fill_order_.resize(std::min<std::size_t>(fill_order_.size(), start.doughnut_count));
    std::ranges::reverse(fill_order_);
  }

  [[nodiscard, gnu::noinline]] int score(const State& state) const {
    const Board unheld = state.doughnut_board - state.get_held_cells();
    Board filled;
    auto next = fill_order_.begin();
    for (; next != fill_order_.end() && unheld.contains(*next); ++next)
      filled |= Board::from_cell(*next);
    if (next == fill_order_.end()) return 0;

    const Board passable = level_.carryable - filled;
    const auto [carry_steps, doughnuts] =
        find_nearest_goals(Board::from_cell(*next), passable, state.doughnut_board - filled);
    int steps = 3 * carry_steps;
    if (!doughnuts.contains(state.get_load_cell())) {
      steps += 3 + state.holding + !doughnuts.contains(state.get_front_cell()) +
               find_nearest_goals(doughnuts, level_.carryable - state.doughnut_board,
                                  Board::from_cell(state.player))
                   .first;
    }
    Board thieves;
    for (const Mole& thief : state.get_team_moles(kThieves))
      thieves |= Board::from_cell(thief.is_present() ? thief.cell_index : kOffBoard);
    if (!thieves.empty())
      steps +=
          4 * find_nearest_goals(Board::from_cell(state.player), level_.walkable, thieves).first;
    const auto task_count = static_cast<int>(fill_order_.end() - next) + 2 * thieves.size();
    return kScoreUnit * (kStepsPerTask * task_count + steps);
  }

 private:
  static constexpr int kStepsPerTask = 200;
  static constexpr int kMaxDistance = 40;

  // Returns the distance from `from` over `passable` to the nearest of `goals`, and those goals.
  static std::pair<int, Board> find_nearest_goals(Board from, const Board& passable,
                                                  const Board& goals) {
    int steps = 0;
    for (; (from & goals).empty() && steps < kMaxDistance; ++steps)
      from |= from.get_neighbours() & (passable | goals);
    return {steps, from & goals};
  }

  const Level& level_;
  std::vector<CellIndex> fill_order_;
};

}  // namespace arcsolve::wa30
