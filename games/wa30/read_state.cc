#include "games/wa30/read_state.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>

#include "games/common/state_fields.h"

namespace arcsolve::wa30 {

State read_state(const Level& level, const nlohmann::json& json) {
  State state = level.start;
  const auto read_cell_index = [&](std::string_view key, const nlohmann::json& cell) {
    return static_cast<std::uint8_t>(to_cell_index(read_cell(level, key, cell)));
  };
  const auto read_carry_state = [&](CellIndex holder_cell,
                                    const nlohmann::json& held_id) -> std::uint8_t {
    if (held_id.is_null()) return Mole::kEmpty;
    for (const Direction direction : kDirections) {
      const int doughnut_id = state.find_doughnut_id(get_neighbour(holder_cell, direction));
      if (doughnut_id < state.doughnut_count && held_id == doughnut_id) return direction;
    }
    reject_field("holds", held_id, "the id of a doughnut adjacent to its holder");
  };

  std::ranges::transform(
      read_list(json, "doughnuts", state.doughnut_count), state.doughnut_cells.begin(),
      [&](const nlohmann::json& cell) { return read_cell_index("doughnuts", cell); });
  state.player = read_cell_index("player", json.at("player"));
  const auto* const facing = std::ranges::find_if(kDirectionNames, [&](std::string_view name) {
    return json.at("facing") == std::string(name);
  });
  if (facing == kDirectionNames.end()) reject_field("facing", json.at("facing"), "a direction");
  state.facing = static_cast<Direction>(facing - kDirectionNames.begin());
  const std::uint8_t carry_state = read_carry_state(state.player, json.at("holds"));
  state.holding = carry_state != Mole::kEmpty;
  if (state.holding && carry_state != state.facing) {
    reject_field("holds", json.at("holds"), "the id of the doughnut that the player faces");
  }

  Mole* mole = state.mole_slots.data();
  for (const Team team : {kHelpers, kThieves}) {
    const std::string_view key = team == kHelpers ? "helpers" : "thieves";
    for (const nlohmann::json& fields : read_list(json, key, state.get_team_moles(team).size())) {
      if (fields.is_null()) {
        *mole++ = {0, Mole::kKnockedOut};
        continue;
      }
      if (!fields.contains("at") || !fields.contains("holds") || fields.size() != 2) {
        reject_field(key, fields, "an `at` and a `holds`");
      }
      const std::uint8_t cell_index = read_cell_index(key, fields["at"]);
      *mole++ = {cell_index, read_carry_state(cell_index, fields["holds"])};
    }
  }
  state.update_boards();
  return state;
}

}  // namespace arcsolve::wa30
