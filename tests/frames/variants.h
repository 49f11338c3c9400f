// A reference renderer for m0r0-dadda488, independent of the library's copy_frame_style().
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "games/position.h"

namespace arcsolve::testing {

// From the start of m0r0-6: moves the mark onto the door at 6,9, which then closes.
inline constexpr const char* kMarkUnderDoorActions = "up up click:9,6 R3 U3 deselect down";

inline Frame draw_doors_over_marks(const Position& position) {
  static const std::map<char, Colour> door_colours = {{'G', 14}, {'O', 12}, {'U', 15}};
  const std::string open_doors = position.to_state_json()["open_doors"];
  const Viewport view = position.get_viewport();
  Frame frame = position.frame();
  for (const Cell mark : position.get_clicks().targets) {
    const char glyph = position.level().glyph_at(mark);
    if (!door_colours.contains(glyph) || open_doors.contains(glyph)) continue;
    const Pixel corner = view.get_corner(mark);
    fill_square(frame, {corner.x + 1, corner.y + 1}, view.scale - 2, door_colours.at(glyph));
  }
  return frame;
}

}  // namespace arcsolve::testing
