// The Lagrangian relaxation of wa30: each agent moves freely and independently. Picking up a
// doughnut has the cell's price (multiplier) as its reward, and putting one down has it as its
// cost. An agent's value is its maximum net reward in the remaining turns, ending without a load.
// docs/bounds.md derives the bound from this.
//
// A plane has one number for each cell. A slice holds the planes for one count of remaining turns.
#pragma once

#include <algorithm>
#include <array>
#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "games/wa30/level.h"

namespace arcsolve::wa30 {

// When a doughnut changes holders, its price is one agent's cost and the other's reward, so any
// price is sound. Likewise for a knock-out that frees a doughnut, at the thief's cell. kSkip is a
// reward for a thief that picks up a doughnut, and may be a cost for one that it makes skip a turn.
// So that price must be the same on all cells, and not negative.
enum PricePlane : std::uint8_t {
  kUnheld,
  kTakenByPlayer,
  kTakenByThief,
  kKnockOut,
  kSkip,
  kPricePlaneCount,
};

// The first thief differs from the others in that nobody can make it skip.
enum Role : std::uint8_t { kHelper, kFirstThief, kLaterThief, kRoleCount };

inline Role get_role(const State& state, int mole_id) {
  if (mole_id < state.helper_count) return kHelper;
  return mole_id == state.helper_count ? kFirstThief : kLaterThief;
}

// The planes of values: the player's by facing, then by facing with a load; each role's by carry
// state.
inline constexpr int kPlayerPlaneCount = 8;
inline constexpr int kMolePlaneCount = 5;
inline constexpr int kAgentPlaneCount = kPlayerPlaneCount + kRoleCount * kMolePlaneCount;

inline int get_player_plane(Direction facing, bool holding) { return facing + (holding ? 4 : 0); }
inline int get_mole_plane(Role role, int carry_state) {
  return kPlayerPlaneCount + role * kMolePlaneCount + carry_state;
}
inline std::array<int, 4> get_holder_planes(Direction offset) {
  return {get_player_plane(offset, true), get_mole_plane(kHelper, offset),
          get_mole_plane(kFirstThief, offset), get_mole_plane(kLaterThief, offset)};
}

// Returns the number of planes that the level's agents use.
inline int count_agent_planes(const Level& level) {
  const State& start = level.start;
  return start.mole_count == 0
             ? kPlayerPlaneCount
             : get_mole_plane(get_role(start, start.mole_count - 1), kMolePlaneCount);
}

// A plane is processed in bands of eight rows, and has as many as the map needs.
inline constexpr int kBandCells = 8 * kSide;
inline int count_plane_cells(const Level& level) {
  return (level.rows * kSide + kBandCells - 1) / kBandCells * kBandCells;
}

// The agents' planes are followed by those for the intermediate states within a turn.
inline constexpr int kValuePlaneCount = kAgentPlaneCount + 14;

// A move from each cell of `source_cells`.
struct RelaxedMove {
  Board source_cells;
  int to_plane = 0;
  bool ends_turn = false;  // whether `to_plane` is in the next slice
  int step = 0;            // from cell to cell
  int sign = 0;            // 1: the price is a reward; -1: a cost
  PricePlane price = kUnheld;
  int price_step = 0;  // from the agent's cell to the priced one
};

struct RelaxedChoice {
  int plane;
  std::vector<RelaxedMove> moves;
};

// Returns each agent's possible transitions in a turn, including those that other agents cause. A
// choice reads only earlier ones.
std::vector<RelaxedChoice> make_relaxed_choices(const Level& level, RuleSet rules);

// Returns the doughnuts' cells in the goal state of maximum total price. No two share a cell.
template <class Number>
std::vector<CellIndex> find_max_price_containers(const Level& level, const Number* prices) {
  std::vector<CellIndex> cell_indices;
  level.get_containers().for_each(
      [&](CellIndex cell_index) { cell_indices.push_back(cell_index); });
  std::ranges::sort(cell_indices, [&](CellIndex first, CellIndex second) {
    return prices[first] > prices[second];
  });
  cell_indices.resize(std::min<std::size_t>(cell_indices.size(), level.start.doughnut_count));
  return cell_indices;
}

// Planes by slice, padded so that a whole plane can be read at an offset of one step.
template <class Number>
class Slices {
 public:
  Slices(int slice_count, int plane_count, int cell_count)
      : plane_count_(plane_count),
        cell_count_(cell_count),
        elements_(static_cast<std::size_t>(slice_count) * plane_count * cell_count + 2 * kSide) {}

  void clear() { std::ranges::fill(elements_, 0); }

  Number* get_plane(int slice, int plane) { return &elements_[get_offset(slice, plane)]; }
  [[nodiscard]] const Number* get_plane(int slice, int plane) const {
    return &elements_[get_offset(slice, plane)];
  }

