// An admissible heuristic for m0r0: the arrows that the squares need to meet if a mark could block
// them anywhere, plus the actions that each mark needs to unblock them if it were the only mark.
// The two terms count disjoint actions, so they are additive. A hazard resets all marks at once, so
// the wins with a reset have a separate bound. docs/bounds.md has the proof.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "games/m0r0/rules.h"
#include "solver/core/effort.h"
#include "solver/core/game.h"

namespace arcsolve::m0r0 {

// Entries are distances, clamped to kMaxDistance.
using DistanceTable = std::vector<std::uint8_t>;
inline constexpr int kMaxDistance = 254;
inline constexpr int kUnreachable = 255;

struct Squares {
  CellIndex direct;
  CellIndex mirror;

  bool operator==(const Squares&) const = default;
};

// The two relaxations. A table is sound if its entries are consistent on their transitions.
class RelaxedSquares {
 public:
  RelaxedSquares(const Level& level, RuleSet rules)
      : level_(level), rules_(rules), cell_count_(level.standable_cells.size()) {}

  [[nodiscard]] const Level& get_level() const { return level_; }
  [[nodiscard]] Squares get_start() const { return {level_.start.direct, level_.start.mirror}; }
  [[nodiscard]] std::size_t count_pairs() const { return cell_count_ * cell_count_; }
  [[nodiscard]] std::size_t count_triples() const { return count_pairs() * cell_count_; }

  [[nodiscard]] std::size_t get_index(Squares squares) const {
    return level_.standable_indices[squares.direct] * cell_count_ +
           level_.standable_indices[squares.mirror];
  }
  [[nodiscard]] std::size_t get_index(Squares squares, CellIndex mark) const {
    return get_index(squares) * cell_count_ + level_.standable_indices[mark];
  }

  // The doors that can be open. Their state is stale only at the start cells, after a hazard reset.
  [[nodiscard]] DoorColourMask get_openable_doors(Squares squares) const {
    return squares == get_start() ? level_.door_colours
                                  : get_open_doors(level_, squares.direct, squares.mirror);
  }

  [[nodiscard]] bool can_hold_mark(CellIndex cell_index) const {
    return can_mark_enter(level_.terrain[cell_index], rules_);
  }

  // Calls `visit(after, won)` for every possible outcome of `arrow` that has no forbidden event.
  template <class Visit>
  void for_each_arrow_outcome(Squares from, Direction arrow, const Visit& visit) const {
    const Squares to = {get_neighbour(from.direct, arrow),
                        get_neighbour(from.mirror, get_mirrored_direction(arrow))};
    if (is_hazard(to.direct) || is_hazard(to.mirror)) {
      if (permits(kHazardEvent)) visit(get_start(), false);
      return;
    }
    const DoorColourMask openable_doors = get_openable_doors(from);
    const auto for_each_destination = [&](CellIndex source, CellIndex target,
                                          const auto& callback) {
      const Terrain& terrain = level_.terrain[target];
      if (terrain.is_standable() && (terrain.door & ~openable_doors) == 0 &&
          (terrain.kind != Terrain::kSwitch || permits(kSwitchEvent))) {
        callback(target);
      }
      if (!terrain.is_standable() || terrain.door != 0 ||
          (level_.start.mark_count > 0 && can_hold_mark(target))) {
        callback(source);
      }
    };
    for_each_destination(from.direct, to.direct, [&](CellIndex direct) {
      for_each_destination(from.mirror, to.mirror, [&](CellIndex mirror) {
        const bool wins_by_swap =
            direct == from.mirror && mirror == from.direct && rules_ == RuleSet::kOfficial;
        if (!wins_by_swap || permits(kSwapEvent))
          visit(Squares{direct, mirror}, direct == mirror || wins_by_swap);
      });
    });
  }

  // Calls `visit(squares, mark, cost)` for the moves with one mark and no doors, in which each
  // square moves independently at cost 0. Each of these moves is reversible at the same cost.
  template <class Visit>
  void for_each_push(Squares squares, CellIndex mark, const Visit& visit) const {
    for (const Direction direction : kDirections) {
      const auto is_walkable = [&](CellIndex cell_index) {
        return level_.terrain[cell_index].is_standable() && cell_index != mark;
      };
      if (const CellIndex to = get_neighbour(squares.direct, direction); is_walkable(to)) {
        visit(Squares{to, squares.mirror}, mark, 0);
      }
      if (const CellIndex to = get_neighbour(squares.mirror, direction); is_walkable(to)) {
        visit(Squares{squares.direct, to}, mark, 0);
      }
      if (const CellIndex to = get_neighbour(mark, direction);
          can_hold_mark(to) && to != squares.direct && to != squares.mirror) {
        visit(squares, to, 1);
      }
    }
  }

