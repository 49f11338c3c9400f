#pragma once

#include <utility>
#include <vector>

#include "games/position.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

// Returns levels, each with expressions that take both truth values along random walks.
inline std::vector<std::pair<Position, std::vector<const char*>>> make_varying_expressions() {
  return {
      {make_level_from_map("wa30", "PD+.N tD.hH ..H.%"),
       {"player.facing == left || player.holding", "abs(player.row - player.col) % 2 != 1",
        "count(d in doughnuts: d.held) + -1 >= 0", "any(t in thieves: !t.holding)",
        "all(h in helpers: h in {[0..1,3..4]})", "wall(player.row - 1, player.col + 1)",
        "any(m in moles: any(d in doughnuts: d.row == m.row && !container(d))) == (player.col > 0)",
        "(player.col - 3) % 2 == 1", "-player.col % cols - 1 - 1 <= rows - 2",
        "any(D in Doughnuts: fence(d) || nest(d) || d.held) && !!floor(player) != false",
        "player in {} || player.holding"}},
      {make_level_from_map("m0r0", "Ao.uB .MOM. U.x.g"),
       {"mirror-key", "opposite-sides", "open(O) || open(G)", "open(U)", "switch(direct)",
        "any(m in marks: m.selected && m.col < 2)", "count(m in marks: m.row == 1) == 2",
        "hazard(mirror.row + 2, mirror.col - 1)", "odd-rows", "!odd-columns && true",
        "door(mirror) || wall(direct.row - 1, 0) && floor(direct)"}}};
}

}  // namespace arcsolve::testing
