#include "lean/wa30/precision_candidates.h"

namespace arcsolve::wa30 {
namespace {

// Each subset of the tracked cells may be a case.
constexpr int kMaxCandidateCells = 14;

}  // namespace

std::vector<Precision> list_precision_candidates(const Level& level, RuleSet /*rules*/,
                                                 const State& /*state*/) {
  // A cell is narrow unless it is part of a block of 2 by 2.
  Board blocks = level.walkable & level.walkable.get_shifted(kUp);
  blocks = blocks & blocks.get_shifted(kLeft);
  blocks |= blocks.get_shifted(kDown);
  blocks |= blocks.get_shifted(kRight);
  const Board narrow = level.walkable - blocks;

  std::vector<Precision> candidates = {{}};
  Board seen;
  narrow.for_each([&](CellIndex cell_index) {
    if (seen.contains(cell_index)) return;
    const Board passage = Board::from_cell(cell_index).flood_fill(narrow);
    seen |= passage;
    if (passage.size() <= kMaxCandidateCells) candidates.push_back({passage});
  });
  if (candidates.size() > 2 && narrow.size() <= kMaxCandidateCells) candidates.push_back({narrow});
  return candidates;
}

}  // namespace arcsolve::wa30
