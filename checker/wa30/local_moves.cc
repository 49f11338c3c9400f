// A turn of wa30 is the player's move and then each mole's. The player's moves come from the rules.
// A mole's choice depends on the whole board, so all its possible moves are enumerated.
#include <optional>
#include <utility>

#include "checker/invariant/induction_check.h"
#include "checker/invariant/placements.h"
#include "checker/wa30/forbidden_moves.h"
#include "checker/wa30/mole_turns.h"
#include "checker/wa30/reachability.h"
#include "checker/wa30/things.h"
#include "games/wa30/rules.h"

namespace arcsolve::wa30 {
namespace {

using invariant::Group, invariant::Pose, invariant::PoseClass, invariant::Entities;
using invariant::UnaffectedEntities, invariant::PoseClasses, invariant::InductionCheck,
    invariant::Kind;

Entities with_entity(Entities entities, Kind kind, Pose pose) {
  entities[kind].push_back(pose);
  return entities;
}

// An agent that holds a doughnut, and that doughnut.
Entities make_holder_entities(Kind kind, Pose pose) {
  return with_entity(with_entity({}, kind, pose), Kind::kDoughnut,
                     {*find_load_cell(kind, pose), 1});
}

Pose make_released_pose(Kind kind, Pose pose) {
  return {pose.cell, kind == Kind::kPlayer ? pose.detail - Pose::kHolding : Mole::kEmpty};
}

// Whether a mole's move can change the value of `term` other than through its operands.
bool depends_on_moles(const invariant::Expression& term) {
  return term.is_quantifier() ||
         (term.op == invariant::Op::kField && term.field == invariant::Field::kHolding);
}

class LocalMoves {
 public:
  LocalMoves(const Level& level, InductionCheck& induction_check)
      : level_(level),
        induction_check_(induction_check),
        unaffected_(
            induction_check.make_unaffected_entities([](Kind, const Pose&) { return true; })),
        holds_inside_steps_(level.start.mole_count == 0 ||
                            !induction_check.has_constraint_term(depends_on_moles)) {}

  void check_player_moves() {
    for_each_pose(Kind::kPlayer, [&](const Pose& pose) {
      const bool holding = is_holding(Kind::kPlayer, pose);
      const Entities player_only = holding ? make_holder_entities(Kind::kPlayer, pose)
                                           : with_entity({}, Kind::kPlayer, pose);
      for (const Direction direction : kDirections) {
        check_player_action(player_only, Action::arrow(direction));
        // If the target cell is occupied, the player only turns.
        if (!holding)
          check_player_move(player_only, with_entity({}, Kind::kPlayer, {pose.cell, direction}));
      }
      if (holding) {
        check_player_action(player_only, Action::act());
      } else {
        check_unloaded_act(pose);
      }
    });
  }

  void check_mole_moves(Team team, Kind kind) {
    const std::array<Board, 4> on_route = compute_route_cells(level_, team);
    for_each_pose(kind, [&](const Pose& pose) {
      if (!is_present(kind, pose)) return;
      const std::optional<Cell> load = find_load_cell(kind, pose);
      if (!load) {
        for_each_step(kind, pose, [&](const Pose& next, Direction /*direction*/) {
          check_consecution(with_entity({}, kind, pose), with_entity({}, kind, next));
        });
        return;
      }
      const Entities holding = make_holder_entities(kind, pose);
      const Entities released = with_entity(with_entity({}, kind, make_released_pose(kind, pose)),
                                            Kind::kDoughnut, {*load});
      if (level_.zones[team].contains(to_cell_index(*load))) {
        check_consecution(holding, released);
        return;
      }
      if (!level_.constraints.forbids(get_pickup_event(team))) {
        check_consecution(released, holding);
        if (team == kThieves) check_thefts(pose, *load);
      }
      if (on_route[pose.detail].contains(to_cell_index(pose.cell))) {
        for_each_step(kind, pose, [&](const Pose& next, Direction direction) {
          const Board excluded_cells = get_forbidden_carry_cells(
              level_, team, static_cast<Direction>(pose.detail), direction);
          if (excluded_cells.contains(to_cell_index(pose.cell))) return;
          check_consecution(holding, make_holder_entities(kind, next));
        });
      }
    });
  }

 private:
  [[nodiscard]] bool is_valid_pose(Kind kind, const Pose& pose) const {
    return induction_check_.get_classes().get_class_id(kind, pose) != PoseClasses::kNone;
  }

  template <class Visit>
  void for_each_pose(Kind kind, const Visit& visit) const {
    for (const PoseClass& pose_class : induction_check_.get_classes().get_by_kind(kind)) {
      for (const Pose& pose : pose_class.poses) {
        if (!induction_check_.get_counterexample()) visit(pose);
      }
    }
  }

