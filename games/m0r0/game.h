// The search interface of m0r0: packed states and their successors. docs/certificates.md specifies
// the key layout, which stored certificates depend on.
#pragma once

#include <algorithm>
#include <bit>

#include "games/common/transitions.h"
#include "games/m0r0/rules.h"
#include "solver/core/game.h"

namespace arcsolve::m0r0 {

class Game {
 public:
  using State = m0r0::State;

  Game(const Level& level, RuleSet rules)
      : level_(&level),
        rules_(rules),
        cell_bits_(compute_bit_width(level.standable_cells.size())),
        selection_bits_(compute_bit_width(level.start.mark_count + 1)),
        door_bits_(static_cast<int>(std::bit_width(level.door_colours))) {}

  [[nodiscard]] const Level& level() const { return *level_; }
  [[nodiscard]] RuleSet rules() const { return rules_; }

  [[nodiscard]] int key_bits() const { return door_bits_ + 2 * cell_bits_ + count_mark_bits(); }

  void pack(const State& state, Word* key) const {
    BitWriter writer(key);
    writer.put(state.open_doors, door_bits_);
    writer.put(level_->standable_indices[state.direct], cell_bits_);
    writer.put(level_->standable_indices[state.mirror], cell_bits_);
    pack_marks(state, writer);
    writer.finish();
  }

  // Every bit pattern decodes to a state whose entities are all on the map.
  [[nodiscard]] State unpack(const Word* key) const {
    BitReader reader(key);
    State state = level_->start;
    state.open_doors = static_cast<DoorColourMask>(reader.take(door_bits_));
    state.direct = read_cell_index(reader);
    state.mirror = read_cell_index(reader);
    unpack_marks(reader, state);
    return state;
  }

  // Returns the number of key bits for the marks and the selection.
  [[nodiscard]] int count_mark_bits() const {
    return level_->start.mark_count * cell_bits_ + selection_bits_;
  }

  void pack_marks(const State& state, BitWriter& writer) const {
    unsigned selection = 0;
    for (unsigned mark = 0; mark < state.mark_count; ++mark) {
      writer.put(level_->standable_indices[state.mark_cells[mark]], cell_bits_);
      selection = state.mark_cells[mark] == state.selected ? mark + 1 : selection;
    }
    writer.put(selection, selection_bits_);
  }

  void unpack_marks(BitReader& reader, State& state) const {
    for (CellIndex& mark : state.get_marks()) mark = read_cell_index(reader);
    const unsigned selection = reader.take(selection_bits_) - 1;
    state.selected = selection < state.mark_count ? state.mark_cells[selection] : kNoCell;
  }

  template <class Visitor>
  void for_each_successor(const State& state, const Visitor& visit) const {
    for_each_transition(*level_, rules_, state,
                        [&](Action /*action*/, const State& next, bool won) { visit(next, won); });
  }

 private:
  [[nodiscard]] CellIndex read_cell_index(BitReader& reader) const {
    const std::size_t standable_index = reader.take(cell_bits_);
    return level_->standable_cells[std::min(standable_index, level_->standable_cells.size() - 1)];
  }

  const Level* level_;
  RuleSet rules_;
  int cell_bits_;
  int selection_bits_;
  int door_bits_;
};

static_assert(arcsolve::Game<Game>);

}  // namespace arcsolve::m0r0
