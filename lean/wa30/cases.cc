#include "lean/wa30/cases.h"

#include <algorithm>
#include <array>
#include <deque>
#include <format>
#include <optional>
#include <vector>

#include "lean/core/terms.h"
#include "solver/core/text.h"

namespace arcsolve::wa30 {
namespace {

// The kernel takes about 0.1 s per case.
constexpr std::size_t kMaxDoughnutCases = 150;

// The teams, and then the player.
constexpr int kPlayerRole = 2;
constexpr std::array<int, 3> kCaseRoles = {kPlayerRole, kHelpers, kThieves};

// Indexed by Mole::carry_state.
using CellsByCarryState = std::array<Board, Mole::kEmpty + 1>;

struct Case {
  Board must_cells;    // certainly hold a doughnut; `sure` in Lean
  Board unheld_cells;  // may hold an unheld doughnut; `lying` in Lean
  std::array<CellsByCarryState, kCaseRoles.size()> cell_indices;

  void unite(const Case& other) {
    unheld_cells |= other.unheld_cells;
    for (const int role : kCaseRoles) {
      for (int carry_state = 0; carry_state <= Mole::kEmpty; ++carry_state)
        cell_indices[role][carry_state] |= other.cell_indices[role][carry_state];
    }
  }

  bool operator==(const Case&) const = default;
};

Case make_initial_case(const State& state, const Board& tracked_cells) {
  Case result = {state.doughnut_board & tracked_cells,
                 state.doughnut_board - state.get_held_cells()};
  result.cell_indices[kPlayerRole][state.holding ? int{state.facing} : Mole::kEmpty] =
      Board::from_cell(state.player);
  for (int index = 0; index < state.mole_count; ++index) {
    const Mole& mole = state.mole_slots[index];
    if (mole.is_present())
      result.cell_indices[state.get_team(index)][mole.carry_state] |=
          Board::from_cell(mole.cell_index);
  }
  return result;
}

class CaseSearch {
 public:
  CaseSearch(const Level& level, RuleSet rules, const Board& tracked_cells)
      : level_(level), rules_(rules), tracked_cells_(tracked_cells) {}

  // Computes the fixed point from `first`. Returns false if it exceeds kMaxDoughnutCases.
  bool compute_closure(const Case& first) {
    cases_ = {first};
    for (std::deque<Case> previous; previous != cases_;) {
      previous = cases_;
      for (std::size_t index = 0; index < previous.size(); ++index) {
        for (const int role : kCaseRoles) {
          for (const Direction offset : kDirections) apply_transitions(cases_[index], role, offset);
        }
        if (cases_.size() > kMaxDoughnutCases) return false;
      }
    }
    return true;
  }

  [[nodiscard]] const std::deque<Case>& get_cases() const { return cases_; }

  // Returns all cells to which doughnuts can be carried from `cells`.
  [[nodiscard]] Board compute_carry_region(Board cells) const {
    for (Board previous; previous != cells;) {
      previous = cells;
      for (const Direction step : kDirections) cells |= (cells & carried_[step]).get_shifted(step);
    }
    return cells;
  }

 private:
  [[nodiscard]] Board get_zone(int role) const {
    return role == kPlayerRole ? Board() : level_.zones[role];
  }

  // Extends `current` by the walk, pick-up, release and carry transitions of `role` in direction
  // `offset`.
  void apply_transitions(Case& current, int role, Direction offset) {
    Board& empty = current.cell_indices[role][Mole::kEmpty];
    Board& holders = current.cell_indices[role][offset];
    empty |= empty.get_shifted(offset) & (level_.walkable - current.must_cells);
    holders |= empty & get_predecessors(current.unheld_cells - get_zone(role), offset);
    const Board player = current.cell_indices[kPlayerRole][Mole::kEmpty].get_neighbours();
    const Board thieves = current.cell_indices[kThieves][Mole::kEmpty].get_neighbours();
    Board released = holders;
    if (role == kHelpers)
      released = holders & get_predecessors(get_zone(role) | player | thieves, offset);
    if (role == kThieves)
      released = holders & (get_predecessors(get_zone(role) | player, offset) | player);
    empty |= released;
    current.unheld_cells |= released.get_shifted(offset);
    for (const Direction step : kDirections) apply_carry(current, role, offset, step);
  }

  void apply_carry(Case& current, int role, Direction offset, Direction step) {
    const bool follows = rules_ == RuleSet::kModel && role == kPlayerRole && step == offset;
    const Board passable = follows ? level_.carryable : level_.walkable;
    const Board movers =
        (current.cell_indices[role][offset] - get_predecessors(get_zone(role), offset)) &
        get_predecessors(step == offset ? passable : passable - current.must_cells, step) &
        get_predecessors(get_predecessors(level_.carryable - current.must_cells, step), offset);
    const Board case_changers =
        movers &
        get_predecessors(current.must_cells | get_predecessors(tracked_cells_, step), offset);
    carried_[step] |= movers.get_shifted(offset);
    current.cell_indices[role][offset] |= (movers - case_changers).get_shifted(step);
    case_changers.for_each([&](CellIndex cell_index) {
      const Board load = Board::from_cell(cell_index).get_shifted(offset);
      Case next = remove_cells(current, load | load.get_shifted(step));
      next.must_cells = (current.must_cells - load) | (tracked_cells_ & load.get_shifted(step));
      if (role == kPlayerRole) next.cell_indices[role] = {};
      next.cell_indices[role][offset] |= Board::from_cell(cell_index).get_shifted(step);
      const auto existing = std::ranges::find(cases_, next.must_cells, &Case::must_cells);
      if (existing == cases_.end()) {
        cases_.push_back(next);
      } else {
        existing->unite(next);
      }
    });
  }

