// Small levels with every entity kind, and their optimal costs from the reference BFS.
#pragma once

#include <vector>

#include "tests/support/fixtures.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::fuzzing {

struct Sample {
  Position level;
  int optimal_cost;  // kForever if the level is unsolvable
};

inline const std::vector<Sample>& get_samples() {
  static const std::vector<Sample> samples = [] {
    std::vector<Sample> result;
    const auto add_sample = [&](std::string_view game, const std::string& rows) {
      const Position level = testing::make_level_from_map(game, rows);
      result.push_back({level, testing::run_reference_bfs(level).goal_distances.at(0)});
    };
    add_sample("wa30", "PD+.H");
    add_sample("wa30", "..D.P..H");
    add_sample("wa30", "P.D. ...H .D.H");
    add_sample("wa30", "PD.t h+.N .#.H");
    add_sample("m0r0", ".A#B. ..#..");
    add_sample("m0r0", "A.G.B .gM#x ..#..");
    add_sample("m0r0", ".AGBgx");
    return result;
  }();
  return samples;
}

}  // namespace arcsolve::fuzzing
