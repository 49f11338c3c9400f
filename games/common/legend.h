// Descriptions of a game's glyphs, actions and rules. Optional extension point: `Legend
// legend(const Level&)`.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "games/common/frame.h"

namespace arcsolve {

// A two-colour bitmap of 4x4 pixels.
struct Swatch {
  // Patterns are row-major: `.` is colours[0] and `#` is colours[1].
  static constexpr std::string_view kSolid = "................";
  static constexpr std::string_view kBordered = "#####..##..#####";
  static constexpr std::string_view kHalves = "..##..##..##..##";

  std::array<Colour, 2> colours{};
  std::string_view pattern = kSolid;
};

struct LegendTerm {
  std::string_view name;
  std::string_view description;
};

struct Legend {
  struct Entry {
    char glyph = 0;  // as in the level's rows
    LegendTerm term;
    Swatch swatch;
  };

  std::string_view goal;
  std::vector<Entry> entries;  // entities, then terrain
  Entry budget_bar;
  std::vector<LegendTerm> actions;  // named as by to_word(); "arrows" covers all four
  std::vector<LegendTerm> rules;    // named as in kRuleNames
};

}  // namespace arcsolve
