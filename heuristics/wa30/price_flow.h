// The gradient of the agents' values with respect to the prices. Agents flow forwards in time from
// their initial cells, along their best moves, and each price's gradient is the flow that puts a
// doughnut down there minus the flow that picks one up. Distributing the flow among near-optimal
// moves smooths the gradient. Few rows have any flow, so it is processed by rows.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "checker/wa30/slack_matrix.h"
#include "heuristics/wa30/price_terms.h"
#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {

class PriceFlow {
 public:
  PriceFlow(const RelaxedTurn<ShortPrice>& turn, int horizon)
      : gradient(horizon + 1, kPricePlaneCount, turn.get_cell_count()),
        turn_(turn),
        horizon_(horizon),
        flows_(2, kValuePlaneCount, turn.get_cell_count()) {}

  void add_agent_flow(int plane, CellIndex cell_index, float weight) {
    flows_.get_plane(horizon_ % 2, plane)[cell_index] += weight;
    row_masks_[horizon_ % 2][plane] |= 1U << (cell_index / kSide);
  }

  // Adds to the gradient. Moves within `temperature` of the best value receive flow. A row with
  // less than `min_flow` in each cell is dropped. 16 * temperature^2 must fit a ShortPrice.
  void run(const Slices<ShortPrice>& prices, const Slices<ShortPrice>& values,
           ShortPrice temperature, float min_flow) {
    min_flow_ = min_flow;
    for (int remaining_turns = horizon_; remaining_turns > 0; --remaining_turns) {
      for (std::size_t choice = turn_.get_choices().size(); choice-- > 0;) {
        const unsigned row_mask =
            std::exchange(row_masks_[remaining_turns % 2][turn_.get_choices()[choice].plane], 0);
        if (row_mask != 0)
          distribute_flow(remaining_turns, choice, row_mask, prices, values, temperature);
      }
    }
    flows_.clear();
    row_masks_ = {};
  }

  Slices<float> gradient;

 private:
  using Row = float __attribute__((vector_size(kSide * sizeof(float))));
  using PriceRow = ShortPrice __attribute__((vector_size(kSide * sizeof(ShortPrice))));
  using RowBits = decltype(SlackVector::lanes);
  static constexpr std::size_t kMaxMovesPerChoice = 16;

  template <class Vector>
  static Vector load_vector(const void* address) {
    Vector row;
    std::memcpy(&row, address, sizeof row);
    return row;
  }

  static void add_row(float* address, Row addend) {
    addend += load_vector<Row>(address);
    std::memcpy(address, &addend, sizeof addend);
  }

  static Row to_float_row(PriceRow row) {
    return __builtin_convertvector(__builtin_convertvector(row, RowBits), Row);
  }

  // Returns all ones in the cells where `flow` exceeds `threshold`.
  static PriceRow make_mask_above(float threshold, Row flow) {
    return __builtin_convertvector(reinterpret_cast<RowBits>(threshold - flow) >> 31, PriceRow);
  }

  // `cell_delta` is -1, 0 or 1. No flow crosses a row's ends.
  static Row shift_row(Row row, int cell_delta) {
    if (cell_delta == 0) return row;
    return cell_delta < 0 ? __builtin_shufflevector(row, row, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                                                    13, 14, 15, 0)
                          : __builtin_shufflevector(row, row, 15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
                                                    11, 12, 13, 14);
  }

