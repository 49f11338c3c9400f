// The abstraction that `closed-cargo` is checked with: wa30 with only the player's cell and up to
// three doughnuts. The player may pick up or release one at any time, and a mole may move one at
// any time wherever a mole ever could.
#pragma once

#include "checker/core/short_keys.h"
#include "checker/wa30/reachability.h"
#include "games/wa30/rules.h"

namespace arcsolve::wa30 {

class CargoAbstraction {
 public:
  static constexpr int kMaxTracked = 3;

  CargoAbstraction(const Level& level, RuleSet rules, const State& start, int tracked_count)
      : level_(level), rules_(rules), reachability_(compute_reachability(level, rules, start)) {
    // Pushing a doughnut that is not tracked is abstracted as walking, and may end on a fence.
    player_terrain_ = tracked_count < start.doughnut_count ? reachability_.player : level.walkable;
  }

  // From the lowest byte up: the player, then the doughnuts in reading order, the last repeated.
  static ShortKey pack_key(CellIndex player, const Board& doughnuts) {
    ShortKey key = player;
    int shift = 0;
    CellIndex last_cell = 0;
    doughnuts.for_each(
        [&](CellIndex cell_index) { key |= ShortKey(last_cell = cell_index) << (shift += 8); });
    while (shift < 8 * kMaxTracked) key |= ShortKey(last_cell) << (shift += 8);
    return key;
  }

  static CellIndex unpack_player(ShortKey key) { return static_cast<CellIndex>(key % kCellCount); }
  static Board unpack_doughnuts(ShortKey key) {
    return Board::from_cell(unpack_player(key >> 8)) | Board::from_cell(unpack_player(key >> 16)) |
           Board::from_cell(unpack_player(key >> 24));
  }

  template <class Visit>
  [[nodiscard]] bool for_each_successor(ShortKey key, const Visit& visit) const {
    const CellIndex player = unpack_player(key);
    const Board doughnuts = unpack_doughnuts(key);
    if ((doughnuts - level_.get_containers()).empty() || doughnuts.contains(player)) return false;
    for (const Direction direction : kDirections) {
      const CellIndex front = get_neighbour(player, direction);
      if (doughnuts.contains(front)) {
        for_each_drag(player, direction, doughnuts, visit);
      } else if (player_terrain_.contains(front)) {
        visit(key - player + front);
      }
      (doughnuts & reachability_.by_moles[direction]).for_each([&](CellIndex from) {
        const CellIndex to = get_neighbour(from, direction);
        if (to == player || doughnuts.contains(to)) return;
        visit(pack_key(player, doughnuts ^ Board::from_cell(from) ^ Board::from_cell(to)));
      });
    }
    return true;
  }

 private:
  template <class Visit>
  void for_each_drag(CellIndex player, Direction facing, const Board& doughnuts,
                     const Visit& visit) const {
    for (const Direction direction : kDirections) {
      State state = {.doughnut_board = doughnuts,
                     .agent_board = Board::from_cell(player),
                     .player = static_cast<std::uint8_t>(player),
                     .facing = facing,
                     .holding = true};
      move_player(level_, rules_, state, Action::arrow(direction));
      visit(pack_key(state.player, state.doughnut_board));
    }
  }

  const Level& level_;
  RuleSet rules_;
  Reachability reachability_;
  Board player_terrain_;
};

}  // namespace arcsolve::wa30
