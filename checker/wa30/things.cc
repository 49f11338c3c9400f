#include "checker/wa30/things.h"

#include "checker/invariant/placements.h"
#include "checker/wa30/well_formed.h"

namespace arcsolve::wa30 {

using invariant::Kind, invariant::Pose, invariant::Entities;

static_assert(Pose::kEmptyHands == Mole::kEmpty && Pose::kKnockedOut == Mole::kKnockedOut);

Entities things_of(const State& state) {
  Entities entities;
  entities[Kind::kPlayer].push_back(
      {to_cell(state.player), state.facing + (state.holding ? Pose::kHolding : 0)});
  const Board held = state.get_held_cells();
  for (const CellIndex cell_index : state.get_doughnuts()) {
    entities[Kind::kDoughnut].push_back({to_cell(cell_index), held.contains(cell_index)});
  }
  for (int mole_id = 0; mole_id < state.mole_count; ++mole_id) {
    const Mole& mole = state.mole_slots[mole_id];
    entities[state.get_team(mole_id) == kHelpers ? Kind::kHelper : Kind::kThief].push_back(
        {to_cell(mole.cell_index), mole.carry_state});
  }
  return entities;
}

std::vector<Pose> poses_in(const Level& level, RuleSet rules, Kind kind) {
  std::vector<Pose> poses;
  const auto add_poses = [&](const Board& terrain, int detail_count) {
    terrain.for_each([&](CellIndex cell_index) {
      for (int detail = 0; detail < detail_count; ++detail) {
        const Pose pose = {to_cell(cell_index), detail};
        const std::optional<Cell> load = find_load_cell(kind, pose);
        if (!load || (level.contains(*load) && level.carryable.contains(to_cell_index(*load)))) {
          poses.push_back(pose);
        }
      }
    });
  };
  if (kind == Kind::kPlayer) add_poses(get_player_terrain(level, rules), 2 * Pose::kHolding);
  if (kind == Kind::kDoughnut) add_poses(level.carryable, 2);
  if (kind == Kind::kHelper || kind == Kind::kThief) add_poses(level.walkable, Mole::kEmpty + 1);
  if (kind == Kind::kThief) poses.push_back({{}, Mole::kKnockedOut});
  return poses;
}

State state_of(const Level& /*level*/, RuleSet /*rules*/, const Entities& entities) {
  const auto get_cell_index = [](const Pose& pose) {
    return static_cast<std::uint8_t>(to_cell_index(pose.cell));
  };
  const Pose& player = entities[Kind::kPlayer][0];
  State state = {.helper_count = static_cast<std::uint8_t>(entities[Kind::kHelper].size()),
                 .player = get_cell_index(player),
                 .facing = static_cast<Direction>(player.detail % Pose::kHolding),
                 .holding = is_holding(Kind::kPlayer, player)};
  for (const Pose& doughnut : entities[Kind::kDoughnut]) {
    state.doughnut_cells[state.doughnut_count++] = get_cell_index(doughnut);
  }
  for (const Kind kind : get_kinds(invariant::Group::kMoles)) {
    for (const Pose& mole : entities[kind]) {
      state.mole_slots[state.mole_count++] = {get_cell_index(mole),
                                              static_cast<std::uint8_t>(mole.detail)};
    }
  }
  state.update_boards();
  return state;
}

}  // namespace arcsolve::wa30
