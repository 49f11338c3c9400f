// The abstract transitions for one agent's part of a turn. The functions over-approximate the rules
// in games/wa30/rules.h. `expand_` functions cover the moves that leave the key unchanged.
// Moves that certainly have a forbidden event are omitted.
#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <span>
#include <utility>

#include "checker/wa30/abstraction.h"
#include "checker/wa30/forbidden_moves.h"

namespace arcsolve::wa30 {
namespace {

// The cells from which a step in that direction ends in `cells`.
Board shift_backward(const Board& cells, Direction direction) {
  return cells.get_shifted(get_opposite(direction));
}

// Where a route may run, and where it may end.
struct RouteTerrain {
  Board passable;
  Board goals;
};

// Visits each first step that a mole may take, and std::nullopt if it may have no route, when the
// concrete terrain lies between `must_terrain` and `may_terrain`. A step's concrete distance lies
// between its distances on those two, so it can be chosen only if its lower bound is no worse than
// the best upper bound.
template <class Visit>
void for_each_first_step(CellIndex from, const RouteTerrain& must_terrain,
                         const RouteTerrain& may_terrain, const Visit& visit) {
  constexpr std::array kDirectionPriority = {kLeft, kRight, kUp, kDown};
  Board must_reach = must_terrain.goals & must_terrain.passable;
  Board may_reach = may_terrain.goals & may_terrain.passable;
  std::array<bool, 4> visited{};
  while (true) {
    for (const Direction direction : kDirectionPriority) {
      const CellIndex to = get_neighbour(from, direction);
      if (may_reach.contains(to) && !std::exchange(visited[direction], true))
        visit(std::optional(direction));
      if (must_reach.contains(to)) return;
    }
    const Board must_frontier = (must_reach.get_neighbours() & must_terrain.passable) - must_reach;
    const Board may_frontier = (may_reach.get_neighbours() & may_terrain.passable) - may_reach;
    if ((must_frontier | may_frontier).empty()) break;
    must_reach |= must_frontier;
    may_reach |= may_frontier;
  }
  visit(std::optional<Direction>());
}

}  // namespace

class DoughnutAbstraction::Turn {
 public:
  Turn(const DoughnutAbstraction& abstraction, Node node, Visit visit)
      : abstraction_(abstraction),
        level_(abstraction.level_),
        visit_(visit),
        current_(abstraction.unpack(node)),
        occupied_(abstraction.get_occupied_cells(current_.key)),
        free_(level_.walkable - occupied_) {}

  void visit_successors() {
    const int mole_id = current_.key.turn - 1;
    if (!abstraction_.is_timed()) {
      visit_untimed_successors();
      return;
    }
    next_turn_ = get_turn_index(mole_id + 1);
    AbstractState expanded = current_;
    if (mole_id < 0) {
      expand_player_may_set(expanded.may_set);
      emit_node(expanded, next_turn_);
      move_player();
      return;
    }
    const Team team = abstraction_.start_.get_team(mole_id);
    turn_after_pickup_ =
        get_turn_index(team == kHelpers ? abstraction_.start_.helper_count : kMaxMoles);
    if (!abstraction_.is_mole_tracked(mole_id)) {
      expand_mole_may_set(team, expanded.may_set);
      emit_node(expanded, next_turn_);
      if (!(get_may_set().moles[team].back().get_neighbours() & get_untracked_pickups(team))
               .empty()) {
        emit_node(expanded, turn_after_pickup_);
      }
      move_untracked_mole(team);
    } else if ((current_.key.knocked_out >> mole_id & 1) != 0) {
      emit_node(current_, next_turn_);
    } else if (const auto load = find_load_index(mole_id)) {
      carry_doughnut(*load, team);
    } else {
      seek_doughnut(mole_id, team);
    }
  }

 private:
  using MaySet = AbstractState::MaySet;

