#include "games/m0r0/read_state.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "games/common/state_fields.h"

namespace arcsolve::m0r0 {

State read_state(const Level& level, const nlohmann::json& json) {
  const auto read_cell_index = [&](const char* key) {
    return to_cell_index(read_cell(level, key, json.at(key)));
  };
  State state = {.direct = read_cell_index("direct"),
                 .mirror = read_cell_index("mirror"),
                 .selected = json.at("selected").is_null() ? kNoCell : read_cell_index("selected"),
                 .mark_count = level.start.mark_count};
  std::ranges::transform(
      read_list(json, "marks", state.mark_count), state.mark_cells.begin(),
      [&](const nlohmann::json& cell) { return to_cell_index(read_cell(level, "marks", cell)); });
  std::ranges::sort(state.get_marks());

  const nlohmann::json& doors = json.at("open_doors");
  const std::string glyphs = doors.is_string() ? doors.get<std::string>() : "?";
  if (glyphs.find_first_not_of(kDoorGlyphs) != std::string::npos) {
    reject_field("open_doors", doors, "letters of GOU");
  }
  for (const char glyph : glyphs) state.open_doors |= 1U << kDoorGlyphs.find(glyph);
  return state;
}

}  // namespace arcsolve::m0r0
