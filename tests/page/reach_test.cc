#include "app/page/reachability_map.h"

#include <doctest/doctest.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "games/levels.h"

namespace arcsolve::page {
namespace {

using DepthByCellAndGlyph = std::map<std::pair<Cell, char>, int>;

DepthByCellAndGlyph compute_reference_depths(const Position& start, int max_depth) {
  DepthByCellAndGlyph cells;
  std::set<std::string> visited;
  std::vector<Position> layer = {start};
  for (int depth = 0; depth <= max_depth; ++depth) {
    for (const Position& position : std::exchange(layer, {})) {
      if (!visited.insert(position.to_state_json().dump()).second) continue;
      const std::vector<std::string> rows = position.rows();
      for (int row = 0; row < start.level().rows; ++row) {
        for (int col = 0; col < start.level().cols; ++col) {
          if (rows[row][col] == start.level().map[row][col]) continue;
          cells.try_emplace({{row, col}, rows[row][col]}, depth);
        }
      }
      for (const Action action : position.actions()) layer.push_back(position.after({&action, 1}));
    }
  }
  return cells;
}

TEST_CASE("the reachability map agrees with a reference search up to its reported depth") {
  constexpr int kActions = 7;
  for (const char* name : {"wa30-1", "wa30-6", "m0r0-1", "m0r0-3"}) {
    for (const bool truncated : {false, true}) {
      CAPTURE(name);
      const Position start = load_level(name);
      const ReachabilityMap reachability =
          compute_reachability_map(start, kActions, truncated ? 20 : kMaxReachabilityStates);
      CHECK(reachability.actions > 0);
      CHECK((reachability.actions < kActions) == truncated);
      DepthByCellAndGlyph cells;
      for (const auto& [cell, glyph, actions] : reachability.cells) cells[{cell, glyph}] = actions;
      CHECK(cells == compute_reference_depths(start, reachability.actions));
    }
  }
}

}  // namespace
}  // namespace arcsolve::page
