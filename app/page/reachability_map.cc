#include "app/page/reachability_map.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "generated/games.h"
#include "heuristics/core/level_graph.h"

namespace arcsolve::page {

ReachabilityMap compute_reachability_map(const Position& start, int max_depth,
                                         std::uint64_t max_states) {
  if (max_depth <= 0) return {};
  Effort effort({.threads = 1, .seconds = 0});
  LevelGraph graph(start, StateGraph::Edges::kDiscard, effort);
  graph.expand_to_depth(max_depth, max_states);

  ReachabilityMap reachability = {.actions = std::min(max_depth, graph.get_complete_depth())};
  std::set<std::pair<Cell, char>> seen;
  start.visit([&]<class Level>(const Level& level, const auto& /*state*/) {
    const typename Level::Game game(level, start.rules());
    for (StateId id = 0; id < graph.size() && graph.get_depth(id) <= reachability.actions; ++id) {
      const std::vector<std::string> rows = to_rows(level, game.unpack(graph.get_key(id).data()));
      for (int row = 0; row < level.rows; ++row) {
        if (rows[row] == level.map[row]) continue;
        for (int col = 0; col < level.cols; ++col) {
          const char glyph = rows[row][col];
          if (glyph != level.map[row][col] && seen.insert({{row, col}, glyph}).second) {
            reachability.cells.push_back({{row, col}, glyph, graph.get_depth(id)});
          }
        }
      }
    }
  });
  return reachability;
}

}  // namespace arcsolve::page
