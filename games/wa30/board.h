// A bitboard of the 16x16 grid: one 256-bit vector with one row per SIMD lane.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "games/common/grid.h"
#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {

inline constexpr int kSide = 16;
inline constexpr int kCellCount = kSide * kSide;

// row * 16 + col. Tables indexed by CellIndex have one extra entry, for kOffBoard.
using CellIndex = int;
inline constexpr CellIndex kOffBoard = kCellCount;

constexpr CellIndex to_cell_index(Cell cell) { return cell.row * kSide + cell.col; }
constexpr Cell to_cell(CellIndex cell_index) { return {cell_index / kSide, cell_index % kSide}; }

inline constexpr auto kNeighbours = [] {
  std::array<std::array<std::uint16_t, 4>, kCellCount + 1> neighbours{};
  for (CellIndex cell_index = 0; cell_index <= kCellCount; ++cell_index) {
    for (const Direction direction : kDirections) {
      const auto [row, col] = to_cell(cell_index) + direction;
      const bool on_board =
          cell_index != kOffBoard && row >= 0 && row < kSide && col >= 0 && col < kSide;
      neighbours[cell_index][direction] = on_board ? to_cell_index({row, col}) : kOffBoard;
    }
  }
  return neighbours;
}();

constexpr CellIndex get_neighbour(CellIndex cell_index, Direction direction) {
  return kNeighbours[cell_index][direction];
}

class alignas(32) Board {
 public:
  Board() = default;

  // Returns the singleton set of `cell_index`, or the empty set for kOffBoard.
  static Board from_cell(CellIndex cell_index) {
    return Board(std::bit_cast<Rows>(kSingletonBoards[cell_index]));
  }

  // Returns 1 if the set contains `cell_index`, otherwise 0.
  [[nodiscard]] int count(CellIndex cell_index) const {
    return (rows_[cell_index >> 4 & 15] >> (cell_index & 15)) & ~(cell_index >> 8) & 1;
  }
  [[nodiscard]] bool contains(CellIndex cell_index) const { return count(cell_index) != 0; }

  [[nodiscard]] bool empty() const { return reduce_or(rows_) == 0; }

  [[nodiscard]] int size() const {
    const auto words = std::bit_cast<Words>(rows_);
    return std::popcount(words[0]) + std::popcount(words[1]) + std::popcount(words[2]) +
           std::popcount(words[3]);
  }

  // Returns a mask whose bit i is set if row i is non-empty.
  [[nodiscard]] unsigned get_row_mask() const {
    constexpr Rows kRowBitWeights = {1,   2,   4,    8,    16,   32,   64,    128,
                                     256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const auto words = std::bit_cast<Words>(Rows((rows_ | -rows_) >> 15) * kRowBitWeights);
    std::uint64_t bits = (words[0] | words[1]) | (words[2] | words[3]);
    bits |= bits >> 32;
    return (bits | bits >> 16) & 0xFFFF;
  }

  // Visits the cells in row-major order.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    const auto words = std::bit_cast<Words>(rows_);
    for (int word = 0; word < 4; ++word) {
      for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1) {
        visit(CellIndex{word * 64 + std::countr_zero(bits)});
      }
    }
  }

  // Returns the set translated by one cell in `direction`.
  [[nodiscard]] Board get_shifted(Direction direction) const {
    switch (direction) {
      case kUp:
        return Board(__builtin_shufflevector(rows_, Rows{}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
                                             13, 14, 15, 16));
      case kDown:
        return Board(__builtin_shufflevector(Rows{}, rows_, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
                                             25, 26, 27, 28, 29, 30));
      case kLeft:
        return Board(rows_ >> 1);
      default:
        return Board(rows_ << 1);
    }
  }

  // Returns the cells adjacent to any cell of the set.
  [[nodiscard]] Board get_neighbours() const {
    return (get_shifted(kLeft) | get_shifted(kRight)) | (get_shifted(kUp) | get_shifted(kDown));
  }

  // Returns this set and all cells reachable from it through `passable`.
  [[nodiscard]] Board flood_fill(const Board& passable) const {
    Board reached = *this;
    for (Board frontier = *this; !frontier.empty(); reached |= frontier)
      frontier = (frontier.get_neighbours() & passable) - reached;
    return reached;
  }

  Board operator|(const Board& other) const { return Board(rows_ | other.rows_); }
  Board operator&(const Board& other) const { return Board(rows_ & other.rows_); }
  Board operator^(const Board& other) const { return Board(rows_ ^ other.rows_); }
  Board operator-(const Board& other) const { return Board(rows_ & ~other.rows_); }
  Board& operator|=(const Board& other) { return *this = *this | other; }
  Board& operator^=(const Board& other) { return *this = *this ^ other; }
  bool operator==(const Board& other) const { return (*this ^ other).empty(); }

 private:
  using Rows = std::uint16_t __attribute__((vector_size(32)));
  using Words = std::uint64_t __attribute__((vector_size(32)));

  alignas(32) static constexpr auto kSingletonBoards = [] {
    std::array<std::array<std::uint16_t, kSide>, kCellCount + 1> singletons{};
    for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index)
      singletons[cell_index][cell_index / kSide] = 1U << (cell_index % kSide);
    return singletons;
  }();

  explicit Board(const Rows& rows) : rows_(rows) {}

  Rows rows_{};
};

// The cells from which a step in `direction` ends in `cells`.
inline Board get_predecessors(const Board& cells, Direction direction) {
  return cells.get_shifted(get_opposite(direction));
}

}  // namespace arcsolve::wa30