  [[nodiscard]] bool permits(Event event) const { return !level_.constraints.forbids(event); }
  [[nodiscard]] const MaySet& get_may_set() const { return current_.may_set; }
  [[nodiscard]] const AbstractDoughnut& get_doughnut(int index) const {
    return current_.key.doughnuts[index];
  }
  [[nodiscard]] int get_doughnut_count() const { return abstraction_.start_.doughnut_count; }
  [[nodiscard]] int get_turn_index(int mole_id) const {
    return mole_id < abstraction_.start_.mole_count ? mole_id + 1 : 0;
  }

  [[nodiscard]] std::optional<int> find_load_index(int holder) const {
    for (int index = 0; index < get_doughnut_count(); ++index) {
      if (get_doughnut(index).holder == holder) return index;
    }
    return std::nullopt;
  }

  // The cells that may have an untracked doughnut or mole on them.
  [[nodiscard]] Board get_untracked_cells() const {
    return get_may_set().get_doughnuts() | get_may_set().get_mole_cells(kHelpers) |
           get_may_set().get_mole_cells(kThieves);
  }

  [[nodiscard]] bool is_thief(int holder) const {
    return holder == AbstractDoughnut::kUntrackedMole + kThieves ||
           (holder < AbstractDoughnut::kUntrackedMole &&
            abstraction_.start_.get_team(holder) == kThieves);
  }

  [[nodiscard]] bool is_target(const AbstractDoughnut& doughnut, Team team) const {
    return doughnut.is_exact() && !level_.zones[team].contains(doughnut.cell_index) &&
           (team == kHelpers ? !doughnut.is_held() : !is_thief(doughnut.holder));
  }

  [[nodiscard]] Board get_untracked_targets(Team team) const {
    return (team == kHelpers
                ? get_may_set().unheld_doughnuts
                : get_may_set().unheld_doughnuts | get_may_set().get_carried_doughnuts(kHelpers)) -
           level_.zones[team];
  }

  // The untracked targets that a mole of `team` may take.
  [[nodiscard]] Board get_untracked_pickups(Team team) const {
    return permits(get_pickup_event(team)) ? get_untracked_targets(team) : Board();
  }

  void emit_node(AbstractState abstract_state, int turn) const {
    abstract_state.key.turn = static_cast<std::uint8_t>(turn);
    if (!abstraction_.normalize_state(abstract_state)) return;
    std::array<Word, sizeof(AbstractState) / sizeof(Word)> node;
    abstraction_.pack_node(abstract_state, node.data());
    const bool may_win =
        turn == 0 && abstraction_.count_max_delivered(abstract_state) == get_doughnut_count();
    visit_(
        Node(node).first(abstraction_.get_key_word_count() + abstraction_.get_may_set_word_count()),
        may_win ? MoveOutcome::kMaybeWin : MoveOutcome::kNone);
  }

  // Returns the state in which `holder` has taken doughnut `index`, now exact on `cell_index`, from
  // its previous holder.
  [[nodiscard]] AbstractState make_state_with_holder(int index, int holder, Direction offset,
                                                     CellIndex cell_index) const {
    AbstractState abstract_state = current_;
    AbstractDoughnut& doughnut = abstract_state.key.doughnuts[index];
    release_doughnut(abstract_state, doughnut);
    if (holder == AbstractDoughnut::kPlayer) abstract_state.may_set.player = {};
    doughnut = {doughnut.is_exact() ? doughnut.tracking : AbstractDoughnut::kTemporarilyTracked,
                static_cast<std::uint8_t>(cell_index), static_cast<std::uint8_t>(holder), offset};
    return abstract_state;
  }

  // Returns the index of an untracked doughnut that may be on `cell_index`.
  [[nodiscard]] std::optional<int> find_untracked_doughnut(CellIndex cell_index) const {
    for (int index = 0; index < get_doughnut_count(); ++index) {
      if (!get_doughnut(index).is_exact() &&
          abstraction_.zones_[get_doughnut(index).cell_index].contains(cell_index))
        return index;
    }
    return std::nullopt;
  }

