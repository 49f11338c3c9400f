#include "games/m0r0/generate.h"

#include <algorithm>
#include <array>
#include <format>

#include "games/common/random_map.h"

namespace arcsolve::m0r0 {
namespace {

struct GeneratorParameters {
  RandomMap::Range rows;
  RandomMap::Range cols;
  RandomMap::Range mark_count;
  int budget;
};

// Indexed by LevelSize.
constexpr std::array kGeneratorParameters = {GeneratorParameters{{2, 4}, {4, 6}, {0, 2}, 20},
                                             GeneratorParameters{{5, 9}, {5, 9}, {0, 2}, 150},
                                             GeneratorParameters{{11, 15}, {11, 15}, {1, 3}, 150},
                                             GeneratorParameters{{20, 32}, {20, 32}, {2, 5}, 150}};

}  // namespace

std::string random_level(GameTag<Level> /*game*/, std::uint64_t seed, LevelSize size) {
  const GeneratorParameters& parameters = kGeneratorParameters[static_cast<int>(size)];
  RandomMap map(parameters.rows, parameters.cols, seed);
  const bool has_doors = map.draw_bool(50);
  if (map.draw_bool(50)) map.place_divider('#', has_doors ? 'G' : '.', map.draw_integer({1, 2}));
  map.place_cells('A', 1);
  map.place_cells('B', 1);
  map.place_cells('M', map.draw_integer(parameters.mark_count));
  for (int colour = has_doors ? map.draw_integer({0, 2}) : -1; colour >= 0; --colour) {
    map.place_cells(kSwitchGlyphs[colour], map.draw_integer({1, 2}));
    map.place_region(kDoorGlyphs[colour], map.draw_integer({0, 3}));
  }
  map.place_percentage('#', 30);
  if (map.draw_bool(60)) map.place_percentage('x', 15);
  return map.to_toml(parameters.budget);
}

std::string make_styled_level(GameTag<Level> /*game*/, std::uint64_t seed, int length) {
  constexpr std::array kWallColours = {"11, 12", "6, 15", "15, 8", "11, 15", "6, 7"};
  const int side = std::clamp(9 + length / 16 * 2, 9, 21);
  RandomMap map({side, side}, {side, side}, seed);
  map.place_maze('#', map.draw_integer({side, std::max(side, side * side * 12 / (length + 12))}));
  map.place_cells('A', 1);
  map.place_cells('B', 1);
  if (map.draw_bool(40)) map.place_cells('M', length <= 50 ? map.draw_integer({1, 2}) : 1);
  for (int colour = map.draw_integer({-1, 2}); colour >= 0; --colour) {
    map.place_cells(kSwitchGlyphs[colour], 2);
    map.place_region(kDoorGlyphs[colour], map.draw_integer({1, 3}));
  }
  for (int hazard_count = map.draw_integer({0, 3}); hazard_count > 0; --hazard_count)
    map.place_region('x', map.draw_integer({1, 3}));
  return std::format("colours = [{}]\n{}", kWallColours[map.draw_integer({0, 4})],
                     map.to_toml(kDefaultBudget));
}

}  // namespace arcsolve::m0r0
