// An environment state is a state without the player and its held doughnut. The states of a search
// map to far fewer environment states, each with a set of player poses.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "games/wa30/state.h"

namespace arcsolve::wa30 {

// A set of player poses: one Board of cells per facing direction.
struct Poses : std::array<Board, 4> {
  [[nodiscard]] Board get_cells() const {
    return ((*this)[0] | (*this)[1]) | ((*this)[2] | (*this)[3]);
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (const Direction facing : kDirections) {
      (*this)[facing].for_each([&](CellIndex cell_index) { visit(cell_index, facing); });
    }
  }
};

struct EnvironmentState {
  static constexpr int kNoDoughnut = -1;

  // Its `player` and `facing` are unused, and `holding` is false. The player is not in agent_board,
  // and the player's doughnut is in neither doughnut_board nor doughnut_cells.
  State base_state;
  int held_doughnut_id = kNoDoughnut;  // the doughnut that the player holds

  [[nodiscard]] bool is_holding() const { return held_doughnut_id != kNoDoughnut; }

  static EnvironmentState from_state(const State& state) {
    EnvironmentState environment = {state};
    State& base_state = environment.base_state;
    base_state.agent_board ^= Board::from_cell(state.player);
    if (state.holding) {
      environment.held_doughnut_id = state.find_doughnut_id(state.get_front_cell());
      base_state.holding = false;
      base_state.doughnut_board ^= Board::from_cell(state.get_front_cell());
      --base_state.doughnut_count;
      for (int doughnut_id = environment.held_doughnut_id; doughnut_id < base_state.doughnut_count;
           ++doughnut_id) {
        base_state.doughnut_cells[doughnut_id] = state.doughnut_cells[doughnut_id + 1];
      }
    }
    return environment;
  }

  // Returns the environment state after the held doughnut is released on `cell_index`.
  [[nodiscard]] EnvironmentState with_released_doughnut(CellIndex cell_index) const {
    EnvironmentState environment = {base_state};
    for (int doughnut_id = held_doughnut_id; doughnut_id < base_state.doughnut_count;
         ++doughnut_id) {
      environment.base_state.doughnut_cells[doughnut_id + 1] =
          base_state.doughnut_cells[doughnut_id];
    }
    environment.base_state.doughnut_cells[held_doughnut_id] = static_cast<std::uint8_t>(cell_index);
    environment.base_state.doughnut_board |= Board::from_cell(cell_index);
    ++environment.base_state.doughnut_count;
    return environment;
  }

  [[nodiscard]] State with_player(CellIndex cell_index, Direction facing) const {
    State state = is_holding()
                      ? with_released_doughnut(get_neighbour(cell_index, facing)).base_state
                      : base_state;
    state.player = static_cast<std::uint8_t>(cell_index);
    state.facing = facing;
    state.holding = is_holding();
    state.agent_board |= Board::from_cell(cell_index);
    return state;
  }

  [[nodiscard]] bool equals(const EnvironmentState& other, bool compare_ids) const {
    using MoleWords =
        std::array<std::uint64_t, sizeof base_state.mole_slots / sizeof(std::uint64_t)>;
    const auto moles = std::bit_cast<MoleWords>(base_state.mole_slots);
    const auto other_moles = std::bit_cast<MoleWords>(other.base_state.mole_slots);
    return moles[0] == other_moles[0] && moles[1] == other_moles[1] &&
           base_state.doughnut_board == other.base_state.doughnut_board &&
           (!compare_ids ||
            (held_doughnut_id == other.held_doughnut_id &&
             std::ranges::equal(base_state.get_doughnuts(), other.base_state.get_doughnuts())));
  }
};

}  // namespace arcsolve::wa30
