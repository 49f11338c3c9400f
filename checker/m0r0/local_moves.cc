// The local moves of m0r0, all computed with step(): an arrow or `act` with nothing selected; a
// click that selects or deselects; and a push, without its door refresh. Every other step is a
// sequence of these. For example, a refresh with a mark selected is `deselect`, `act` and a click.
// A state inside such a sequence differs from the last one only in the selection and the doors.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "checker/invariant/induction_check.h"
#include "checker/m0r0/moves.h"
#include "checker/m0r0/things.h"

namespace arcsolve::m0r0 {
namespace {

using invariant::LocalMove, invariant::Pose, invariant::PoseClass;
using invariant::UnaffectedEntities, invariant::PoseClasses, invariant::InductionCheck,
    invariant::Kind;

// Squares at a greater Manhattan distance share neither their cells nor their target cells.
constexpr int kNearDistance = 2;
constexpr std::size_t kNearCellCount = 13;

bool are_near(CellIndex first, CellIndex second) {
  const Cell first_cell = to_cell(first);
  const Cell second_cell = to_cell(second);
  return std::abs(first_cell.row - second_cell.row) + std::abs(first_cell.col - second_cell.col) <=
         kNearDistance;
}

bool is_unselected(Kind kind, const Pose& pose) { return kind != Kind::kMark || pose.detail == 0; }

bool reads_selection_or_doors(const invariant::Expression& term) {
  return term.op == invariant::Op::kField && !term.is_integer();
}

class LocalMoveChecker {
 public:
  LocalMoveChecker(const Level& level, InductionCheck& induction_check)
      : level_(level),
        rules_(induction_check.get_position().rules()),
        induction_check_(induction_check),
        unaffected_(induction_check.make_unaffected_entities(is_unselected)),
        holds_inside_steps_(level.start.mark_count == 0 ||
                            !induction_check.has_constraint_term(reads_selection_or_doors)) {}

  // Checks every pair of squares within kNearDistance.
  void check_near_squares() {
    for (const CellIndex direct : level_.standable_cells) {
      for (int row_offset = -kNearDistance;
           row_offset <= kNearDistance && !induction_check_.get_counterexample(); ++row_offset) {
        for (int col_offset = std::abs(row_offset) - kNearDistance;
             col_offset <= kNearDistance - std::abs(row_offset); ++col_offset) {
          const Cell cell = {to_cell(direct).row + row_offset, to_cell(direct).col + col_offset};
          if (get_class_id(Kind::kMirror, cell) == PoseClasses::kNone || cell == to_cell(direct))
            continue;
          const State squares = {.direct = direct, .mirror = to_cell_index(cell)};
          LocalMove any_doors = {things_of(squares)};
          any_doors.before[Kind::kDoors].clear();
          if (!unaffected_.may_violate(any_doors)) continue;
          for (const Direction direction : kDirections) check_arrow(squares, direction);
        }
      }
    }
  }

  // Checks one distant pair of squares for each pair of cell groups that the invariant allows.
  void check_far_squares() {
    std::array<std::vector<CellGroups>, 4> directs;
    std::array<std::vector<CellGroups>, 4> mirrors;
    for (const Direction direction : kDirections) {
      directs[direction] = group_cells(Kind::kDirect, direction);
      mirrors[direction] = group_cells(Kind::kMirror, get_mirrored_direction(direction));
    }
    const auto check_classes = [&](const UnaffectedEntities::Choice& choice) {
      for (const Direction direction : kDirections) {
        for (const CellGroup& direct : directs[direction][choice[Kind::kDirect][0]]) {
          for (const CellGroup& mirror : mirrors[direction][choice[Kind::kMirror][0]]) {
            if (const auto squares = find_distant_pair(direct, mirror))
              check_arrow(*squares, direction);
          }
        }
      }
      return !induction_check_.get_counterexample();
    };
    induction_check_.make_unaffected_entities(is_unselected)
        .search({}, check_classes, std::array{Kind::kDirect, Kind::kMirror});
  }

  void check_marks() {
    if (induction_check_.get_classes().get_by_kind(Kind::kMark).size() < 2) return;
    const bool checks_clicks =
        !level_.constraints.forbids(kSelectEvent) || may_refresh_with_selection();
    for (const CellIndex cell_index : level_.standable_cells) {
      if (!can_mark_enter(level_.terrain[cell_index], rules_) ||
          induction_check_.get_counterexample())
        continue;
      // The squares are unaffected entities, so under either rule set any doors may be open.
      for_each_door_set(
          level_, RuleSet::kOfficial, cell_index, cell_index, [&](DoorColourMask doors) {
            State state = {.mark_cells = {cell_index}, .open_doors = doors, .mark_count = 1};
            if (checks_clicks) check_mark_action(state, Action::click(to_cell(cell_index)));
            state.selected = cell_index;
            check_mark_action(state, Action::deselect());
            for (const Direction direction : kDirections)
              check_mark_action(state, Action::arrow(direction));
          });
    }
  }

 private:
  // Cells from which an arrow has the same effect on the rules and on the invariant. A group
  // contains all such cells, or more than kNearCellCount, so that not all are near any one cell.
  using CellGroup = std::vector<CellIndex>;
  using CellGroups = std::vector<CellGroup>;