 private:
  [[nodiscard]] std::size_t get_offset(int slice, int plane) const {
    return kSide + (static_cast<std::size_t>(slice) * plane_count_ + plane) * cell_count_;
  }

  int plane_count_;
  int cell_count_;
  std::vector<Number, boost::alignment::aligned_allocator<Number, 64>> elements_;
};

// One turn of the longest-path recurrence that gives the agents' values.
template <class Number>
class RelaxedTurn {
 public:
  // Below any attainable value. In 32 bits, nine of them add up without overflow.
  static constexpr Number kImpossible = sizeof(Number) == 2 ? -(1 << 14) : -(1 << 27);

  // A RelaxedMove, as offsets into a slice.
  struct Move {
    int cap_offset;  // of a plane that is kImpossible where it is not allowed
    int target_offset;
    int price;
    int sign;
    bool ends_turn;
  };

  RelaxedTurn(const Level& level, RuleSet rules)
      : choices_(make_relaxed_choices(level, rules)), cell_count_(count_plane_cells(level)) {
    std::vector<Board> source_masks;
    for (const RelaxedChoice& choice : choices_) {
      for (std::vector<Move>& moves = moves_.emplace_back();
           const RelaxedMove& move : choice.moves) {
        const auto mask_index = static_cast<int>(
            std::ranges::find(source_masks, move.source_cells) - source_masks.begin());
        if (mask_index == std::ssize(source_masks)) source_masks.push_back(move.source_cells);
        moves.push_back({mask_index * cell_count_, move.to_plane * cell_count_ + move.step,
                         move.price * cell_count_ + move.price_step, move.sign, move.ends_turn});
      }
    }
    value_caps_.assign(source_masks.size() * cell_count_, kImpossible);
    for (std::size_t mask_index = 0; mask_index < source_masks.size(); ++mask_index) {
      source_masks[mask_index].for_each([&](CellIndex cell_index) {
        value_caps_[mask_index * cell_count_ + cell_index] = std::numeric_limits<Number>::max();
      });
    }
  }

  [[nodiscard]] int get_cell_count() const { return cell_count_; }
  [[nodiscard]] const std::vector<RelaxedChoice>& get_choices() const { return choices_; }
  [[nodiscard]] const std::vector<Move>& get_moves(std::size_t choice) const {
    return moves_[choice];
  }
  [[nodiscard]] const Number* get_value_caps() const { return value_caps_.data(); }

  // Writes the slice for 0 remaining turns.
  void set_final_values(Number* values) const {
    std::fill_n(values, kValuePlaneCount * cell_count_, 0);
    for (const Direction offset : kDirections) {
      for (const int holder : get_holder_planes(offset)) {
        std::fill_n(values + holder * cell_count_, cell_count_, kImpossible);
      }
    }
  }

  // Computes the slice `values` from `prices` and from `next_values`, which has one remaining turn
  // fewer. `band_masks`, unless null, has for each choice a bit mask of the bands to compute.
  void evaluate(const Number* prices, const Number* next_values, Number* values,
                const std::uint8_t* band_masks = nullptr) const {
    for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
      for (int band_start = 0; band_start < cell_count_; band_start += kBandCells) {
        if (band_masks != nullptr && (band_masks[choice] >> (band_start / kBandCells) & 1) == 0)
          continue;
        alignas(64) Number best[kBandCells];
        for (Number& value : best) value = kImpossible;
        for (const Move& move : moves_[choice]) {
          const Number* const cap = &value_caps_[move.cap_offset + band_start];
          const Number* const target_values =
              (move.ends_turn ? next_values : values) + move.target_offset + band_start;
          const Number* const price = prices + move.price + band_start;
          const auto update_best = [&](const auto& reward) {
            for (int cell = 0; cell < kBandCells; ++cell) {
              const auto value = static_cast<Number>(target_values[cell] + reward(cell));
              const Number capped = value < cap[cell] ? value : cap[cell];
              best[cell] = best[cell] > capped ? best[cell] : capped;
            }
          };
          if (move.sign == 0) {
            update_best([](int /*cell*/) { return 0; });
          } else if (move.sign > 0) {
            update_best([&](int cell) { return price[cell]; });
          } else {
            update_best([&](int cell) { return -price[cell]; });
          }
        }
        Number* const output = values + choices_[choice].plane * cell_count_ + band_start;
        for (int cell = 0; cell < kBandCells; ++cell) output[cell] = best[cell];
      }
    }
  }

 private:
  std::vector<RelaxedChoice> choices_;
  int cell_count_;
  std::vector<std::vector<Move>> moves_;  // by choice
  std::vector<Number, boost::alignment::aligned_allocator<Number, 64>> value_caps_;
};

}  // namespace arcsolve::wa30
