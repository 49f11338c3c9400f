// The extension points for comparing the official rules with the model.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "games/wa30/level.h"
#include "solver/core/bits.h"

namespace arcsolve::wa30 {

// Compares the observable positions. Doughnut ids are compared only through their effects.
inline bool same_positions(const State& first, const State& second) {
  return first.player == second.player && first.facing == second.facing &&
         first.doughnut_board == second.doughnut_board &&
         std::ranges::equal(first.get_moles(), second.get_moles(), {}, &Mole::cell_index,
                            &Mole::cell_index);
}

inline bool same_holds(const State& first, const State& second) {
  return first.holding == second.holding &&
         std::ranges::equal(first.get_moles(), second.get_moles(), {}, &Mole::carry_state,
                            &Mole::carry_state);
}

// Returns why the rule sets are equivalent on `level`, if that follows from the level alone.
inline std::optional<std::string_view> find_equivalence_reason(const Level& level) {
  if (level.carryable != level.walkable) return std::nullopt;
  if (level.start.mole_count == 0) return "the level has no fence and no mole";
  if (level.start.doughnut_count == 1) return "the level has no fence and only one doughnut";
  return std::nullopt;
}

// The model's doughnut list is its initial order with some elements moved to the end. The key
// encodes as many of the moved elements as fit in `available_bits`.
class ModelPart {
 public:
  ModelPart(const State& official, const State& model, int available_bits)
      : doughnut_count_(official.doughnut_count),
        slot_bits_(compute_bit_width(doughnut_count_ + 1)),
        is_order_significant_(official.mole_count > 0),
        slot_count_(is_order_significant_
                        ? std::min(doughnut_count_ - 1, available_bits / slot_bits_)
                        : 0) {
    for (int initial_index = 0; initial_index < doughnut_count_; ++initial_index) {
      official_ids_[initial_index] = official.find_doughnut_id(model.doughnut_cells[initial_index]);
      initial_indices_[official_ids_[initial_index]] = initial_index;
    }
  }

  [[nodiscard]] int bits() const { return slot_count_ * slot_bits_; }

  [[nodiscard]] bool fits(const State& official, const State& model) const {
    return !is_order_significant_ || slot_count_ == doughnut_count_ - 1 ||
           doughnut_count_ - count_unmoved(official, model) <= slot_count_;
  }

  void put(const State& official, const State& model, BitWriter& writer) const {
    if (slot_count_ == 0) return;
    for (int slot = 0, index = count_unmoved(official, model); slot < slot_count_;
         ++slot, ++index) {
      writer.put(index < doughnut_count_ ? get_initial_index(official, model, index) + 1 : 0,
                 slot_bits_);
    }
  }

  State take(const State& official, BitReader& reader) const {
    State model = official;
    const auto cell_indices = model.get_doughnuts();
    for (int initial_index = 0; initial_index < doughnut_count_; ++initial_index) {
      cell_indices[initial_index] = official.doughnut_cells[official_ids_[initial_index]];
    }
    for (int slot = 0; slot < slot_count_; ++slot) {
      const unsigned encoded_index = reader.take(slot_bits_);
      if (encoded_index == 0) break;
      const auto moved = std::ranges::find(
          cell_indices, official.doughnut_cells[official_ids_[encoded_index - 1]]);
      std::rotate(moved, moved + 1, cell_indices.end());
    }
    return model;
  }

 private:
  [[nodiscard]] int get_initial_index(const State& official, const State& model, int index) const {
    return initial_indices_[official.find_doughnut_id(model.doughnut_cells[index])];
  }

  // Returns the length of the longest prefix of the model's list that is in the initial order.
  [[nodiscard]] int count_unmoved(const State& official, const State& model) const {
    int index = 0;
    for (int initial_index = 0; initial_index < doughnut_count_ && index < doughnut_count_;
         ++initial_index) {
      index += model.doughnut_cells[index] == official.doughnut_cells[official_ids_[initial_index]];
    }
    return index;
  }

  int doughnut_count_;
  int slot_bits_;
  bool is_order_significant_;  // false without moles
  int slot_count_;
  std::array<std::uint8_t, kMaxDoughnuts> official_ids_{};     // indexed by initial index
  std::array<std::uint8_t, kMaxDoughnuts> initial_indices_{};  // the inverse of official_ids_
};

inline ModelPart model_part(const Level& /*level*/, const State& official, const State& model,
                            int available_bits) {
  return {official, model, available_bits};
}

}  // namespace arcsolve::wa30
