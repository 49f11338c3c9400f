// Computes the successors of all poses of an environment state at once. The player moves by
// bitboard shifts. The moles move once, without the player, which is exact for every pose that
// neither blocks a mole's route nor gives it a nearer doughnut. The few other poses are stepped
// explicitly.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <vector>

#include "games/wa30/environment_state.h"
#include "games/wa30/game.h"
#include "games/wa30/route_cache.h"

namespace arcsolve::wa30 {

// Routes the moles as the rules do, and records where the player could have changed their steps.
class RouteDependencyTracker {
 public:
  explicit RouteDependencyTracker(RouteCache& cache) : cache_(cache) {}

  void reset(const EnvironmentState& environment) {
    holding_ = environment.is_holding();
    blocking_poses = {};
    goal_changing_cells = {};
    if (!holding_) return;
    for (int mole_index = 0; mole_index < environment.base_state.mole_count; ++mole_index) {
      const Mole& mole = environment.base_state.mole_slots[mole_index];
      if (mole.carry_state != Mole::kEmpty) continue;
      goal_changing_cells[environment.base_state.get_team(mole_index)] |=
          Board::from_cell(mole.cell_index).get_neighbours();
    }
  }

  std::optional<Direction> operator()(const Mole& mole, Team team, const Board& passable,
                                      const Board& goals) {
    const RouteCache::Route& route = cache_.get_route(mole.cell_index, passable, goals);
    // While any shortest route with this first step stays unblocked, the step stays optimal and no
    // other step becomes optimal.
    const auto add_load_cells = [&](const Board& cells) {
      return mole.is_holding() ? cells | cells.get_shifted(mole.get_load_direction()) : cells;
    };
    const Board first_route = add_load_cells(route.cells[0]);
    const Board second_route = add_load_cells(route.cells[1]);
    for (const Direction facing : kDirections) {
      const auto get_overlapping_poses = [&](const Board& cells) {
        return holding_ ? cells | cells.get_shifted(get_opposite(facing)) : cells;
      };
      blocking_poses[facing] |=
          get_overlapping_poses(first_route) & get_overlapping_poses(second_route);
    }
    // Obstacles only lengthen routes, so a doughnut farther than the goal has no effect.
    if (holding_ && !mole.is_holding()) goal_changing_cells[team] |= route.dependency_cells;
    return route.direction;
  }

  Poses blocking_poses;  // the poses that may change a step by blocking a route
  std::array<Board, 2>
      goal_changing_cells;  // per Team: where an extra eligible doughnut may change a step

 private:
  RouteCache& cache_;
  bool holding_ = false;
};

// An environment state and its poses after one turn.
struct SymbolicSuccessor {
  EnvironmentState environment;
  Poses poses;
  // Poses in which the player has just released its doughnut. Their environment state is
  // environment.with_released_doughnut().
  Poses release_poses;
};

class SymbolicStepper {
 public:
  explicit SymbolicStepper(const Game& game) : game_(game), level_(game.level()) {}

  // Calls `visit(SymbolicSuccessor&)` for all non-goal successors, possibly with duplicates.
  // The caller must remove the poses that violate the level's state predicate, from `poses` and
  // from the successors. Returns whether any successor is a goal state that satisfies it.
  template <class Visitor>
  bool step(const EnvironmentState& environment, const Poses& poses, const Visitor& visit) {
    won_ = false;
    successors_.clear();
    pending_.clear();
    Poses moved_poses =
        environment.is_holding() ? apply_drag(environment, poses) : apply_walk(environment, poses);
    Poses release_poses = environment.is_holding() ? poses : Poses{};
    step_symbolically(environment, moved_poses, release_poses);
    step_explicitly(environment, moved_poses, release_poses, visit);
    flush(visit);
    return won_;
  }

 private:
  static constexpr std::size_t kMaxMergedSuccessors = 24;  // a relaxed turn has up to 16 results

