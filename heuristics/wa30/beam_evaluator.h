// An inadmissible heuristic that orders a beam in wa30.
//
// Each doughnut scores a round trip from a container. The part of that trip that an agent has
// completed, by holding or approaching the doughnut, is subtracted. Each thief that is not knocked
// out adds a penalty.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "games/wa30/level.h"
#include "heuristics/core/evaluator_configuration.h"
#include "heuristics/wa30/distances.h"
#include "heuristics/wa30/packing_evaluator.h"
#include "heuristics/wa30/price_estimate.h"
#include "solver/core/key.h"

namespace arcsolve::wa30 {

class BeamEvaluator {
 public:
  BeamEvaluator(const Level& level, RuleSet rules, const PriceEstimate& estimate);

  static float get_estimate_weight(const EvaluatorWeights& weights) {
    return 8 * weights[kPriceEstimate] - 1;
  }

  void configure(const EvaluatorConfiguration& configuration, const State& start);

  [[nodiscard]] int score(const State& state) const {
    if (packing_) return packing_->score(state);
    int total = static_cast<int>(per_estimated_action_ * estimate_.estimate_remaining_cost(state));
    std::array<std::uint8_t, kMaxDoughnuts + 1> pending;
    int pending_count = 0;
    const Board pending_cells =
        state.doughnut_board - level_.get_containers() -
        (Board::from_cell(state.get_load_cell()) | state.get_cells_held_by(kHelpers));
    for (const std::uint8_t cell_index : state.get_doughnuts())
      total += round_trip_scores_[cell_index];
    pending_cells.for_each([&](CellIndex cell_index) {
      pending[pending_count++] = static_cast<std::uint8_t>(cell_index);
    });

    int max_carry_distance = 0;
    for (int index = 0; index < pending_count; ++index) {
      max_carry_distance = std::max<int>(max_carry_distance, carry_distances_[pending[index]]);
    }
    total += per_farthest_step_ * max_carry_distance;

    // A helper targets the nearest doughnut, so that one is not assigned to the player.
    for (const Mole& helper : state.get_team_moles(kHelpers)) {
      if (helper.is_holding()) {
        total += holding_scores_[kHelpers][helper.get_load_direction()][helper.cell_index];
        continue;
      }
      const auto& distances = walk_distances_[helper.cell_index];
      int nearest = kUnreachable << 8;
      for (int index = 0; index < pending_count; ++index) {
        nearest = std::min(nearest, distances[pending[index]] << 8 | index);
      }
      if (nearest >> 8 == kUnreachable) continue;
      total += per_helper_step_ * (nearest >> 8) - return_scores_[pending[nearest & 255]];
      pending[nearest & 255] = pending[--pending_count];
    }

    const auto& distances = walk_distances_[state.player];
    if (state.holding) {
      total += holding_scores_[kPlayer][state.facing][state.player];
    } else {
      int min_score = pending_count > 0 ? idle_score_ : 0;
      for (int index = 0; index < pending_count; ++index) {
        min_score = std::min(min_score, per_player_step_ * distances[pending[index]] -
                                            return_scores_[pending[index]]);
      }
      total +=
          min_score - (pending_cells.contains(state.get_front_cell()) ? per_player_step_ / 2 : 0);
    }

    int nearest_thief = kUnreachable;
    for (const Mole& thief : state.get_team_moles(kThieves)) {
      if (!thief.is_present()) continue;
      total += thief_scores_[thief.cell_index] + (thief.is_holding() ? per_theft_ : 0);
      nearest_thief = std::min<int>(nearest_thief, distances[thief.cell_index]);
    }
    return total + (nearest_thief == kUnreachable ? 0 : per_step_to_thief_ * nearest_thief);
  }

  // Returns the diversity class, which is shared by states that differ only in the player, or only
  // in the player and the doughnuts.
  [[nodiscard]] std::uint32_t niche(const State& state) const {
    const std::uint64_t mole_hash = XXH3_64bits(&state.mole_slots, sizeof state.mole_slots);
    return diversity_class_has_doughnuts_
               ? XXH3_64bits(&state.doughnut_board, sizeof(Board)) + mole_hash
               : mole_hash;
  }

 private:
  // Indices into EvaluatorWeights.
  enum Weight : std::uint8_t {
    kReturnStep,
    kHandling,
    kPlayerStep,
    kHelperStep,
    kPlayerOnlyStep,
    kPickupFraction,
    kOffsetDetour,
    kFarthestStep,
    kStepToThief,
    kTheft,
    kIdle,
    kActiveThief,
    kPriceEstimate,
    kCoarseDiversityClass,
    kFrontRow
  };

  static constexpr int kUnreachable = 255;
  static constexpr int kPlayer = 1;  // an index of holding_scores_, as is kHelpers

  const Level& level_;
  const PriceEstimate& estimate_;
  std::optional<PackingEvaluator> packing_;
  Distances carry_distances_;
  Distances player_carry_distances_;       // the part that no helper can do
  std::array<Distances, 4> holder_steps_;  // by offset, without releasing
  std::vector<std::array<std::uint8_t, kCellCount>> walk_distances_;  // [from][beside to]

  std::array<int, kCellCount> round_trip_scores_{};
  std::array<int, kCellCount> return_scores_{};
  std::array<int, kCellCount> thief_scores_{};
  std::array<std::array<std::array<int, kCellCount>, 4>, 2> holding_scores_{};
  int idle_score_ = 0;
  int per_player_step_ = 0;
  int per_helper_step_ = 0;
  int per_farthest_step_ = 0;
  int per_step_to_thief_ = 0;
  int per_theft_ = 0;
  float per_estimated_action_ = 0;
  bool diversity_class_has_doughnuts_ = false;
};

}  // namespace arcsolve::wa30