  // `holder` has just moved untracked doughnuts onto `loads`. Those on tracked cells become exact.
  void track_arriving_doughnuts(const Board& loads, int holder, Direction offset,
                                Direction direction) const {
    (loads & abstraction_.precision_.cells).for_each([&](CellIndex cell_index) {
      if (const auto index =
              find_untracked_doughnut(get_neighbour(cell_index, get_opposite(direction)))) {
        emit_node(make_state_with_holder(*index, holder, offset, cell_index), next_turn_);
      }
    });
  }

  void visit_untimed_successors() {
    for (bool changed = true; changed;) {
      MaySet expanded = get_may_set();
      expanded.player.fill(get_may_set().get_player_cells().flood_fill(free_));
      expand_player_may_set(expanded);
      for (const Team team : {kHelpers, kThieves}) {
        if (abstraction_.untracked_mole_counts_[team] == 0) continue;
        expanded.moles[team].back() = expanded.moles[team].back().flood_fill(free_);
        expand_mole_may_set(team, expanded);
      }
      changed = expanded != get_may_set();
      current_.may_set = expanded;
    }
    emit_node(current_, 0);
    move_player();
    for (const Team team : {kHelpers, kThieves}) {
      if (abstraction_.untracked_mole_counts_[team] > 0) move_untracked_mole(team);
    }
  }

  // Returns the cells that the player's load may move to, from `players` and avoiding `obstacles`.
  [[nodiscard]] Board compute_drag_cells(const Board& players, Direction facing,
                                         Direction direction, const Board& obstacles) const {
    const bool ignores_fences = abstraction_.rules_ == RuleSet::kModel && direction == facing;
    const Board& terrain = ignores_fences ? level_.carryable : level_.walkable;
    return (players.get_shifted(direction) & (terrain - obstacles)).get_shifted(facing) &
           (level_.carryable - obstacles);
  }

  [[nodiscard]] Board compute_untracked_drag_cells(Direction facing, Direction direction) const {
    return compute_drag_cells(
        get_may_set().player[facing] & shift_backward(get_may_set().unheld_doughnuts, facing),
        facing, direction, occupied_);
  }

  void expand_player_may_set(MaySet& expanded) const {
    const Board cells = get_may_set().get_player_cells();
    if (cells.empty()) return;
    const Board must_be_free = free_ - get_untracked_cells();
    Board fronts;
    for (const Direction facing : kDirections) {
      fronts |= get_may_set().player[facing].get_shifted(facing);
      Board loads;
      for (const Direction direction : kDirections)
        loads |= compute_untracked_drag_cells(facing, direction);
      loads = loads - abstraction_.precision_.cells;
      expanded.unheld_doughnuts |= loads;
      expanded.player[facing] |= (cells.get_shifted(facing) & free_) |
                                 (cells - shift_backward(must_be_free, facing)) |
                                 shift_backward(loads, facing);
    }
    for (const Team team : {kHelpers, kThieves}) {
      if (abstraction_.untracked_mole_counts_[team] == 0) continue;
      for (const Direction offset : kDirections) {
        const Board& holders = get_may_set().moles[team][offset];
        const Board victims =
            permits(kRobberyEvent) ? holders & shift_backward(fronts, offset) : Board();
        const Board knocked_out =
            team == kThieves && permits(kKnockoutEvent) ? holders & fronts : Board();
        expanded.moles[team].back() |= victims;
        expanded.unheld_doughnuts |= (victims | knocked_out).get_shifted(offset);
      }
    }
  }

