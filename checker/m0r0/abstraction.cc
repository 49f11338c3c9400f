#include "checker/m0r0/abstraction.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "checker/invariant/cartesian_abstraction.h"
#include "games/m0r0/rules.h"
#include "solver/core/error.h"

namespace arcsolve::m0r0 {
namespace {

constexpr Word kAllColoursMask = 7;

void add_marks(const State& state, unsigned mark_mask, std::vector<CellIndex>& cell_indices) {
  for (int mark_index = 0; mark_index < state.mark_count; ++mark_index) {
    if ((mark_mask >> mark_index & 1) != 0) cell_indices.push_back(state.mark_cells[mark_index]);
  }
}

}  // namespace

Precision Precision::read(std::string_view bytes) {
  if (bytes.size() != 3) {
    throw InputError("the abstraction's precision has " + std::to_string(bytes.size()) +
                     " bytes, expected 3");
  }
  return {static_cast<std::uint8_t>(bytes[0]), static_cast<std::uint8_t>(bytes[1]),
          static_cast<std::uint8_t>(bytes[2])};
}

SquareAbstraction::SquareAbstraction(const Level& level, RuleSet rules, const State& start,
                                     Precision precision)
    : level_(level),
      rules_(rules),
      start_(start),
      precision_(precision),
      untracked_regions_(2 * kFromLevelStart) {
  for (Word may_set = kFromPosition; may_set < untracked_regions_.size(); ++may_set) {
    const auto colours = static_cast<DoorColourMask>(may_set & kAllColoursMask);
    if ((colours & ~level.door_colours) != 0) continue;
    std::vector<CellIndex> origins;
    if ((may_set & kFromPosition) != 0) add_marks(start, ~unsigned{precision.marks}, origins);
    if ((may_set & kFromLevelStart) != 0)
      add_marks(level.start, ~unsigned{precision.initial_marks}, origins);
    untracked_regions_[may_set] = compute_mark_region(level, rules, origins, colours);
  }
  std::vector<CellIndex> origins;
  add_marks(start, precision.marks, origins);
  add_marks(level.start, precision.initial_marks, origins);
  Region exact_cells = compute_mark_region(level, rules, origins, level.door_colours);
  for (const CellIndex cell_index : level.standable_cells) {
    const Terrain& terrain = level.terrain[cell_index];
    if (precision.squares != 0 || terrain.kind == Terrain::kSwitch || terrain.door != 0)
      exact_cells[cell_index] = true;
  }
  find_rooms(exact_cells);
}

void SquareAbstraction::find_rooms(const Region& exact_cells) {
  room_ids_.assign(level_.standable_cells.size(), kNoCell);
  rooms_.resize(level_.standable_cells.size());
  for (const CellIndex first : level_.standable_cells) {
    if (room_ids_[level_.standable_indices[first]] != kNoCell) continue;
    room_ids_[level_.standable_indices[first]] = first;
    Room& room = rooms_[level_.standable_indices[first]];
    room.cells = {first};
    std::array<bool, 4> has_hazard{};
    for (std::size_t index = 0; index < room.cells.size(); ++index) {
      for (const Direction direction : kDirections) {
        const CellIndex to = get_neighbour(room.cells[index], direction);
        if (level_.terrain[to].kind == Terrain::kHazard) {
          if (!std::exchange(has_hazard[direction], true)) room.exits[direction].push_back(to);
        } else if (!level_.terrain[to].is_standable()) {
          continue;
        } else if (exact_cells[first] || exact_cells[to]) {
          room.exits[direction].push_back(to);
        } else if (std::exchange(room_ids_[level_.standable_indices[to]], first) == kNoCell) {
          room.cells.push_back(to);
        }
      }
    }
  }
}

SquareAbstraction::Words SquareAbstraction::pack(const State& key, Word may_set) {
  Words node = {0, 0, 0, may_set | key.open_doors};
  std::memcpy(node.data(), &key, sizeof key);
  return node;
}

State SquareAbstraction::unpack_key(Node node) {
  static_assert(sizeof(State) == 3 * sizeof(Word));
  State key;
  std::memcpy(static_cast<void*>(&key), node.data(), sizeof key);
  return key;
}

State SquareAbstraction::make_abstract_key(const State& state, unsigned mark_mask) const {
  State key = {.direct = room_ids_[level_.standable_indices[state.direct]],
               .mirror = room_ids_[level_.standable_indices[state.mirror]],
               .open_doors = state.open_doors};
  for (int mark_index = 0; mark_index < state.mark_count; ++mark_index) {
    if ((mark_mask >> mark_index & 1) != 0)
      key.mark_cells[key.mark_count++] = state.mark_cells[mark_index];
  }
  return key;
}

std::vector<Word> SquareAbstraction::make_start_node() const {
  const Words node = pack(make_abstract_key(start_, precision_.marks), kFromPosition);
  return {node.begin(), node.end()};
}

bool SquareAbstraction::is_valid_node(Node node) const {
  const State key = unpack_key(node);
  const auto is_standable_cell = [&](CellIndex cell_index) {
    return cell_index < kCellCount && level_.terrain[cell_index].is_standable();
  };
  // untracked_regions_ has no region for a may-set with a colour that no door has.
  const Word invalid_bits = ~(level_.door_colours | kFromPosition | kFromLevelStart);
  return (node.back() & invalid_bits) == 0 && (key.open_doors & ~level_.door_colours) == 0 &&
         is_standable_cell(key.direct) && is_standable_cell(key.mirror) &&
         key.mark_count <= start_.mark_count &&
         std::ranges::all_of(key.get_marks(), is_standable_cell);
}

template <class Callback>
void SquareAbstraction::for_each_step(const State& key, const Region& untracked_cells,
                                      CellIndex from, Direction direction,
                                      const Callback& callback) const {
  const Room& room = rooms_[level_.standable_indices[from]];
  bool may_stay_without_mark = room.cells.size() > 1 || room.exits[direction].empty();
  bool mark_may_stop = false;
  for (const CellIndex to : room.exits[direction]) {
    if (rules_detail::is_blocked(level_, key, to)) {
      may_stay_without_mark = true;
    } else if (level_.terrain[to].is_standable()) {
      callback(Step{room_ids_[level_.standable_indices[to]], false});
      const bool has_square =
          (to == key.direct || to == key.mirror) && get_square_cells(to).size() == 1;
      mark_may_stop |= untracked_cells[to] && !has_square;
    } else {
      callback(Step{to, false});
    }
  }
  if (may_stay_without_mark || mark_may_stop) callback(Step{from, !may_stay_without_mark});
}

void SquareAbstraction::move_squares(const State& key, Word may_set, Direction direction,
                                     Visit visit) const {
  const Region& untracked_cells = untracked_regions_[may_set];
  const bool one_mark_stops_both = get_neighbour(key.direct, direction) ==
                                   get_neighbour(key.mirror, get_mirrored_direction(direction));
  const int untracked_count = start_.mark_count - key.mark_count;
  // A switch is a room of its own.
  const auto enters_forbidden_switch = [&](CellIndex from, CellIndex to) {
    return level_.constraints.forbids(kSwitchEvent) && to != from &&
           level_.terrain[to].kind == Terrain::kSwitch;
  };
  for_each_step(key, untracked_cells, key.direct, direction, [&](Step direct) {
    for_each_step(
        key, untracked_cells, key.mirror, get_mirrored_direction(direction), [&](Step mirror) {
          if (direct.needs_mark && mirror.needs_mark && untracked_count < 2 && !one_mark_stops_both)
            return;
          if (!level_.terrain[direct.to].is_standable() ||
              !level_.terrain[mirror.to].is_standable()) {
            if (level_.constraints.forbids(kHazardEvent)) return;
            State reset_state =
                make_abstract_key(start_state(level_, rules_), precision_.initial_marks);
            if (rules_ == RuleSet::kOfficial) reset_state.open_doors = key.open_doors;
            visit(pack(reset_state, kFromLevelStart), MoveOutcome::kNone);
            return;
          }
          if (enters_forbidden_switch(key.direct, direct.to) ||
              enters_forbidden_switch(key.mirror, mirror.to))
            return;
          State next = key;
          next.direct = direct.to;
          next.mirror = mirror.to;
          next.open_doors = get_open_doors(level_, direct.to, mirror.to);
          const bool swapped =
              rules_ == RuleSet::kOfficial && direct.to == key.mirror && mirror.to == key.direct;
          const bool is_exact =
              get_square_cells(direct.to).size() == 1 && get_square_cells(mirror.to).size() == 1;
          const bool forbids_swap = level_.constraints.forbids(kSwapEvent);
          if (swapped && forbids_swap && is_exact && direct.to != mirror.to) return;
          const MoveOutcome meeting_outcome = is_exact ? MoveOutcome::kWin : MoveOutcome::kMaybeWin;
          visit(pack(next, may_set), direct.to == mirror.to || (swapped && !forbids_swap)
                                         ? meeting_outcome
                                         : MoveOutcome::kNone);
        });
  });
}

// A click changes nothing in this abstraction, and a push of an untracked mark at most refreshes
// the doors.
void SquareAbstraction::for_each_successor(Node node, Visit visit) const {
  const State key = unpack_key(node);
  const Word may_set = node.back();
  const DoorColourMask refreshed = get_open_doors(level_, key.direct, key.mirror);
  if (refreshed != key.open_doors) {
    State next = key;
    next.open_doors = refreshed;
    visit(pack(next, may_set), MoveOutcome::kNone);
  }
  const bool may_push = !level_.constraints.forbids(kSelectEvent) || start_.selected != kNoCell;
  for (const Direction direction : kDirections) {
    move_squares(key, may_set, direction, visit);
    if (!may_push) continue;
    // Tracked marks move only where the squares' cells are exact, so the concrete step() applies.
    for (const CellIndex mark : key.get_marks()) {
      State next = key;
      next.selected = mark;
      step(level_, rules_, next, Action::arrow(direction));
      if (std::exchange(next.selected, kNoCell) != mark)
        visit(pack(next, may_set), MoveOutcome::kNone);
    }
  }
}

bool SquareAbstraction::concretize(Node node,
                                   invariant::CartesianAbstraction& cartesian_state) const {
  using invariant::Kind;
  const State key = unpack_key(node);
  const auto add_part = [&](Kind kind, int count, std::span<const CellIndex> cell_indices) {
    auto& poses =
        cartesian_state.parts.emplace_back(invariant::CartesianAbstraction::Part{kind, count})
            .poses;
    if (cartesian_state.is_ignored[kind]) return;
    for (const CellIndex cell_index : cell_indices) {
      poses.push_back({to_cell(cell_index)});
      if (kind == Kind::kMark) poses.push_back({to_cell(cell_index), 1});
    }
  };
  add_part(Kind::kDirect, 1, get_square_cells(key.direct));
  add_part(Kind::kMirror, 1, get_square_cells(key.mirror));
  for (const CellIndex& mark : key.get_marks()) add_part(Kind::kMark, 1, {&mark, 1});
  std::vector<CellIndex> untracked_cells;
  if (!cartesian_state.is_ignored[Kind::kMark]) {
    std::ranges::copy_if(
        level_.standable_cells, std::back_inserter(untracked_cells),
        [&](CellIndex cell_index) { return get_untracked_mark_cells(node)[cell_index]; });
  }
  add_part(Kind::kMark, start_.mark_count - key.mark_count, untracked_cells);
  cartesian_state.parts.push_back({Kind::kDoors, 1, {{{}, key.open_doors}}});
  return true;
}

std::unique_ptr<Abstraction> make_game_abstraction(const Level& level, RuleSet rules,
                                                   const State& state, std::string_view precision) {
  return std::make_unique<SquareAbstraction>(level, rules, state, Precision::read(precision));
}

}  // namespace arcsolve::m0r0
