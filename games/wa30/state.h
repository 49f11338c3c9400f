// The dynamic state of a wa30 level.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "games/wa30/board.h"

namespace arcsolve::wa30 {

inline constexpr int kMaxDoughnuts = 32;
inline constexpr int kMaxMoles = 8;

enum Team : std::uint8_t { kHelpers, kThieves };

struct Mole {
  // Values of carry_state other than the four Directions of a held doughnut.
  static constexpr std::uint8_t kEmpty = 4;
  static constexpr std::uint8_t kKnockedOut = 5;  // implies cell_index == 0

  std::uint8_t cell_index = 0;
  std::uint8_t carry_state = kEmpty;

  [[nodiscard]] bool is_present() const { return carry_state != kKnockedOut; }
  [[nodiscard]] bool is_holding() const { return carry_state < kEmpty; }
  [[nodiscard]] Direction get_load_direction() const { return static_cast<Direction>(carry_state); }
  [[nodiscard]] CellIndex get_load_cell() const {
    return is_holding() ? get_neighbour(cell_index, get_load_direction()) : kOffBoard;
  }

  bool operator==(const Mole&) const = default;
};

// Cache-line alignment avoids a store-forwarding stall when a copy is read back.
struct alignas(64) State {
  // Derived from the other fields. Call update_boards() after assigning those directly.
  Board doughnut_board;
  Board agent_board;
  std::array<std::uint8_t, kMaxDoughnuts> doughnut_cells{};  // unused entries are unspecified
  std::array<Mole, kMaxMoles> mole_slots{};                  // helpers first
  std::uint8_t doughnut_count = 0;
  std::uint8_t helper_count = 0;
  std::uint8_t mole_count = 0;
  std::uint8_t player = 0;
  Direction facing = kUp;
  bool holding = false;  // whether the player holds the faced doughnut

  [[nodiscard]] std::span<std::uint8_t> get_doughnuts() {
    return {doughnut_cells.data(), doughnut_count};
  }
  [[nodiscard]] std::span<const std::uint8_t> get_doughnuts() const {
    return {doughnut_cells.data(), doughnut_count};
  }
  [[nodiscard]] std::span<Mole> get_moles() { return {mole_slots.data(), mole_count}; }
  [[nodiscard]] std::span<const Mole> get_moles() const { return {mole_slots.data(), mole_count}; }
  [[nodiscard]] std::span<const Mole> get_team_moles(Team team) const {
    return team == kHelpers ? get_moles().first(helper_count) : get_moles().subspan(helper_count);
  }
  [[nodiscard]] Team get_team(int mole_index) const {
    return mole_index < helper_count ? kHelpers : kThieves;
  }

  [[nodiscard]] CellIndex get_front_cell() const { return get_neighbour(player, facing); }
  [[nodiscard]] CellIndex get_load_cell() const { return holding ? get_front_cell() : kOffBoard; }
  [[nodiscard]] Board get_occupied_cells() const { return doughnut_board | agent_board; }

  [[nodiscard]] Board get_cells_held_by(Team team) const {
    Board held;
    for (const Mole& mole : get_team_moles(team)) held |= Board::from_cell(mole.get_load_cell());
    return held;
  }
  [[nodiscard]] Board get_held_cells() const {
    return Board::from_cell(get_load_cell()) | get_cells_held_by(kHelpers) |
           get_cells_held_by(kThieves);
  }

  // Returns the id of the doughnut on `cell_index`, or doughnut_count if there is none.
  [[nodiscard]] int find_doughnut_id(CellIndex cell_index) const {
    const std::span<const std::uint8_t> cell_indices = get_doughnuts();
    return static_cast<int>(std::ranges::find(cell_indices, cell_index) - cell_indices.begin());
  }

  void update_boards() { update_boards(player); }

  void update_boards(CellIndex player_cell) {
    Board doughnuts;
    Board agents = Board::from_cell(player_cell);
    for (const CellIndex cell_index : get_doughnuts()) doughnuts |= Board::from_cell(cell_index);
    for (const Mole& mole : get_moles())
      agents |= Board::from_cell(mole.is_present() ? mole.cell_index : kOffBoard);
    doughnut_board = doughnuts;
    agent_board = agents;
  }

  bool operator==(const State& other) const {
    return player == other.player && facing == other.facing && holding == other.holding &&
           std::ranges::equal(get_doughnuts(), other.get_doughnuts()) &&
           std::ranges::equal(get_moles(), other.get_moles());
  }
};

}  // namespace arcsolve::wa30