  void drag_exact_doughnut(int index, Direction facing) const {
    const CellIndex cell_index = get_doughnut(index).cell_index;
    const Board player = Board::from_cell(get_neighbour(cell_index, get_opposite(facing)));
    for (const Direction direction : kDirections) {
      if (compute_drag_cells(player, facing, direction,
                             occupied_ - player - Board::from_cell(cell_index))
              .empty())
        continue;
      emit_node(make_state_with_holder(index, AbstractDoughnut::kPlayer, facing,
                                       get_neighbour(cell_index, direction)),
                next_turn_);
    }
  }

  void move_player() const {
    if (const auto load = find_load_index(AbstractDoughnut::kPlayer)) {
      AbstractState abstract_state = current_;
      release_doughnut(abstract_state, abstract_state.key.doughnuts[*load]);
      emit_node(abstract_state, next_turn_);
      drag_exact_doughnut(*load, get_doughnut(*load).offset);
      return;
    }
    for (const Direction facing : kDirections) {
      const Board fronts = get_may_set().player[facing].get_shifted(facing);
      for (int index = 0; index < get_doughnut_count() && get_doughnut(index).is_exact(); ++index) {
        if (!fronts.contains(get_doughnut(index).cell_index)) continue;
        if (get_doughnut(index).is_held() && !permits(kRobberyEvent)) continue;
        if (abstraction_.is_timed() || get_doughnut(index).is_held()) {
          emit_node(make_state_with_holder(index, AbstractDoughnut::kPlayer, facing,
                                           get_doughnut(index).cell_index),
                    next_turn_);
        } else {
          drag_exact_doughnut(index, facing);
        }
      }
      if (permits(kKnockoutEvent)) knock_out_thieves(facing, fronts);
      if (abstraction_.precision_.cells.empty()) continue;
      for (const Direction direction : kDirections) {
        track_arriving_doughnuts(compute_untracked_drag_cells(facing, direction),
                                 AbstractDoughnut::kPlayer, facing, direction);
      }
    }
  }

  // Covers the thieves whose cells the key determines.
  void knock_out_thieves(Direction facing, const Board& fronts) const {
    const auto emit_without_thief = [&](AbstractState abstract_state, CellIndex thief) {
      for (AbstractDoughnut& doughnut :
           std::span(abstract_state.key.doughnuts).first(get_doughnut_count())) {
        if (doughnut.get_holder_cell() != thief) continue;
        doughnut = {doughnut.tracking, doughnut.cell_index, AbstractDoughnut::kNoHolder};
      }
      abstract_state.may_set.player = {};
      abstract_state.may_set.player[facing] =
          Board::from_cell(get_neighbour(thief, get_opposite(facing)));
      emit_node(abstract_state, next_turn_);
    };
    for (int index = 0; index < get_doughnut_count(); ++index) {
      const CellIndex holder = get_doughnut(index).get_holder_cell();
      if (get_doughnut(index).holder == AbstractDoughnut::kUntrackedMole + kThieves &&
          fronts.contains(holder)) {
        emit_without_thief(current_, holder);
      }
    }
    for (int mole_id = abstraction_.start_.helper_count; mole_id < abstraction_.start_.mole_count;
         ++mole_id) {
      const CellIndex cell_index = current_.key.mole_cells[mole_id];
      const bool is_knocked_out = (current_.key.knocked_out >> mole_id & 1) != 0;
      if (!abstraction_.is_mole_tracked(mole_id) || is_knocked_out || !fronts.contains(cell_index))
        continue;
      AbstractState abstract_state = current_;
      abstract_state.key.knocked_out |= 1 << mole_id;
      abstract_state.key.mole_cells[mole_id] = 0;
      emit_without_thief(abstract_state, cell_index);
    }
  }

  // Returns the cells that untracked moles may carry untracked doughnuts to. They may move in any
  // direction if they have a route.
  [[nodiscard]] Board compute_untracked_carry_cells(Team team, Direction offset,
                                                    Direction direction) const {
    const Board en_route =
        (get_may_set().moles[team][offset] & abstraction_.route_cells_[team][offset]) -
        level_.delivery_cells[team][offset] -
        get_forbidden_carry_cells(level_, team, offset, direction);
    return (en_route.get_shifted(direction) & (level_.holder_cells[offset] - occupied_))
               .get_shifted(offset) -
           occupied_;
  }