  template <class Visit>
  void for_each_step(Kind kind, const Pose& pose, const Visit& visit) const {
    for (const Direction direction : kDirections) {
      const Pose next = {pose.cell + direction, pose.detail};
      if (is_valid_pose(kind, next)) visit(next, direction);
    }
  }

  // The poses in which an agent of that kind holds the doughnut on `load`, but not from
  // `taker_cell`.
  template <class Visit>
  void for_each_holder(Kind kind, Cell load, Cell taker_cell, const Visit& visit) const {
    for (const Direction offset : kDirections) {
      const Pose pose = {load + get_opposite(offset),
                         offset + (kind == Kind::kPlayer ? Pose::kHolding : 0)};
      if (pose.cell != taker_cell && is_valid_pose(kind, pose)) visit(pose);
    }
  }

  void check_consecution(Entities before, Entities after, bool begins_step = false) {
    induction_check_.check_move(
        {.before = std::move(before),
         .after = std::move(after),
         .constraint_scope = {holds_inside_steps_ || begins_step, holds_inside_steps_}},
        unaffected_);
  }

  void check_player_move(Entities before, Entities after) {
    check_consecution(std::move(before), std::move(after), true);
  }

  void check_player_action(const Entities& before, Action action) {
    State state = state_of(level_, induction_check_.get_position().rules(), before);
    StepRecord record;
    move_player(level_, induction_check_.get_position().rules(), state, action,
                StepObserver{&record});
    if (level_.constraints.permits_events(record.events))
      check_player_move(before, things_of(state));
  }

  // Checks `act` without a load, on each entity that can be in front of `player`.
  void check_unloaded_act(const Pose& player) {
    const auto check_act_on = [&](const Entities& entities) {
      check_player_action(with_entity(entities, Kind::kPlayer, player), Action::act());
    };
    const Cell front = player.cell + static_cast<Direction>(player.detail);
    if (!is_valid_pose(Kind::kDoughnut, {front})) return;
    check_act_on(with_entity({}, Kind::kDoughnut, {front}));
    for (const Kind kind : get_kinds(Group::kMoles)) {
      for_each_holder(kind, front, player.cell,
                      [&](const Pose& mole) { check_act_on(make_holder_entities(kind, mole)); });
    }
    for (int carry_state = 0; carry_state <= Mole::kEmpty; ++carry_state) {
      const Pose thief = {front, carry_state};
      const std::optional<Cell> load = find_load_cell(Kind::kThief, thief);
      if (!is_valid_pose(Kind::kThief, thief) || load == player.cell) continue;
      check_act_on(load ? make_holder_entities(Kind::kThief, thief)
                        : with_entity({}, Kind::kThief, thief));
    }
  }

  // `thief` is its pose once it has the doughnut.
  void check_thefts(const Pose& thief, Cell load) {
    for (const Kind kind : {Kind::kPlayer, Kind::kHelper}) {
      for_each_holder(kind, load, thief.cell, [&](const Pose& victim) {
        check_consecution(with_entity(make_holder_entities(kind, victim), Kind::kThief,
                                      make_released_pose(Kind::kThief, thief)),
                          with_entity(make_holder_entities(Kind::kThief, thief), kind,
                                      make_released_pose(kind, victim)));
      });
    }
  }

  const Level& level_;
  InductionCheck& induction_check_;
  UnaffectedEntities unaffected_;
  bool holds_inside_steps_;  // whether the state predicate holds between all local moves
};

}  // namespace

void examine_moves(const Level& level, InductionCheck& induction_check) {
  LocalMoves moves(level, induction_check);
  moves.check_player_moves();
  const bool has_unconfirmed_player_move = induction_check.get_unconfirmed_move().has_value();
  moves.check_mole_moves(kHelpers, Kind::kHelper);
  moves.check_mole_moves(kThieves, Kind::kThief);

  // The moves preserve the invariant into a won state too, so it is enough that it holds in none.
  UnaffectedEntities in_won_state = induction_check.make_unaffected_entities([&](Kind kind,
                                                                                 const Pose& pose) {
    return is_standalone(kind, pose) &&
           (kind != Kind::kDoughnut || level.get_containers().contains(to_cell_index(pose.cell)));
  });
  induction_check.check_move({.constraint_scope = {.before = true}}, in_won_state);

  // An unconfirmed counterexample may come from a move that the moles would never choose.
  if (has_unconfirmed_player_move || !induction_check.get_unconfirmed_move() ||
      induction_check.get_counterexample())
    return;
  const std::optional<invariant::LocalMove> unconfirmed_move =
      induction_check.get_unconfirmed_move();
  induction_check.set_unconfirmed_move(std::nullopt);
  if (!check_mole_turns(level, induction_check))
    induction_check.set_unconfirmed_move(unconfirmed_move);
}

}  // namespace arcsolve::wa30
