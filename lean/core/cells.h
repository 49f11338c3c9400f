// Sets of cells, indexed as in theory/Grid.lean.
#pragma once

#include <bitset>
#include <cstddef>
#include <string>

#include "games/common/grid.h"

namespace arcsolve::lean {

inline constexpr int kGridStride = 66;

using CellBitset = std::bitset<std::size_t{kGridStride} * kGridStride>;

constexpr unsigned to_grid_index(Cell cell) { return (cell.row + 1) * kGridStride + cell.col + 1; }
constexpr Cell grid_index_to_cell(std::size_t grid_index) {
  return {static_cast<int>(grid_index / kGridStride) - 1,
          static_cast<int>(grid_index % kGridStride) - 1};
}

inline CellBitset make_singleton(std::size_t grid_index) { return CellBitset().set(grid_index); }

inline CellBitset shift_cells(const CellBitset& cells, Direction direction) {
  const int shift = direction == kUp || direction == kDown ? kGridStride : 1;
  return direction == kUp || direction == kLeft ? cells >> shift : cells << shift;
}

inline CellBitset get_adjacent_cells(const CellBitset& cells) {
  return shift_cells(cells, kUp) | shift_cells(cells, kDown) | shift_cells(cells, kLeft) |
         shift_cells(cells, kRight);
}

inline bool intersects(const CellBitset& first, const CellBitset& second) {
  return (first & second).any();
}

// Calls `visit` with the grid index of each cell.
template <class Visit>
void for_each_cell(const CellBitset& cells, const Visit& visit) {
  for (std::size_t grid_index = 0, remaining = cells.count(); remaining > 0; ++grid_index) {
    if (!cells[grid_index]) continue;
    visit(grid_index);
    --remaining;
  }
}

}  // namespace arcsolve::lean