  void expand_mole_may_set(Team team, MaySet& expanded) const {
    const Board& unloaded_moles = get_may_set().moles[team].back();
    const Board targets = get_untracked_pickups(team);
    expanded.moles[team].back() |= unloaded_moles.get_neighbours() & free_;
    for (const Direction offset : kDirections) {
      const Board arrived = get_may_set().moles[team][offset] & level_.delivery_cells[team][offset];
      expanded.moles[team].back() |= arrived;
      expanded.unheld_doughnuts |= arrived.get_shifted(offset);
      Board loads;
      for (const Direction direction : kDirections)
        loads |= compute_untracked_carry_cells(team, offset, direction);
      expanded.moles[team][offset] |= (unloaded_moles & shift_backward(targets, offset)) |
                                      shift_backward(loads - abstraction_.precision_.cells, offset);
    }
    if (team == kThieves) steal_from_helpers(unloaded_moles.get_neighbours() & targets, expanded);
  }

  void steal_from_helpers(const Board& loads, MaySet& expanded) const {
    for (const Direction offset : kDirections) {
      expanded.moles[kHelpers].back() |=
          get_may_set().moles[kHelpers][offset] & shift_backward(loads, offset);
    }
  }

  void move_untracked_mole(Team team) const {
    const int holder = AbstractDoughnut::kUntrackedMole + team;
    for (int index = 0; index < get_doughnut_count(); ++index) {
      if (get_doughnut(index).holder == holder) carry_doughnut(index, team);
      if (!is_target(get_doughnut(index), team) || !permits(get_pickup_event(team))) continue;
      for (const Direction offset : kDirections) {
        if (get_may_set().moles[team].back().contains(
                get_neighbour(get_doughnut(index).cell_index, get_opposite(offset)))) {
          emit_node(make_state_with_holder(index, holder, offset, get_doughnut(index).cell_index),
                    turn_after_pickup_);
        }
      }
    }
    if (abstraction_.precision_.cells.empty()) return;
    for (const Direction offset : kDirections) {
      for (const Direction direction : kDirections) {
        track_arriving_doughnuts(compute_untracked_carry_cells(team, offset, direction), holder,
                                 offset, direction);
      }
    }
  }

  // For any mole that holds an exact doughnut.
  void carry_doughnut(int index, Team team) const {
    const auto [tracking, cell_index, holder, offset] = get_doughnut(index);
    if (level_.zones[team].contains(cell_index)) {
      AbstractState abstract_state = current_;
      release_doughnut(abstract_state, abstract_state.key.doughnuts[index]);
      if (abstraction_.rules_ == RuleSet::kModel && tracking == AbstractDoughnut::kTracked) {
        const auto tracked = std::span(abstract_state.key.doughnuts)
                                 .first(std::popcount(abstraction_.precision_.doughnuts));
        std::ranges::rotate(tracked.subspan(index), tracked.begin() + index + 1);
      }
      emit_node(abstract_state, next_turn_);
      return;
    }
    const CellIndex from = get_doughnut(index).get_holder_cell();
    const Board obstacles = occupied_ - Board::from_cell(from) - Board::from_cell(cell_index);
    const Board maybe_occupied = get_untracked_cells() | get_may_set().get_player_cells();
    // No shortest route from a neighbour comes back through `from`.
    const Board passable = level_.holder_cells[offset] - obstacles -
                           shift_backward(obstacles, offset) - Board::from_cell(from);
    const Board& goals = level_.delivery_cells[team][offset];
    for_each_first_step(
        from, {passable - maybe_occupied - shift_backward(maybe_occupied, offset), goals},
        {passable, goals}, [&](std::optional<Direction> direction) {
          if (direction &&
              get_forbidden_carry_cells(level_, team, offset, *direction).contains(from))
            return;
          AbstractState abstract_state = current_;
          AbstractDoughnut& load = abstract_state.key.doughnuts[index];
          if (direction) {
            load.cell_index = static_cast<std::uint8_t>(get_neighbour(load.cell_index, *direction));
          }
          if (load.holder < AbstractDoughnut::kUntrackedMole) {
            abstract_state.key.mole_cells[load.holder] =
                static_cast<std::uint8_t>(load.get_holder_cell());
          }
          emit_node(abstract_state, next_turn_);
        });
  }

