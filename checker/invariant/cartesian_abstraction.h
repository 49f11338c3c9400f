// Tests whether an expression holds in every state of a set, given only each entity's possible
// poses.
#pragma once

#include <vector>

#include "checker/invariant/classes.h"

namespace arcsolve::invariant {

struct CartesianAbstraction {
  // `count` entities of `kind`, each with any of `poses`.
  struct Part {
    Kind kind;
    int count = 1;
    std::vector<Pose> poses;
  };

  ByKind<bool> is_ignored = {};  // the kinds whose poses may be omitted
  std::vector<Part> parts;
};

class Property {
 public:
  Property(const Position& position, const Expression& expression, Effort& effort)
      : formula_(expression), classes_(position, formula_, effort) {}

  // The result has no parts, and ignores the kinds that the expression does not read.
  [[nodiscard]] CartesianAbstraction make_empty_abstraction() const;
  [[nodiscard]] bool may_fail(const CartesianAbstraction& cartesian_state) const;

 private:
  Formula formula_;
  PoseClasses classes_;
};

}  // namespace arcsolve::invariant
