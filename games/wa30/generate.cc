#include "games/wa30/generate.h"

#include <algorithm>
#include <array>
#include <format>

#include "games/common/random_map.h"

namespace arcsolve::wa30 {
namespace {

struct GeneratorParameters {
  RandomMap::Range rows;
  RandomMap::Range cols;
  RandomMap::Range doughnut_count;
  RandomMap::Range mole_count;
  int budget;
};

// Indexed by LevelSize.
constexpr std::array kGeneratorParameters = {
    GeneratorParameters{{2, 4}, {4, 5}, {1, 2}, {0, 2}, 20},
    GeneratorParameters{{5, 7}, {5, 8}, {1, 3}, {0, 2}, 40},
    GeneratorParameters{{8, 11}, {8, 12}, {3, 4}, {0, 3}, 80},
    GeneratorParameters{{14, 16}, {14, 16}, {4, 8}, {1, 4}, 150}};

}  // namespace

std::string random_level(GameTag<Level> /*game*/, std::uint64_t seed, LevelSize size) {
  const GeneratorParameters& parameters = kGeneratorParameters[static_cast<int>(size)];
  RandomMap map(parameters.rows, parameters.cols, seed);
  const int doughnut_count = map.draw_integer(parameters.doughnut_count);
  const int mole_count = map.draw_integer(parameters.mole_count);
  const int thief_count = map.draw_bool(50) ? map.draw_integer({0, mole_count}) : 0;
  if (map.draw_bool(35)) map.place_divider('+', '.', map.draw_integer({0, 1}));
  map.place_cells('P', 1);
  map.place_cells('D', doughnut_count);
  map.place_region('H', doughnut_count + map.draw_integer({0, 2}));
  map.place_cells('h', mole_count - thief_count);
  map.place_cells('t', thief_count);
  if (thief_count > 0) map.place_region('N', map.draw_integer({0, doughnut_count + 1}));
  if (map.draw_bool(20)) map.place_divider('#', '.', 3);
  map.place_percentage('#', 12);
  map.place_percentage('+', 8);
  const std::string_view facing = kDirectionNames[map.draw_integer({0, 3})];
  return std::format("facing = '{}'\n{}", facing, map.to_toml(parameters.budget));
}

// Moles make optimality proofs of long plans slow, so only levels with a small `length` have them.
std::string make_styled_level(GameTag<Level> /*game*/, std::uint64_t seed, int length) {
  RandomMap map({kSide, kSide}, {kSide, kSide}, seed);
  const bool has_helper = length <= 60 && map.draw_bool(60);
  const bool has_thief = length <= 45 && map.draw_bool(20);
  const int doughnut_count =
      std::clamp((length + map.draw_integer({0, 10})) / (has_helper ? 12 : 17), 1, 8);
  if (map.draw_bool(60)) {
    const bool is_fence = map.draw_bool(50);
    map.place_divider(is_fence ? '+' : '#', '.',
                      is_fence && has_helper ? 0 : map.draw_integer({3, 5}));
  }
  const int height = doughnut_count > 3 ? 2 : 1;
  const int width = (doughnut_count + height - 1) / height + map.draw_integer({0, 1});
  map.draw_bool(50) ? map.place_rectangle('H', height, width)
                    : map.place_rectangle('H', width, height);
  if (has_thief) map.place_rectangle('N', 2, 2);
  for (int wall_count = map.draw_integer({0, 3}); wall_count > 0; --wall_count) {
    const int side = map.draw_integer({3, 6});
    map.draw_bool(50) ? map.place_rectangle('#', 1, side) : map.place_rectangle('#', side, 1);
  }
  map.place_cells('P', 1);
  for (int index = 0; index < doughnut_count; ++index) map.place_rectangle('D', 1, 1);
  map.place_cells('h', has_helper ? 1 : 0);
  map.place_cells('t', has_thief ? 1 : 0);
  return map.to_toml(70);
}

}  // namespace arcsolve::wa30