  // For a tracked mole. Returns whether it must pick up a doughnut.
  [[nodiscard]] bool try_pickup(int mole_id, Team team) const {
    const CellIndex from = current_.key.mole_cells[mole_id];
    const Board untracked_targets = get_untracked_pickups(team);
    bool must_pick_up = false;
    std::optional<std::pair<int, Direction>> selected;  // among the tracked ones
    for (const Direction offset : kDirections) {
      const CellIndex cell_index = get_neighbour(from, offset);
      if (const auto index = untracked_targets.contains(cell_index)
                                 ? find_untracked_doughnut(cell_index)
                                 : std::nullopt) {
        AbstractState abstract_state = make_state_with_holder(*index, mole_id, offset, cell_index);
        if (team == kThieves)
          steal_from_helpers(Board::from_cell(cell_index), abstract_state.may_set);
        emit_node(abstract_state, turn_after_pickup_);
      }
      for (int index = 0; index < get_doughnut_count(); ++index) {
        if (get_doughnut(index).cell_index != cell_index || !is_target(get_doughnut(index), team))
          continue;
        must_pick_up = true;
        if (!permits(get_pickup_event(team))) continue;
        if (get_doughnut(index).tracking == AbstractDoughnut::kTemporarilyTracked) {
          emit_node(make_state_with_holder(index, mole_id, offset, cell_index), turn_after_pickup_);
        } else if (!selected ||
                   (index < selected->first) == (abstraction_.rules_ == RuleSet::kOfficial)) {
          selected = {index, offset};
        }
      }
    }
    if (selected) {
      emit_node(make_state_with_holder(selected->first, mole_id, selected->second,
                                       get_doughnut(selected->first).cell_index),
                turn_after_pickup_);
    }
    return must_pick_up;
  }

  void seek_doughnut(int mole_id, Team team) const {
    if (try_pickup(mole_id, team)) return;
    const CellIndex from = current_.key.mole_cells[mole_id];
    Board targets;
    for (int index = 0; index < get_doughnut_count(); ++index) {
      if (is_target(get_doughnut(index), team))
        targets |= Board::from_cell(get_doughnut(index).cell_index);
    }
    const Board possible_targets =
        targets | (get_untracked_targets(team) - Board::from_cell(from).get_neighbours());
    for_each_first_step(
        from,
        {free_ - get_untracked_cells() - get_may_set().get_player_cells(),
         targets.get_neighbours()},
        {free_, possible_targets.get_neighbours()}, [&](std::optional<Direction> direction) {
          AbstractState abstract_state = current_;
          abstract_state.key.mole_cells[mole_id] =
              static_cast<std::uint8_t>(direction ? get_neighbour(from, *direction) : from);
          emit_node(abstract_state, next_turn_);
        });
  }

  const DoughnutAbstraction& abstraction_;
  const Level& level_;
  Visit visit_;
  AbstractState current_;
  Board occupied_;
  Board free_;
  int next_turn_ = 0;          // the turn that follows
  int turn_after_pickup_ = 0;  // the same after a pickup, as the mole's team then skips
};

void DoughnutAbstraction::for_each_successor(Node node, Visit visit) const {
  Turn(*this, node, visit).visit_successors();
}

}  // namespace arcsolve::wa30