  [[nodiscard]] int get_class_id(Kind kind, Cell cell) const {
    return induction_check_.get_classes().get_class_id(kind, {cell});
  }

  // Whether the doors may change in a state of the invariant that has a selected mark. That step's
  // sequence ends with a click, although it has no kSelectEvent.
  bool may_refresh_with_selection() {
    return rules_ == RuleSet::kOfficial && level_.door_colours != 0 &&
           std::ranges::any_of(level_.standable_cells, [&](CellIndex cell_index) {
             LocalMove move = {.constraint_scope = {.before = true}};
             move.before[Kind::kMark].push_back({to_cell(cell_index), 1});
             return can_mark_enter(level_.terrain[cell_index], rules_) &&
                    unaffected_.may_violate(move);
           });
  }

  // The result is indexed by the square's class id.
  [[nodiscard]] std::vector<CellGroups> group_cells(Kind kind, Direction direction) const {
    std::vector<CellGroups> groups_by_class;
    for (const PoseClass& pose_class : induction_check_.get_classes().get_by_kind(kind)) {
      std::map<std::array<int, 7>, CellGroup> by_signature;
      for (const Pose& pose : pose_class.poses) {
        const CellIndex cell_index = to_cell_index(pose.cell);
        const Cell target = pose.cell + direction;
        const Terrain& target_terrain = level_.terrain[get_neighbour(cell_index, direction)];
        CellGroup& cell_indices = by_signature[{
            level_.terrain[cell_index].opened_doors, get_class_id(Kind::kMark, pose.cell),
            target_terrain.kind, target_terrain.door, target_terrain.opened_doors,
            get_class_id(kind, target), get_class_id(Kind::kMark, target)}];
        if (cell_indices.size() <= kNearCellCount) cell_indices.push_back(cell_index);
      }
      CellGroups& groups = groups_by_class.emplace_back();
      for (auto& [signature, cell_indices] : by_signature)
        groups.push_back(std::move(cell_indices));
    }
    return groups_by_class;
  }

  static std::optional<State> find_distant_pair(const CellGroup& directs,
                                                const CellGroup& mirrors) {
    for (const CellIndex direct : directs) {
      for (const CellIndex mirror : mirrors) {
        if (!are_near(direct, mirror)) return State{.direct = direct, .mirror = mirror};
      }
    }
    return std::nullopt;
  }

  // Checks all door sets and blocking marks. `act` is checked once, together with kUp.
  void check_arrow(State squares, Direction direction) {
    const auto may_hold_mark = [&](CellIndex cell_index) {
      return can_mark_enter(level_.terrain[cell_index], rules_);
    };
    for_each_door_set(level_, rules_, squares.direct, squares.mirror, [&](DoorColourMask doors) {
      squares.open_doors = doors;
      if (direction == kUp) check_square_action(squares, Action::act());
      for_each_blocking(level_, squares, direction, may_hold_mark, [&](const State& state) {
        check_square_action(state, Action::arrow(direction));
      });
    });
  }

  void check_square_action(const State& before, Action action) {
    State after = before;
    StepRecord record;
    const bool won = step(level_, rules_, after, action, StepObserver{&record});
    if (!level_.constraints.permits_events(record.events)) return;
    // A hazard resets every entity, so `after` is then a complete state.
    const bool reset = (record.events & get_event_bit(kHazardEvent)) != 0;
    if (reset ? induction_check_.is_satisfied(things_of(after)) : after == before) return;
    if (reset && !level_.constraints.permits_state(after)) return;
    const bool is_constrained = holds_inside_steps_ || action.is_arrow();
    LocalMove move = {.before = things_of(before),
                      .wins = won,
                      .constraint_scope = {is_constrained, is_constrained && !reset}};
    if (!reset) move.after = things_of(after);
    if (action.is_arrow()) {
      move.vacant = {to_cell(before.direct) + action.direction(),
                     to_cell(before.mirror) + get_mirrored_direction(action.direction())};
    }
    induction_check_.check_move(move, unaffected_);
  }

  void check_mark_action(const State& before, Action action) {
    State after = before;
    step(level_, rules_, after, action);
    after.open_doors = before.open_doors;
    // A push begins its step, and a click that selects ends it.
    const invariant::ConstraintScope scope = {
        holds_inside_steps_ || action.is_arrow(),
        holds_inside_steps_ || action.kind == Action::Kind::kClick};
    induction_check_.check_move(
        {.before = things_of(before), .after = things_of(after), .constraint_scope = scope},
        unaffected_);
  }

  const Level& level_;
  RuleSet rules_;
  InductionCheck& induction_check_;
  UnaffectedEntities unaffected_;
  bool holds_inside_steps_;  // whether the state predicate holds between all local moves
};

}  // namespace

void examine_moves(const Level& level, InductionCheck& induction_check) {
  LocalMoveChecker move_checker(level, induction_check);
  move_checker.check_near_squares();
  move_checker.check_marks();
  move_checker.check_far_squares();
}

}  // namespace arcsolve::m0r0
