#include "heuristics/wa30/beam_evaluator.h"

namespace arcsolve::wa30 {
namespace {

// The score of a doughnut that can't be delivered, in steps.
constexpr int kUndeliverableSteps = 100;

int to_score_units(float actions) { return static_cast<int>(kScoreUnit * actions); }

}  // namespace

BeamEvaluator::BeamEvaluator(const Level& level, RuleSet rules, const PriceEstimate& estimate)
    : level_(level),
      estimate_(estimate),
      carry_distances_(compute_carry_distances(level, rules)),
      walk_distances_(kCellCount) {
  const auto expand_frontier = [&](const Board& frontier) {
    return frontier.get_neighbours() & level.walkable;
  };
  level.carryable.for_each([&](CellIndex to) {
    const Distances steps =
        compute_distances_to(expand_frontier(Board::from_cell(to)), expand_frontier);
    for (CellIndex from = 0; from < kCellCount; ++from)
      walk_distances_[from][to] = std::min(steps[from], kUnreachable);
  });
  for (const Direction offset : kDirections) {
    holder_steps_[offset] =
        compute_distances_to(level.delivery_cells[kHelpers][offset], [&](const Board& frontier) {
          return frontier.get_neighbours() & level.holder_cells[offset];
        });
  }
  Board helper_reachable = level.get_containers();
  for (const Mole& helper : level.start.get_team_moles(kHelpers)) {
    const Board region = Board::from_cell(helper.cell_index).flood_fill(level.walkable);
    if (!(region & level.get_containers()).empty())
      helper_reachable |= region.get_neighbours() & level.carryable;
  }
  player_carry_distances_ = compute_distances_to(helper_reachable, [&](const Board& frontier) {
    return frontier.get_neighbours() & level.carryable;
  });
  for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index) {
    carry_distances_[cell_index] = std::min(carry_distances_[cell_index], kUndeliverableSteps);
    player_carry_distances_[cell_index] =
        std::min(player_carry_distances_[cell_index], carry_distances_[cell_index]);
  }
}

void BeamEvaluator::configure(const EvaluatorConfiguration& configuration, const State& start) {
  if (configuration.satisficing) {
    packing_.emplace(level_, start);
  } else {
    packing_.reset();
  }
  const EvaluatorWeights& weights = configuration.weights;
  const float return_step = 0.3F + 1.2F * weights[kReturnStep];
  const float handling = 1 + 8 * weights[kHandling];
  const float player_step = 0.2F + weights[kPlayerStep];
  const float helper_step = 0.2F + 1.3F * weights[kHelperStep];
  const float player_only_step = 2 * weights[kPlayerOnlyStep];
  const float pickup_bonus = handling * weights[kPickupFraction];
  const float detour_step = 2 * weights[kOffsetDetour];
  per_player_step_ = to_score_units(player_step);
  per_helper_step_ = to_score_units(helper_step);
  per_farthest_step_ =
      to_score_units(weights[kFarthestStep] * weights[kFarthestStep] * weights[kFarthestStep]);
  per_step_to_thief_ = to_score_units(3 * weights[kStepToThief] * weights[kStepToThief]);
  per_theft_ = to_score_units(8 * weights[kTheft] * weights[kTheft]);
  per_estimated_action_ = static_cast<float>(to_score_units(get_estimate_weight(weights)));
  diversity_class_has_doughnuts_ =
      weights[kCoarseDiversityClass] < 0.5F || level_.start.mole_count == 0;
  idle_score_ = to_score_units(16 * weights[kIdle] * weights[kIdle]);

  for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index) {
    const auto steps = static_cast<float>(carry_distances_[cell_index]);
    const auto player_only_steps = static_cast<float>(player_carry_distances_[cell_index]);
    return_scores_[cell_index] = to_score_units(return_step * steps);
    round_trip_scores_[cell_index] =
        steps == 0 ? 0
                   : return_scores_[cell_index] +
                         to_score_units(steps + handling +
                                        player_only_step *
                                            (player_only_steps + 2 * (player_only_steps > 0)));
    thief_scores_[cell_index] = to_score_units(180 * weights[kActiveThief] * weights[kActiveThief]);
  }
  // A doughnut in the front row of the containers blocks those delivered later.
  const Distances supply = compute_supply_distances(level_, start);
  const int per_doughnut_in_front = to_score_units(std::max(8 * weights[kFrontRow] - 3, 0.F));
  level_.get_containers().for_each([&](CellIndex cell_index) {
    (Board::from_cell(cell_index).get_neighbours() & level_.get_containers())
        .for_each([&](CellIndex behind) {
          if (supply[behind] > supply[cell_index])
            round_trip_scores_[cell_index] += per_doughnut_in_front;
        });
  });
  for (const Direction offset : kDirections) {
    level_.carryable.for_each([&](CellIndex cell_index) {
      const CellIndex load = get_neighbour(cell_index, offset);
      if (load == kOffBoard) return;
      const int steps = holder_steps_[offset][cell_index];
      const float release_cost =
          carry_distances_[load] == 0 ? handling - pickup_bonus : -pickup_bonus;
      const int base = to_score_units(release_cost) - return_scores_[load];
      // The player can change its offset or hand over the doughnut; a helper can do neither.
      const int detour = steps == kNoRoute ? 0 : std::clamp(steps - carry_distances_[load], 0, 5);
      holding_scores_[kPlayer][offset][cell_index] =
          base + to_score_units(detour_step * static_cast<float>(detour));
      holding_scores_[kHelpers][offset][cell_index] =
          base + to_score_units(static_cast<float>(std::min(steps - carry_distances_[load], 20)));
    });
  }
}

}  // namespace arcsolve::wa30