  static Case remove_cells(Case current, const Board& removed) {
    current.unheld_cells = current.unheld_cells - removed;
    for (CellsByCarryState& role_cells : current.cell_indices) {
      for (Board& cells : role_cells) cells = cells - removed;
      for (const Direction offset : kDirections)
        role_cells[offset] = role_cells[offset] - get_predecessors(removed, offset);
    }
    return current;
  }

  const Level& level_;
  RuleSet rules_;
  Board tracked_cells_;
  std::deque<Case> cases_;        // a deque, so appending keeps references valid
  std::array<Board, 4> carried_;  // by direction: where a doughnut may be carried from
};

lean::CellBitset to_lean_cells(const Board& board) {
  lean::CellBitset cells;
  board.for_each(
      [&](CellIndex cell_index) { cells.set(lean::to_grid_index(to_cell(cell_index))); });
  return cells;
}

std::string format_board_term(const Board& board) {
  return lean::format_cells_term(to_lean_cells(board));
}

std::string format_case_term(const Case& current) {
  std::string text = std::format("⟨{}, {}", format_board_term(current.must_cells),
                                 format_board_term(current.unheld_cells));
  for (const int role : kCaseRoles) {
    std::vector<std::string> role_cells;
    for (const Board& cells : current.cell_indices[role])
      role_cells.push_back(format_board_term(cells));
    text += std::format(",\n  ⟨{}⟩", join_items(role_cells, ", "));
  }
  return text + "⟩";
}

// `Census` in Lean.
struct EntityCounts {
  int helpers;
  int thieves;
  int doughnuts;
  int region_doughnuts;  // a lower bound on the doughnuts in `region`
  Board region;
};

lean::CartesianState make_cartesian_state(const Case& current, const EntityCounts& counts) {
  using invariant::Kind;
  lean::CartesianState state = {{{Kind::kHelper, counts.helpers, counts.helpers},
                                 {Kind::kThief, 0, counts.thieves},
                                 {Kind::kPlayer}}};
  Board carried;
  for (const int role : kCaseRoles) {
    std::vector<lean::Box>& boxes = state.parts[role].boxes;
    boxes.push_back({to_lean_cells(current.cell_indices[role][Mole::kEmpty]), false});
    for (const Direction offset : kDirections) {
      boxes.push_back({to_lean_cells(current.cell_indices[role][offset]), true, offset});
      carried |= current.cell_indices[role][offset].get_shifted(offset);
    }
  }
  const auto add_doughnuts = [&](int min_count, int max_count, const Board& cells) {
    state.parts.push_back({Kind::kDoughnut,
                           min_count,
                           max_count,
                           {{to_lean_cells(current.unheld_cells & cells), false},
                            {to_lean_cells(carried & cells), true}}});
  };
  current.must_cells.for_each(
      [&](CellIndex cell_index) { add_doughnuts(1, 1, Board::from_cell(cell_index)); });
  const Board may_cells = (current.unheld_cells | carried) - current.must_cells;
  const int max_count = std::max(counts.doughnuts - current.must_cells.size(), 0);
  const int min_count =
      std::max(counts.region_doughnuts - (current.must_cells & counts.region).size(), 0);
  add_doughnuts(min_count, max_count, may_cells & counts.region);
  add_doughnuts(0, std::max(max_count - min_count, 0), may_cells - counts.region);
  return state;
}

}  // namespace

bool find_cases(const Level& level, RuleSet rules, const State& state, const Precision& precision,
                lean::AcceptCases accept) {
  CaseSearch search(level, rules, precision.cells);
  if (!search.compute_closure(make_initial_case(state, precision.cells))) return false;
  std::vector<Board> regions = {search.compute_carry_region(state.doughnut_board)};
  for (const CellIndex cell_index : state.get_doughnuts()) {
    const Board region = search.compute_carry_region(Board::from_cell(cell_index));
    if (std::ranges::count(regions, region) == 0) regions.push_back(region);
  }
  const auto count_present = [&](Team team) {
    return static_cast<int>(std::ranges::count_if(state.get_team_moles(team), &Mole::is_present));
  };
  return std::ranges::any_of(regions, [&](const Board& region) {
    const EntityCounts counts = {count_present(kHelpers), count_present(kThieves),
                                 state.doughnut_count, (state.doughnut_board & region).size(),
                                 region};
    lean::Cases formatted = {std::format(
        "⟨{}, {}, {}, {}, {}, {}⟩", counts.helpers, counts.thieves, counts.doughnuts,
        counts.region_doughnuts, format_board_term(region), format_board_term(precision.cells))};
    for (const Case& current : search.get_cases()) {
      const Board filled_containers = level.get_containers() & current.unheld_cells;
      if ((current.must_cells - filled_containers).empty() &&
          counts.region_doughnuts <= (filled_containers & region).size())
        return false;
      formatted.cases.push_back({format_case_term(current), make_cartesian_state(current, counts)});
    }
    return accept(formatted);
  });
}

}  // namespace arcsolve::wa30
