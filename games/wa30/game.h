// The search interface of wa30: packed states and their successors. docs/certificates.md specifies
// the key layout, which stored certificates depend on.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "games/wa30/rules.h"
#include "solver/core/game.h"

namespace arcsolve::wa30 {

class Game {
 public:
  using State = wa30::State;

  // Keys can omit doughnut ids. Without moles this is exact, and always done. With moles it is a
  // relaxation, enabled by `relaxed`: a mole adjacent to several eligible doughnuts may take any of
  // them, so every concrete plan is preserved and spurious plans may be added.
  Game(const Level& level, RuleSet rules, bool relaxed = false)
      : level_(&level), rules_(rules), has_doughnut_ids_(level.start.mole_count > 0 && !relaxed) {
    level.carryable.for_each([&](CellIndex cell_index) {
      carryable_indices_[cell_index] = static_cast<std::uint8_t>(carryable_count_);
      carryable_cells_[carryable_count_++] = static_cast<std::uint8_t>(cell_index);
    });
    cell_bits_ = compute_bit_width(carryable_count_);
  }

  [[nodiscard]] const Level& level() const { return *level_; }
  [[nodiscard]] RuleSet rules() const { return rules_; }
  [[nodiscard]] bool is_relaxed() const {
    return !has_doughnut_ids_ && level_->start.mole_count > 0;
  }

  [[nodiscard]] bool has_doughnut_ids() const { return has_doughnut_ids_; }

  [[nodiscard]] int key_bits() const { return cell_bits_ + kPoseBits + count_entity_bits(); }

  void pack(const State& state, Word* key) const {
    BitWriter writer(key);
    pack_agent(state.player, state.facing | (state.holding ? kHoldingBit : 0), writer);
    pack_entities(state, writer);
    writer.finish();
  }

  [[nodiscard]] State unpack(const Word* key) const {
    BitReader reader(key);
    State state = level_->start;
    const unsigned pose = reader.take(kPoseBits);
    state.facing = static_cast<Direction>(pose % kHoldingBit);
    state.holding = pose >= kHoldingBit;
    state.player = carryable_cells_[reader.take(cell_bits_)];
    unpack_entities(reader, state);
    state.update_boards();
    return state;
  }

  // Returns the number of key bits for the moles and doughnuts.
  [[nodiscard]] int count_entity_bits() const {
    const State& start = level_->start;
    return start.mole_count * (cell_bits_ + kPoseBits) + start.doughnut_count * cell_bits_;
  }

  // `state` may lack one doughnut, whose field is then 0.
  void pack_entities(const State& state, BitWriter& writer) const {
    for (const Mole& mole : state.get_moles())
      pack_agent(mole.cell_index, mole.carry_state, writer);
    const auto pack_doughnut = [&](CellIndex cell_index) {
      writer.put(carryable_indices_[cell_index], cell_bits_);
    };
    // A step rarely changes the row-major order, and this loop has better branch prediction.
    if (has_doughnut_ids_ || std::ranges::is_sorted(state.get_doughnuts())) {
      for (const CellIndex cell_index : state.get_doughnuts()) pack_doughnut(cell_index);
    } else {
      state.doughnut_board.for_each(pack_doughnut);
    }
    if (state.doughnut_count < level_->start.doughnut_count) writer.put(0, cell_bits_);
  }

  // Reads state.mole_count moles and state.doughnut_count doughnuts. Does not update the boards.
  void unpack_entities(BitReader& reader, State& state) const {
    for (Mole& mole : state.get_moles()) {
      mole.carry_state = static_cast<std::uint8_t>(reader.take(kPoseBits));
      const std::uint8_t cell_index = carryable_cells_[reader.take(cell_bits_)];
      mole.cell_index = mole.is_present() ? cell_index : 0;
    }
    for (std::uint8_t& cell_index : state.get_doughnuts())
      cell_index = carryable_cells_[reader.take(cell_bits_)];
  }

  template <class Visitor>
  void for_each_successor(const State& state, const Visitor& visit) const {
    if (!level_->constraints.permits_state(state)) return;
    for_each_action(state, [&](Action action) {
      State after_player_move = state;
      if (!try_move_player(after_player_move, action)) return;
      for_each_mole_response(after_player_move, [&](const State& next) {
        if (level_->constraints.permits_state(next)) visit(next, is_won(*level_, next));
      });
    });
  }

  // Applies the player's half of a turn. Returns false if it has a forbidden event.
  [[nodiscard]] bool try_move_player(State& state, Action action) const {
    StepRecord record;
    move_player(*level_, rules_, state, action, StepObserver{&record});
    return level_->constraints.permits_events(record.events);
  }

  // Visits each result of the moles' half of a turn that has no forbidden event: at most one,
  // unless the game is relaxed.
  template <class Visitor, class Router = rules_detail::ShortestRoute>
  void for_each_mole_response(const State& state, const Visitor& visit,
                              Router&& router = {}) const {
    SelectionEnumerator selections(!has_doughnut_ids_);
    do {
      State next = state;
      StepRecord record;
      move_moles(*level_, rules_, next, StepObserver{&record}, selections, router);
      if (level_->constraints.permits_events(record.events)) visit(next);
    } while (selections.advance());
  }

 private:
  static constexpr int kPoseBits = 3;
  static constexpr unsigned kHoldingBit = 4;

  void pack_agent(CellIndex cell_index, unsigned pose, BitWriter& writer) const {
    writer.put(carryable_indices_[cell_index] << kPoseBits | pose, cell_bits_ + kPoseBits);
  }

  // Enumerates the combinations of doughnuts that the moles can select in one turn, as a
  // mixed-radix counter. At most one mole of each team takes a doughnut.
  class SelectionEnumerator {
   public:
    explicit SelectionEnumerator(bool enumerate_all) : enumerate_all_(enumerate_all) {}

    CellIndex operator()(const State& state, const Board& candidates, RuleSet rules) {
      if (!enumerate_all_) return SelectDoughnutById{}(state, candidates, rules);
      CellIndex selected = kOffBoard;
      int& count = candidate_counts_[selection_count_] = 0;
      candidates.for_each([&](CellIndex cell_index) {
        if (count++ == selected_indices_[selection_count_]) selected = cell_index;
      });
      ++selection_count_;
      return selected;
    }

    // Advances to the next combination. Returns false if there is none.
    bool advance() {
      while (selection_count_ > 0) {
        --selection_count_;
        if (++selected_indices_[selection_count_] < candidate_counts_[selection_count_]) {
          selection_count_ = 0;
          return true;
        }
        selected_indices_[selection_count_] = 0;
      }
      return false;
    }

   private:
    bool enumerate_all_;
    int selection_count_ = 0;
    std::array<int, 2> selected_indices_{};
    std::array<int, 2> candidate_counts_{};
  };

  const Level* level_;
  RuleSet rules_;
  bool has_doughnut_ids_;
  int carryable_count_ = 0;
  int cell_bits_ = 0;
  std::array<std::uint8_t, kCellCount> carryable_indices_{};  // the inverse of carryable_cells_
  std::array<std::uint8_t, kCellCount> carryable_cells_{};  // Level::carryable, in row-major order
};

static_assert(arcsolve::Game<Game>);

}  // namespace arcsolve::wa30