  // A state after the player's move, and the mask of the facing directions that it represents.
  struct PendingState {
    State state;
    unsigned facings;
  };

  // Returns the poses after one player action. Those that take a doughnut or knock out a thief are
  // added to pending_ instead.
  Poses apply_walk(const EnvironmentState& environment, const Poses& poses) {
    const State& base_state = environment.base_state;
    const Board free_cells = level_.walkable - base_state.get_occupied_cells();
    const Board cells = poses.get_cells();
    Board targets = base_state.doughnut_board;
    for (const Mole& thief : base_state.get_team_moles(kThieves)) {
      targets |= Board::from_cell(thief.is_present() ? thief.cell_index : kOffBoard);
    }
    Poses moved_poses;
    for (const Direction facing : kDirections) {
      const Board acting_cells = poses[facing] & targets.get_shifted(get_opposite(facing));
      moved_poses[facing] =
          shift_or_stay(cells, facing, free_cells) | (poses[facing] - acting_cells);
      acting_cells.for_each([&](CellIndex cell_index) {
        pending_.push_back({environment.with_player(cell_index, facing), 1U << facing});
        if (!game_.try_move_player(pending_.back().state, Action::act())) pending_.pop_back();
      });
    }
    return moved_poses;
  }

  [[nodiscard]] Poses apply_drag(const EnvironmentState& environment, const Poses& poses) const {
    const Board obstacles = environment.base_state.get_occupied_cells();
    Poses moved_poses;
    for (const Direction facing : kDirections) {
      const Board valid_holder_cells =
          (level_.carryable - obstacles).get_shifted(get_opposite(facing));
      for (const Direction direction : kDirections) {
        const bool ignores_player_terrain = game_.rules() == RuleSet::kModel && direction == facing;
        moved_poses[facing] |= shift_or_stay(
            poses[facing], direction,
            ignores_player_terrain ? valid_holder_cells
                                   : valid_holder_cells & (level_.walkable - obstacles));
      }
    }
    return moved_poses;
  }

  // Moves each of `cells` in `direction` if its destination is in `passable`.
  static Board shift_or_stay(const Board& cells, Direction direction, const Board& passable) {
    return (cells.get_shifted(direction) & passable) |
           (cells - passable.get_shifted(get_opposite(direction)));
  }

  // Leaves in `moved_poses` and `release_poses` only the poses that may change the moles' response.
  void step_symbolically(const EnvironmentState& environment, Poses& moved_poses,
                         Poses& release_poses) {
    if (may_change_load_id(environment)) return;
    route_tracker_.reset(environment);
    game_.for_each_mole_response(
        environment.base_state,
        [&](const State& base_state) {
          successors_.push_back({{base_state, environment.held_doughnut_id}});
        },
        route_tracker_);
    if (level_.constraints.predicate && std::ranges::any_of(successors_, [&](auto& successor) {
          return is_won(level_, successor.environment.base_state);
        })) {
      return successors_.clear();  // the predicate needs each goal state
    }

    const Board held_goal_cells = route_tracker_.goal_changing_cells[kThieves] - level_.get_nests();
    const Board released_goal_cells =
        held_goal_cells | (route_tracker_.goal_changing_cells[kHelpers] - level_.get_containers());
    Poses independent_poses;
    Poses independent_releases;
    Board delivery_cells;
    for (const Direction facing : kDirections) {
      independent_poses[facing] = moved_poses[facing] - route_tracker_.blocking_poses[facing] -
                                  held_goal_cells.get_shifted(get_opposite(facing));
      independent_releases[facing] = release_poses[facing] - route_tracker_.blocking_poses[facing] -
                                     released_goal_cells.get_shifted(get_opposite(facing));
      moved_poses[facing] ^= independent_poses[facing];
      release_poses[facing] ^= independent_releases[facing];
      delivery_cells |=
          independent_releases[facing] & level_.get_containers().get_shifted(get_opposite(facing));
    }
    for (SymbolicSuccessor& successor : successors_) {
      successor.poses = independent_poses;
      successor.release_poses = independent_releases;
      if (!is_won(level_, successor.environment.base_state)) continue;
      won_ |= !(environment.is_holding() ? delivery_cells : independent_poses.get_cells()).empty();
      if (!environment.is_holding()) successor.poses = {};
      for (const Direction facing : kDirections) {
        successor.release_poses[facing] = independent_releases[facing] -
                                          level_.get_containers().get_shifted(get_opposite(facing));
      }
    }
  }

