// The invariant language's representation of a state, and the evaluation of expressions on it.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>

#include "checker/invariant/expression.h"
#include "games/position.h"

namespace arcsolve::invariant {

// The cell and attributes of one entity.
struct Pose {
  static constexpr int kDetailCount = 8;
  // `detail` is: for the player, its facing, plus kHolding if it holds a doughnut; for a mole, its
  // `hands`; for a held doughnut or a selected mark, 1; for the doors, the mask of open colours.
  static constexpr int kHolding = 4;
  static constexpr int kEmptyHands = 4;
  static constexpr int kKnockedOut = 5;

  Cell cell;
  int detail = 0;
};

template <class T>
struct ByKind : std::array<T, kKindCount> {
  T& operator[](Kind kind) { return this->data()[static_cast<int>(kind)]; }
  const T& operator[](Kind kind) const { return this->data()[static_cast<int>(kind)]; }
};

inline constexpr std::array kAllKinds = {Kind::kPlayer, Kind::kHelper, Kind::kThief,
                                         Kind::kDirect, Kind::kMirror, Kind::kDoughnut,
                                         Kind::kMark,   Kind::kDoors};

using Entities = ByKind<boost::container::small_vector<Pose, 4>>;

// Throws InputError if the game has no invariants.
Entities things_of(const Position& position);

std::span<const Kind> get_kinds(Group group);

// False for a knocked-out thief.
inline bool is_present(Kind kind, const Pose& pose) {
  return kind != Kind::kThief || pose.detail != Pose::kKnockedOut;
}

inline bool is_holding(Kind kind, const Pose& pose) {
  if (kind == Kind::kPlayer) return pose.detail >= Pose::kHolding;
  return (kind == Kind::kHelper || kind == Kind::kThief) && pose.detail < Pose::kEmptyHands;
}

constexpr int modulo(int dividend, int divisor) { return (dividend % divisor + divisor) % divisor; }

// Truth values are 0 and 1.
int evaluate(const Expression& expression, const Entities& entities);

// For an expression without quantifiers that reads the fields of only one entity.
int evaluate(const Expression& expression, Kind kind, const Pose& pose);

inline bool is_satisfied(const Expression& invariant, const Position& position) {
  return evaluate(invariant, things_of(position)) != 0;
}

}  // namespace arcsolve::invariant
