// The names of the invariant language. `game` is empty where both games have the name.
#pragma once

#include <array>
#include <string_view>

#include "checker/invariant/expression.h"

namespace arcsolve::invariant {

template <class Meaning>
struct Name {
  std::string_view word;
  std::string_view game;
  Meaning meaning;
};

inline constexpr std::array<Name<Kind>, 3> kEntityNames = {{{"player", "wa30", Kind::kPlayer},
                                                            {"direct", "m0r0", Kind::kDirect},
                                                            {"mirror", "m0r0", Kind::kMirror}}};

inline constexpr std::array<Name<Group>, 5> kGroupNames = {
    {{"doughnuts", "wa30", Group::kDoughnuts},
     {"helpers", "wa30", Group::kHelpers},
     {"thieves", "wa30", Group::kThieves},
     {"moles", "wa30", Group::kMoles},
     {"marks", "m0r0", Group::kMarks}}};

inline constexpr std::array<Name<Op>, 3> kQuantifierNames = {
    {{"any", "", Op::kAny}, {"all", "", Op::kAll}, {"count", "", Op::kCount}}};

inline constexpr std::array<Name<Field>, 6> kFieldNames = {
    {{"row", "", Field::kRow},
     {"col", "", Field::kCol},
     {"facing", "wa30", Field::kFacing},
     {"holding", "wa30", Field::kHolding},
     {"held", "wa30", Field::kHeld},
     {"selected", "m0r0", Field::kSelected}}};

inline constexpr std::array<Name<Field>, 3> kColourNames = {
    {{"g", "m0r0", Field::kOpenG}, {"o", "m0r0", Field::kOpenO}, {"u", "m0r0", Field::kOpenU}}};

// `meaning` lists the glyphs of the terrain type.
inline constexpr std::array<Name<std::string_view>, 8> kTerrainNames = {{{"floor", "", "."},
                                                                         {"wall", "", "#%"},
                                                                         {"fence", "wa30", "+"},
                                                                         {"container", "wa30", "H"},
                                                                         {"nest", "wa30", "N"},
                                                                         {"hazard", "m0r0", "x"},
                                                                         {"switch", "m0r0", "gou"},
                                                                         {"door", "m0r0", "GOU"}}};

// `meaning` is source text in the invariant language.
inline constexpr std::array<Name<std::string_view>, 4> kInvariantNames = {
    {{"mirror-key", "m0r0", "direct.row == mirror.row && direct.col + mirror.col == cols - 1"},
     {"odd-rows", "m0r0", "(direct.row + mirror.row) % 2 == 1"},
     {"odd-columns", "m0r0", "(direct.col + mirror.col) % 2 == 1"},
     {"opposite-sides", "m0r0",
      "direct.col + direct.col < cols - 1 && mirror.col + mirror.col > cols - 1 || "
      "direct.col + direct.col > cols - 1 && mirror.col + mirror.col < cols - 1"}}};

}  // namespace arcsolve::invariant