  // Whether an arrow can cause a hazard reset.
  [[nodiscard]] bool can_reset(Squares squares) const {
    return permits(kHazardEvent) && std::ranges::any_of(kDirections, [&](Direction direction) {
             return is_hazard(get_neighbour(squares.direct, direction)) ||
                    is_hazard(get_neighbour(squares.mirror, direction));
           });
  }

  template <class Visit>
  void for_each_mark_cell(Squares squares, const Visit& visit) const {
    for (const CellIndex mark : level_.standable_cells) {
      if (can_hold_mark(mark) && mark != squares.direct && mark != squares.mirror) visit(mark);
    }
  }

 private:
  [[nodiscard]] bool permits(Event event) const { return !level_.constraints.forbids(event); }

  [[nodiscard]] bool is_hazard(CellIndex cell_index) const {
    return level_.terrain[cell_index].kind == Terrain::kHazard;
  }

  const Level& level_;
  RuleSet rules_;
  std::size_t cell_count_;
};

class MeetingBound {
 public:
  MeetingBound(const Level& level, RuleSet rules) : relaxed_(level, rules) {}

  [[nodiscard]] const RelaxedSquares& get_relaxed() const { return relaxed_; }
  // Indexed by a pair of squares, and by a pair of squares and one mark, respectively.
  [[nodiscard]] const DistanceTable& get_square_pdb() const { return square_pdb_; }
  [[nodiscard]] const DistanceTable& get_push_pdb() const { return push_pdb_; }

  // `push_pdb` may be empty, or both tables. Returns false and changes nothing if a table has the
  // wrong size.
  bool set_tables(DistanceTable square_pdb, DistanceTable push_pdb);

  // Whether the tables are consistent on every relaxed transition.
  [[nodiscard]] bool is_sound(Effort& effort) const;

  // Returns a lower bound on the cost of a win, or kUnsolvable.
  [[nodiscard]] int compute_value(const State& state) const {
    const int arrow_count = get_arrow_count(state);
    if (arrow_count == kUnreachable) return kUnsolvable;
    const int cost_with_reset = (state.selected != kNoCell) +
                                std::max(arrow_count - start_arrow_count_, 1) + cost_after_reset_;
    return std::min(compute_sum(state, arrow_count), cost_with_reset);
  }

  [[nodiscard]] bool rules_out(const State& state, int remaining_cost) const {
    return !square_pdb_.empty() && compute_value(state) > remaining_cost;
  }

  // The condition that is_sound() implies for a concrete transition.
  [[nodiscard]] bool is_consistent_on_transition(const State& state, const State& next,
                                                 int /*remaining_cost*/) const {
    return compute_value(state) <= compute_value(next) + (compute_value(next) != kUnsolvable);
  }

 private:
  static constexpr int kUnsolvable = kForever + 1;

  [[nodiscard]] int get_arrow_count(const State& state) const {
    const Squares squares = {state.direct, state.mirror};
    return !square_pdb_.empty() && (state.open_doors & ~relaxed_.get_openable_doors(squares)) == 0
               ? square_pdb_[relaxed_.get_index(squares)]
               : 0;
  }

  // Returns a lower bound on the cost of a win without a hazard reset, or kUnsolvable.
  [[nodiscard]] int compute_sum(const State& state, int arrow_count) const {
    int total = arrow_count;
    bool is_unsolvable = arrow_count == kUnreachable;
    bool must_deselect = state.selected != kNoCell;
    for (const CellIndex mark :
         push_pdb_.empty() ? std::span<const CellIndex>() : state.get_marks()) {
      const int push_count = push_pdb_[relaxed_.get_index({state.direct, state.mirror}, mark)];
      total += push_count + (push_count > 0 && mark != state.selected);
      must_deselect |= push_count > 0;
      is_unsolvable |= push_count == kUnreachable;
    }
    return is_unsolvable ? kUnsolvable : total + must_deselect;
  }

  [[nodiscard]] bool can_reset_lower_push_count() const;

  RelaxedSquares relaxed_;
  DistanceTable square_pdb_;
  DistanceTable push_pdb_;
  int start_arrow_count_ = 0;
  // compute_sum() of the level's start. It is kUnsolvable if no reset lowers an entry of push_pdb_,
  // because compute_sum() then also bounds the wins with a reset.
  int cost_after_reset_ = kUnsolvable;
};

}  // namespace arcsolve::m0r0
