// The representation and concretization of nodes. Their transitions are in abstract_turn.cc.
#include "checker/wa30/abstraction.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "checker/invariant/cartesian_abstraction.h"
#include "checker/wa30/reachability.h"
#include "solver/core/error.h"

namespace arcsolve::wa30 {

Precision Precision::read(std::string_view bytes) {
  if (bytes.size() != sizeof(Board) + 5) {
    throw InputError("the abstraction's precision has " + std::to_string(bytes.size()) +
                     " bytes, expected 37");
  }
  Precision precision;
  std::memcpy(static_cast<void*>(&precision), bytes.data(), bytes.size());
  return precision;
}

std::string Precision::write() const {
  return {reinterpret_cast<const char*>(this), sizeof(Board) + 5};
}

Board AbstractState::MaySet::get_carried_doughnuts(Team team) const {
  Board loads;
  for (const Direction offset : kDirections) loads |= moles[team][offset].get_shifted(offset);
  return loads;
}

Board AbstractState::MaySet::get_mole_cells(Team team) const {
  Board cells;
  for (const Board& carry_state_cells : moles[team]) cells |= carry_state_cells;
  return cells;
}

DoughnutAbstraction::DoughnutAbstraction(const Level& level, RuleSet rules, const State& start,
                                         const Precision& precision)
    : level_(level), rules_(rules), start_(start), precision_(precision) {
  if (precision.moles >> start.mole_count != 0 ||
      Word{precision.doughnuts} >> start.doughnut_count != 0) {
    throw InputError("the abstraction tracks a mole or doughnut that the level does not have");
  }
  for (int mole_id = 0; mole_id < start.mole_count; ++mole_id) {
    untracked_mole_counts_[start.get_team(mole_id)] += !is_mole_tracked(mole_id);
  }
  for (const Team team : {kHelpers, kThieves}) {
    if (untracked_mole_counts_[team] > 0) route_cells_[team] = compute_route_cells(level, team);
  }
  Board unassigned = level.carryable - precision.cells;
  unassigned.for_each([&](CellIndex seed_cell) {
    if (!unassigned.contains(seed_cell)) return;
    const Board zone = Board::from_cell(seed_cell).flood_fill(unassigned);
    zone.for_each([&](CellIndex cell_index) {
      zone_by_cell_[cell_index] = static_cast<std::uint8_t>(zones_.size());
    });
    zones_.push_back(zone);
    unassigned = unassigned - zone;
  });
}

std::vector<Word> DoughnutAbstraction::to_node(const State& state,
                                               std::uint32_t tracked_mask) const {
  AbstractState abstract_state;
  AbstractDoughnut* doughnuts_end = abstract_state.key.doughnuts.data();
  for (const AbstractDoughnut::Tracking tracking :
       {AbstractDoughnut::kTracked, AbstractDoughnut::kTemporarilyTracked}) {
    for (int doughnut_id = 0; doughnut_id < state.doughnut_count; ++doughnut_id) {
      if (((tracked_mask >> doughnut_id & 1) != 0) != (tracking == AbstractDoughnut::kTracked))
        continue;
      *doughnuts_end++ = {tracking, state.doughnut_cells[doughnut_id], AbstractDoughnut::kNoHolder};
    }
  }
  const auto set_holder = [&](CellIndex load, int holder, Direction offset) {
    AbstractDoughnut& doughnut = *std::ranges::find(
        abstract_state.key.doughnuts.data(), doughnuts_end, load, &AbstractDoughnut::cell_index);
    doughnut = {doughnut.tracking, doughnut.cell_index, static_cast<std::uint8_t>(holder), offset};
  };
  abstract_state.may_set.player[state.facing] = Board::from_cell(state.player);
  if (state.holding) set_holder(state.get_load_cell(), AbstractDoughnut::kPlayer, state.facing);
  for (int mole_id = 0; mole_id < state.mole_count; ++mole_id) {
    const Mole& mole = state.mole_slots[mole_id];
    const Team team = state.get_team(mole_id);
    const bool is_tracked = is_mole_tracked(mole_id);
    if (mole.is_holding())
      set_holder(mole.get_load_cell(),
                 is_tracked ? mole_id : AbstractDoughnut::kUntrackedMole + team,
                 mole.get_load_direction());
    if (is_tracked) abstract_state.key.mole_cells[mole_id] = mole.cell_index;
    if (is_tracked && !mole.is_present()) abstract_state.key.knocked_out |= 1 << mole_id;
    if (!is_tracked && mole.carry_state == Mole::kEmpty)
      abstract_state.may_set.moles[team].back() |= Board::from_cell(mole.cell_index);
  }
  normalize_state(abstract_state);
  std::vector<Word> node(get_key_word_count() + get_may_set_word_count());
  pack_node(abstract_state, node.data());
  return node;
}

void DoughnutAbstraction::pack_node(const AbstractState& abstract_state, Word* node) const {
  std::memcpy(node, &abstract_state.key, get_key_word_count() * sizeof(Word));
  std::memcpy(node + get_key_word_count(), &abstract_state.may_set,
              get_may_set_word_count() * sizeof(Word));
}

AbstractState::Key DoughnutAbstraction::unpack_key(Node node) const {
  AbstractState::Key key;
  std::memcpy(static_cast<void*>(&key), node.data(), get_key_word_count() * sizeof(Word));
  return key;
}

AbstractState DoughnutAbstraction::unpack(Node node) const {
  AbstractState abstract_state = {unpack_key(node)};
  std::memcpy(static_cast<void*>(&abstract_state.may_set), &node[get_key_word_count()],
              get_may_set_word_count() * sizeof(Word));
  return abstract_state;
}

bool DoughnutAbstraction::is_valid_node(Node node) const {
  const AbstractState::Key key = unpack_key(node);
  const int tracked_count = std::popcount(precision_.doughnuts);
  for (int index = 0; index < start_.doughnut_count; ++index) {
    const AbstractDoughnut& doughnut = key.doughnuts[index];
    if (doughnut.tracking > AbstractDoughnut::kUntracked ||
        (doughnut.tracking == AbstractDoughnut::kTracked) != (index < tracked_count) ||
        doughnut.offset > kRight || doughnut.holder > AbstractDoughnut::kNoHolder ||
        (doughnut.holder < AbstractDoughnut::kUntrackedMole && !is_mole_tracked(doughnut.holder)) ||
        (!doughnut.is_exact() && (doughnut.is_held() || doughnut.cell_index >= zones_.size()))) {
      return false;
    }
  }
  return key.turn <= (is_timed() ? start_.mole_count : 0);
}

Board DoughnutAbstraction::get_occupied_cells(const AbstractState::Key& key) const {
  Board cells;
  for (const AbstractDoughnut& doughnut : get_doughnuts(key)) {
    if (doughnut.is_exact())
      cells |= Board::from_cell(doughnut.cell_index) | Board::from_cell(doughnut.get_holder_cell());
  }
  for (unsigned remaining_moles = precision_.moles & ~key.knocked_out; remaining_moles != 0;
       remaining_moles &= remaining_moles - 1) {
    cells |= Board::from_cell(key.mole_cells[std::countr_zero(remaining_moles)]);
  }
  return cells;
}

void DoughnutAbstraction::release_doughnut(AbstractState& abstract_state,
                                           AbstractDoughnut& doughnut) {
  const Board holder = Board::from_cell(doughnut.get_holder_cell());
  if (doughnut.holder == AbstractDoughnut::kPlayer) {
    abstract_state.may_set.player[doughnut.offset] |= holder;
  } else if (doughnut.is_held() && doughnut.holder >= AbstractDoughnut::kUntrackedMole) {
    abstract_state.may_set.moles[doughnut.holder - AbstractDoughnut::kUntrackedMole].back() |=
        holder;
  }
  doughnut = {doughnut.tracking, doughnut.cell_index, AbstractDoughnut::kNoHolder};
}

// Moves the doughnuts that are no longer tracked into the may-set, and removes from it what the key
// excludes. Returns false if an entity then has no possible cell.
bool DoughnutAbstraction::normalize_state(AbstractState& abstract_state) const {
  auto& [key, may_set] = abstract_state;
  const std::span<AbstractDoughnut> doughnuts =
      std::span(key.doughnuts).first(start_.doughnut_count);
  std::array<int, AbstractDoughnut::kNoHolder + 1> held_counts{};
  Board candidate_cells;
  for (AbstractDoughnut& doughnut : doughnuts) {
    if (doughnut.holder == AbstractDoughnut::kPlayer && !is_timed())
      release_doughnut(abstract_state, doughnut);
    if (doughnut.tracking == AbstractDoughnut::kTemporarilyTracked &&
        doughnut.holder >= AbstractDoughnut::kUntrackedMole &&
        !precision_.cells.contains(doughnut.cell_index)) {
      if (doughnut.holder < AbstractDoughnut::kPlayer) {
        may_set.moles[doughnut.holder - AbstractDoughnut::kUntrackedMole][doughnut.offset] |=
            Board::from_cell(doughnut.get_holder_cell());
      } else {
        release_doughnut(abstract_state, doughnut);
        may_set.unheld_doughnuts |= Board::from_cell(doughnut.cell_index);
      }
      doughnut = {AbstractDoughnut::kUntracked, zone_by_cell_[doughnut.cell_index],
                  AbstractDoughnut::kNoHolder};
    }
    ++held_counts[doughnut.holder];
    if (!doughnut.is_exact() && doughnut.cell_index < zones_.size())
      candidate_cells |= zones_[doughnut.cell_index];
  }
  // Tracked doughnuts are in the order of their ids. Only a tracked mole's pickup depends on it.
  std::ranges::sort(doughnuts.subspan(is_timed() ? std::popcount(precision_.doughnuts) : 0));

  const Board occupied = get_occupied_cells(key);
  candidate_cells = candidate_cells - occupied;
  may_set.unheld_doughnuts = may_set.unheld_doughnuts & candidate_cells;
  for (Board& cells : may_set.player)
    cells = held_counts[AbstractDoughnut::kPlayer] > 0 ? Board() : cells - occupied;
  Board untracked = may_set.unheld_doughnuts;
  for (const Team team : {kHelpers, kThieves}) {
    auto& moles = may_set.moles[team];
    if (held_counts[AbstractDoughnut::kUntrackedMole + team] >= untracked_mole_counts_[team]) {
      moles = {};
      continue;
    }
    for (Board& cells : moles) cells = cells - occupied;
    for (const Direction offset : kDirections) {
      moles[offset] = moles[offset] & candidate_cells.get_shifted(get_opposite(offset));
    }
    untracked |= may_set.get_carried_doughnuts(team);
  }
  return (held_counts[AbstractDoughnut::kPlayer] > 0 || !may_set.get_player_cells().empty()) &&
         std::ranges::all_of(doughnuts, [&](const AbstractDoughnut& doughnut) {
           return doughnut.is_exact() || (doughnut.cell_index < zones_.size() &&
                                          !(zones_[doughnut.cell_index] & untracked).empty());
         });
}

int DoughnutAbstraction::count_max_delivered(const AbstractState& abstract_state) const {
  const Board container_cells = abstract_state.may_set.unheld_doughnuts & level_.get_containers();
  int delivered_count = 0;
  int zone = -1;
  int free_container_count = 0;
  for (const AbstractDoughnut& doughnut : get_doughnuts(abstract_state.key)) {
    if (doughnut.is_exact()) {
      delivered_count +=
          !doughnut.is_held() && level_.get_containers().contains(doughnut.cell_index);
      continue;
    }
    if (doughnut.cell_index != zone)
      free_container_count = (container_cells & zones_[zone = doughnut.cell_index]).size();
    delivered_count += free_container_count-- > 0;
  }
  return delivered_count;
}

bool DoughnutAbstraction::concretize(Node node, invariant::CartesianAbstraction& cartesian) const {
  using invariant::Kind, invariant::Pose;
  const AbstractState abstract_state = unpack(node);
  const AbstractState::Key& key = abstract_state.key;
  const AbstractState::MaySet& may_set = abstract_state.may_set;
  if (key.turn != 0) return false;
  const auto begin_part = [&](Kind kind, int count = 1) {
    cartesian.parts.push_back({kind, count});
  };
  const auto add_poses = [&](const Board& cells, int detail) {
    if (cartesian.is_ignored[cartesian.parts.back().kind]) return;
    cells.for_each([&](CellIndex cell_index) {
      cartesian.parts.back().poses.push_back({to_cell(cell_index), detail});
    });
  };
  const auto add_holder_poses = [&](int holder, int first_detail) {
    int holder_count = 0;
    for (const AbstractDoughnut& doughnut : get_doughnuts(key)) {
      if (doughnut.holder != holder) continue;
      add_poses(Board::from_cell(doughnut.get_holder_cell()), first_detail + doughnut.offset);
      ++holder_count;
    }
    return holder_count;
  };

  // The doughnuts that the player may hold though the key does not say so.
  Board maybe_held = may_set.unheld_doughnuts;
  for (const AbstractDoughnut& doughnut : get_doughnuts(key)) {
    if (doughnut.is_exact() && !doughnut.is_held() && !is_timed())
      maybe_held |= Board::from_cell(doughnut.cell_index);
  }
  Board held_by_player;
  begin_part(Kind::kPlayer);
  add_holder_poses(AbstractDoughnut::kPlayer, Pose::kHolding);
  for (const Direction facing : kDirections) {
    const Board loads = may_set.player[facing].get_shifted(facing) & maybe_held;
    add_poses(may_set.player[facing], facing);
    add_poses(loads.get_shifted(get_opposite(facing)), Pose::kHolding + facing);
    held_by_player |= loads;
  }

  const AbstractDoughnut* previous = nullptr;
  for (const AbstractDoughnut& doughnut : get_doughnuts(key)) {
    if (previous != nullptr && *previous == doughnut) {
      ++cartesian.parts.back().count;
      continue;
    }
    previous = &doughnut;
    begin_part(Kind::kDoughnut);
    if (doughnut.is_exact()) {
      add_poses(Board::from_cell(doughnut.cell_index), doughnut.is_held());
      add_poses(Board::from_cell(doughnut.cell_index) & held_by_player, 1);
    } else {
      add_poses(zones_[doughnut.cell_index] & may_set.unheld_doughnuts, 0);
      add_poses(
          zones_[doughnut.cell_index] & (held_by_player | may_set.get_carried_doughnuts(kHelpers) |
                                         may_set.get_carried_doughnuts(kThieves)),
          1);
    }
  }

  for (int mole_id = 0; mole_id < start_.mole_count; ++mole_id) {
    const Team team = start_.get_team(mole_id);
    begin_part(team == kHelpers ? Kind::kHelper : Kind::kThief);
    if (!is_mole_tracked(mole_id)) {
      for (int carry_state = 0; carry_state <= Mole::kEmpty; ++carry_state)
        add_poses(may_set.moles[team][carry_state], carry_state);
      add_holder_poses(AbstractDoughnut::kUntrackedMole + team, 0);
      if (team == kThieves) add_poses(Board::from_cell(0), Mole::kKnockedOut);
    } else if ((key.knocked_out >> mole_id & 1) != 0) {
      add_poses(Board::from_cell(0), Mole::kKnockedOut);
    } else if (add_holder_poses(mole_id, 0) == 0) {
      add_poses(Board::from_cell(key.mole_cells[mole_id]), Mole::kEmpty);
    }
  }
  return true;
}

std::unique_ptr<Abstraction> make_game_abstraction(const Level& level, RuleSet rules,
                                                   const State& state, std::string_view precision) {
  return std::make_unique<DoughnutAbstraction>(level, rules, state, Precision::read(precision));
}

}  // namespace arcsolve::wa30