  // Under the model, a doughnut that a mole releases moves to the end of the list.
  [[nodiscard]] bool may_change_load_id(const EnvironmentState& environment) const {
    if (!environment.is_holding() || !game_.has_doughnut_ids() || game_.rules() != RuleSet::kModel)
      return false;
    return !((environment.base_state.get_cells_held_by(kHelpers) & level_.get_containers()) |
             (environment.base_state.get_cells_held_by(kThieves) & level_.get_nests()))
                .empty();
  }

  template <class Visitor>
  void step_explicitly(const EnvironmentState& environment, const Poses& moved_poses,
                       const Poses& release_poses, const Visitor& visit) {
    if (environment.is_holding()) {
      moved_poses.for_each([&](CellIndex cell_index, Direction facing) {
        pending_.push_back({environment.with_player(cell_index, facing), 1U << facing});
      });
      release_poses.for_each([&](CellIndex cell_index, Direction facing) {
        pending_.push_back({environment.with_player(cell_index, facing), 1U << facing});
        pending_.back().state.holding = false;
      });
    } else {
      // Without a held doughnut, the facing direction does not affect the moles.
      moved_poses.get_cells().for_each([&](CellIndex cell_index) {
        unsigned facings = 0;
        for (const Direction facing : kDirections)
          facings |= moved_poses[facing].count(cell_index) << facing;
        pending_.push_back({environment.with_player(cell_index, kUp), facings});
      });
    }
    for (const PendingState& pending : pending_) {
      const auto add_response = [&](const State& next) {
        if (is_won(level_, next)) {
          won_ = won_ || is_permitted_goal(next, pending.facings);
          return;
        }
        if (successors_.size() == kMaxMergedSuccessors) flush(visit);
        Poses& poses = find_or_insert_poses(EnvironmentState::from_state(next));
        for (const Direction facing : kDirections) {
          poses[facing] |=
              Board::from_cell((pending.facings >> facing & 1) != 0 ? next.player : kOffBoard);
        }
      };
      game_.for_each_mole_response(pending.state, add_response, cache_);
    }
  }

  // Whether `goal` satisfies the level's state predicate with any direction in the mask `facings`.
  [[nodiscard]] bool is_permitted_goal(State goal, unsigned facings) const {
    return std::ranges::any_of(kDirections, [&](Direction facing) {
      goal.facing = facing;
      return (facings >> facing & 1) != 0 && level_.constraints.permits_state(goal);
    });
  }

  Poses& find_or_insert_poses(const EnvironmentState& environment) {
    for (SymbolicSuccessor& successor : successors_) {
      if (successor.environment.equals(environment, game_.has_doughnut_ids()))
        return successor.poses;
    }
    successors_.push_back({environment});
    return successors_.back().poses;
  }

  template <class Visitor>
  void flush(const Visitor& visit) {
    for (SymbolicSuccessor& successor : successors_) visit(successor);
    successors_.clear();
  }

  const Game& game_;
  const Level& level_;
  bool won_ = false;
  RouteCache cache_;
  RouteDependencyTracker route_tracker_{cache_};
  boost::container::static_vector<SymbolicSuccessor, kMaxMergedSuccessors> successors_;
  std::vector<PendingState> pending_;
};

}  // namespace arcsolve::wa30
