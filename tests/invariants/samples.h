// Levels for the tests of invariants and witnesses.
#pragma once

#include <cstdlib>
#include <string>

#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/random.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

inline Position load_example(const std::string& name, RuleSet rules = RuleSet::kOfficial) {
  return load_level(ARCSOLVE_SOURCE_DIR "/examples/" + name + ".toml").with_rules(rules);
}

// Visits `level_count` tiny levels, half of each game, under both rule sets.
// ARCSOLVE_GENERATED_LEVELS overrides `level_count`.
template <class Visitor>
void for_each_generated_level(int level_count, const Visitor& visit) {
  if (const char* count_override = std::getenv("ARCSOLVE_GENERATED_LEVELS"))
    level_count = std::stoi(count_override);
  for (int index = 0; index < level_count; ++index) {
    const Position level = generate_level(kGames[index % 2], index / 2, LevelSize::kTiny);
    for (const RuleSet rules : kRuleSets) visit(level.with_rules(rules).with_budget(std::nullopt));
  }
}

// Denser than generated levels, so that entities interact often.
inline Position make_dense_level(std::string_view game, Random& random) {
  const bool is_wa30 = game == "wa30";
  const std::string_view terrain = is_wa30 ? "........#++HHN" : ".........#xggGGoO";
  std::string rows;
  const int cols = random.draw_int(4, 6);
  for (int cell = 0; cell < 4 * cols; ++cell) rows += terrain[random.draw_bits() % terrain.size()];
  std::string entity_glyphs = is_wa30 ? "PD" : "AB";
  for (const char glyph : std::string_view(is_wa30 ? "DDhhtt" : "MMM")) {
    if (random.draw_bool(50)) entity_glyphs += glyph;
  }
  for (const char glyph : entity_glyphs) {
    std::size_t cell = random.draw_bits() % rows.size();
    while (entity_glyphs.find(rows[cell]) != std::string::npos) cell = (cell + 1) % rows.size();
    rows[cell] = glyph;
  }
  for (int row = 3; row > 0; --row) rows.insert(static_cast<std::size_t>(row) * cols, " ");
  return make_level_from_map(game, rows);
}

// wa30-8, with the doughnut from 13,10 moved into a corner and walled in there.
inline Position make_walled_in_wa30_8() {
  std::string toml = load_level("wa30-8").to_level_toml();
  toml.replace(toml.find("[13, 10]"), 8, "[0, 0]");
  const std::size_t top_left = toml.find("................");
  toml[top_left + 1] = toml[top_left + 17] = '#';
  return parse_level(toml);
}

// A symmetric 63x63 board with a walled axis, pillars and four marks.
inline Position make_large_split_board() {
  std::string rows;
  for (int row = 0; row < 63; ++row) {
    for (int col = 0; col < 63; ++col) {
      rows += col == 31 || (row % 5 == 2 && std::abs(col - 31) % 7 == 3) ? '#' : '.';
    }
    rows += ' ';
  }
  return make_level_from_map("m0r0", rows,
                             "direct = [30, 9]\nmirror = [30, 53]\n"
                             "marks = [[5, 5], [5, 57], [50, 20], [50, 42]]");
}

}  // namespace arcsolve::testing