  // Distributes one choice's flow among its moves. Each pass iterates over all the rows that have
  // flow, so that what depends on the move alone is decided once.
  void distribute_flow(int remaining_turns, std::size_t choice, unsigned row_mask,
                       const Slices<ShortPrice>& prices, const Slices<ShortPrice>& values,
                       ShortPrice temperature) {
    const int plane = turn_.get_choices()[choice].plane;
    std::array<int, kSide> row_offsets;
    std::array<Row, kSide> inflow;
    int row_count = 0;
    unsigned flow_row_mask = 0;
    for (float* const plane_flows = flows_.get_plane(remaining_turns % 2, plane); row_mask != 0;
         row_mask &= row_mask - 1) {
      const int row_offset = row_offsets[row_count] = std::countr_zero(row_mask) * kSide;
      inflow[row_count] = load_vector<Row>(plane_flows + row_offset);
      std::memset(plane_flows + row_offset, 0, sizeof(Row));
      const bool has_flow =
          SlackVector{reinterpret_cast<RowBits>(min_flow_ - inflow[row_count])}.has_negative_lane();
      flow_row_mask |= has_flow ? row_mask & -row_mask : 0;
      row_count += has_flow ? 1 : 0;
    }
    if (row_count == 0) return;

    const auto& moves = turn_.get_moves(choice);
    std::array<PriceRow, kSide> thresholds;
    std::array<PriceRow, kSide> totals;
    std::array<PriceRow, kSide> flow_masks;
    for (int row = 0; row < row_count; ++row) {
      thresholds[row] =
          load_vector<PriceRow>(values.get_plane(remaining_turns, plane) + row_offsets[row]) -
          temperature;
      totals[row] = PriceRow{};
      flow_masks[row] = make_mask_above(min_flow_ / 16, inflow[row]);
    }
    std::array<std::array<PriceRow, kSide>, kMaxMovesPerChoice> move_weights;
    unsigned used_move_mask = 0;
    for (std::size_t index = 0; index < moves.size(); ++index) {
      const auto& move = moves[index];
      const ShortPrice* const caps = turn_.get_value_caps() + move.cap_offset;
      const ShortPrice* const target_values =
          values.get_plane(remaining_turns - move.ends_turn, 0) + move.target_offset;
      const ShortPrice* const price = prices.get_plane(remaining_turns - 1, 0) + move.price;
      const auto sign = static_cast<ShortPrice>(move.sign);
      PriceRow any_weight = {};
      for (int row = 0; row < row_count; ++row) {
        const int row_offset = row_offsets[row];
        const PriceRow cap = load_vector<PriceRow>(caps + row_offset);
        const PriceRow value = load_vector<PriceRow>(target_values + row_offset) +
                               sign * load_vector<PriceRow>(price + row_offset);
        const PriceRow capped = value < cap ? value : cap;
        const PriceRow closeness =
            (capped > thresholds[row] ? capped : thresholds[row]) - thresholds[row];
        totals[row] += move_weights[index][row] = closeness * closeness;
        any_weight |= closeness & flow_masks[row];
      }
      used_move_mask |= static_cast<unsigned>(reduce_or(any_weight) != 0) << index;
    }
    for (int row = 0; row < row_count; ++row) inflow[row] /= to_float_row(totals[row]) + 1e-3F;

    for (; used_move_mask != 0; used_move_mask &= used_move_mask - 1) {
      const int index = std::countr_zero(used_move_mask);
      const auto& move = moves[index];
      const RelaxedMove& relaxed_move = turn_.get_choices()[choice].moves[index];
      const auto add_flow = [&](float* target, int step, float factor) {
        for (int row = 0; row < row_count; ++row) {
          add_row(target - step % kSide + row_offsets[row],
                  shift_row(factor * to_float_row(move_weights[index][row]) * inflow[row],
                            step % kSide));
        }
      };
      if (move.sign != 0) {
        add_flow(gradient.get_plane(remaining_turns - 1, 0) + move.price, relaxed_move.price_step,
                 static_cast<float>(-move.sign));
      }
      add_flow(flows_.get_plane((remaining_turns - move.ends_turn) % 2, 0) + move.target_offset,
               relaxed_move.step, 1);
      row_masks_[(remaining_turns - move.ends_turn) % 2][relaxed_move.to_plane] |=
          (flow_row_mask << 1 << (relaxed_move.step == kSide) >> (relaxed_move.step == -kSide) >>
           1) &
          ((1U << turn_.get_cell_count() / kSide) - 1);
    }
  }

  const RelaxedTurn<ShortPrice>& turn_;
  int horizon_;
  float min_flow_ = 0;
  Slices<float> flows_;  // for even and for odd remaining turn counts
  std::array<std::array<unsigned, kValuePlaneCount>, 2> row_masks_{};  // may have flow
};

}  // namespace arcsolve::wa30
