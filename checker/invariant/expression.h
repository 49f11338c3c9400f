// The typed syntax tree of the invariant language in docs/invariants.md. The parser desugars named
// invariants, `rows`, `cols`, terrain tests, `-`, `!=`, `<=`, `>` and `>=` into these nodes.
#pragma once

#include <cstdint>
#include <vector>

#include "games/common/grid.h"

namespace arcsolve::invariant {

// The doors form one entity, whose fields indicate which colours are open.
enum class Kind : std::uint8_t {
  kPlayer,
  kDoughnut,
  kHelper,
  kThief,
  kDirect,
  kMirror,
  kMark,
  kDoors,
};
inline constexpr int kKindCount = 8;

// What a quantifier ranges over. A knocked-out thief is in no group.
enum class Group : std::uint8_t { kDoughnuts, kHelpers, kThieves, kMoles, kMarks };

enum class Field : std::uint8_t {
  // Integers.
  kRow,
  kCol,
  kFacing,  // of the player: a Direction's integer value
  // Truth values.
  kHolding,   // of the player or a mole
  kHeld,      // of a doughnut
  kSelected,  // of a mark
  kOpenG,     // of the doors
  kOpenO,
  kOpenU,
};

// The entity whose field is read.
struct Subject {
  static constexpr int kNamed = -1;

  int variable = kNamed;      // or the nesting depth of its quantifier: 0 is the outermost
  Kind kind = Kind::kPlayer;  // if named: the player, a square or the doors

  bool operator==(const Subject&) const = default;
};

enum class Op : std::uint8_t {
  kField,  // `field` of `subject`
  // Integers. They never overflow an int.
  kNumber,  // `value`
  kSum,     // of two or more operands
  kNegate,
  kAbs,
  kModulo,  // the operand modulo `value`, which is positive; the result is never negative
  kCount,   // the members of `group` for which the operand holds
  // Truth values.
  kTruth,  // `value` is 0 or 1
  kEqual,  // two integers, or two truth values
  kLess,
  kIn,  // whether the two operands are the row and column of one of `cells`
  kNot,
  kAnd,  // of two or more operands
  kOr,
  kAny,  // like kCount
  kAll,
};

// Cells of the map: bit `col` of word `row`.
struct CellSet {
  std::vector<std::uint64_t> rows;

  [[nodiscard]] bool contains(Cell cell) const {
    return cell.row >= 0 && cell.row < std::ssize(rows) && cell.col >= 0 && cell.col < 64 &&
           ((rows[cell.row] >> cell.col) & 1) != 0;
  }

  bool operator==(const CellSet&) const = default;
};

struct Expression {
  Op op = Op::kTruth;
  std::vector<Expression> operands;
  int value = 0;
  Subject subject;
  Field field = Field::kRow;
  Group group = Group::kDoughnuts;
  CellSet cells;

  [[nodiscard]] bool is_integer() const {
    return op == Op::kField ? field <= Field::kFacing : op < Op::kTruth;
  }
  [[nodiscard]] bool is_quantifier() const {
    return op == Op::kCount || op == Op::kAny || op == Op::kAll;
  }

  bool operator==(const Expression&) const = default;
};

}  // namespace arcsolve::invariant
