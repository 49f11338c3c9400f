#include "checker/m0r0/meeting_bound.h"

#include <atomic>
#include <utility>

namespace arcsolve::m0r0 {
namespace {

bool is_consistent_entry(int entry, int cost, int entry_after) {
  return entry_after == kUnreachable || (entry != kUnreachable && entry <= cost + entry_after);
}

bool is_square_pdb_consistent(const RelaxedSquares& relaxed, const DistanceTable& table,
                              Squares squares) {
  const int entry = table[relaxed.get_index(squares)];
  bool is_consistent = true;
  for (const Direction arrow : kDirections) {
    relaxed.for_each_arrow_outcome(squares, arrow, [&](Squares after, bool won) {
      is_consistent &= is_consistent_entry(entry, 1, won ? 0 : table[relaxed.get_index(after)]);
    });
  }
  return is_consistent;
}

bool is_push_pdb_consistent(const RelaxedSquares& relaxed, const DistanceTable& table,
                            Squares squares) {
  bool is_consistent = true;
  relaxed.for_each_mark_cell(squares, [&](CellIndex mark) {
    const int entry = table[relaxed.get_index(squares, mark)];
    is_consistent &= entry == 0 || squares.direct != squares.mirror;
    relaxed.for_each_push(squares, mark, [&](Squares after, CellIndex moved, int cost) {
      is_consistent &= is_consistent_entry(entry, cost, table[relaxed.get_index(after, moved)]);
    });
  });
  return is_consistent;
}

}  // namespace

bool MeetingBound::set_tables(DistanceTable square_pdb, DistanceTable push_pdb) {
  if (square_pdb.empty() ? !push_pdb.empty()
                         : square_pdb.size() != relaxed_.count_pairs() ||
                               (!push_pdb.empty() && push_pdb.size() != relaxed_.count_triples())) {
    return false;
  }
  square_pdb_ = std::move(square_pdb);
  push_pdb_ = std::move(push_pdb);
  const State& start = relaxed_.get_level().start;
  start_arrow_count_ = get_arrow_count(start);
  cost_after_reset_ =
      can_reset_lower_push_count() ? compute_sum(start, start_arrow_count_) : kUnsolvable;
  return true;
}

bool MeetingBound::can_reset_lower_push_count() const {
  if (push_pdb_.empty()) return false;
  const Level& level = relaxed_.get_level();
  std::uint8_t min_start_entry = kUnreachable;
  for (const CellIndex mark : level.start.get_marks()) {
    min_start_entry =
        std::min(min_start_entry, push_pdb_[relaxed_.get_index(relaxed_.get_start(), mark)]);
  }
  for (const CellIndex direct : level.standable_cells) {
    for (const CellIndex mirror : level.standable_cells) {
      const Squares squares = {direct, mirror};
      if (!relaxed_.can_reset(squares)) continue;
      bool is_lowered = false;
      relaxed_.for_each_mark_cell(squares, [&](CellIndex mark) {
        is_lowered |= push_pdb_[relaxed_.get_index(squares, mark)] > min_start_entry;
      });
      if (is_lowered) return true;
    }
  }
  return false;
}

bool MeetingBound::is_sound(Effort& effort) const {
  if (square_pdb_.empty()) return true;
  const std::vector<CellIndex>& cell_indices = relaxed_.get_level().standable_cells;
  std::atomic<bool> sound = true;
  effort.parallel_for(cell_indices.size(), [&](std::size_t direct, int /*worker*/) {
    for (const CellIndex mirror : cell_indices) {
      const Squares squares = {cell_indices[direct], mirror};
      if ((mirror != squares.direct && !is_square_pdb_consistent(relaxed_, square_pdb_, squares)) ||
          (!push_pdb_.empty() && !is_push_pdb_consistent(relaxed_, push_pdb_, squares))) {
        sound = false;
      }
    }
  });
  return sound;
}

}  // namespace arcsolve::m0r0
