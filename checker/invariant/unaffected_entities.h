// Searches the pose classes of a local move's unaffected entities for a choice that violates an
// obligation.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <functional>
#include <span>
#include <vector>

#include "checker/invariant/classes.h"
#include "checker/invariant/local_move.h"

namespace arcsolve::invariant {

class UnaffectedEntities {
 public:
  using PosePredicate = std::function<bool(Kind, const Pose&)>;

  // The class id of each unaffected entity, by kind.
  using Choice = ByKind<std::vector<int>>;
  // Returns false to stop the search.
  using Visit = std::function<bool(const Choice&)>;

  // Unaffected entities have only the poses that satisfy `is_allowed`.
  UnaffectedEntities(const Position& position, const Formula& formula, const PoseClasses& classes,
                     PosePredicate is_allowed, Effort& effort);

  // Returns the allowed poses of a `class_id` from a Choice.
  [[nodiscard]] std::span<const Pose> get_poses(Kind kind, int class_id) const;

  // Returns false only if no choice violates the obligation. Does not search.
  bool may_violate(const LocalMove& move);

  // Visits the choices for which the invariant holds before `move` and not after it. If `kinds` is
  // a proper subset, assigns only those kinds and visits each choice that it cannot rule out.
  void search(const LocalMove& move, const Visit& visit, std::span<const Kind> kinds = kAllKinds);

 private:
  using Hull = std::vector<Interval>;

  struct Option {
    int class_id = 0;  // index into PoseClasses::get_by_kind()
    std::vector<Pose> poses;
    int capacity = 0;  // how many more entities it can hold
  };

  // The classes that one kind may be assigned.
  struct ClassDomain {
    std::vector<Option> options;
    std::vector<Hull> tree;      // segment tree: node 1 is the root, n has children 2n, 2n + 1
    std::vector<Hull> suffixes;  // the hull of each suffix of `options`
    std::vector<const Interval*> cases;  // each option's features
    std::vector<int> option_by_class;    // an option index, or PoseClasses::kNone
  };

  // A node of the segment tree, which covers the options [begin, end).
  struct Segment {
    int node;
    int begin;
    int end;
  };

  // One unaffected entity. Entities of one kind are symmetric, so they are assigned options in
  // ascending order.
  struct Slot {
    Kind kind;
    int index;  // into features_by_kind_[kind]
  };

  void build_domain(Kind kind);
  const Hull& build_tree(Kind kind, Segment segment);
  std::vector<Option*> reserve_cells(const LocalMove& move, std::vector<int>& key);
  bool may_violate();
  bool may_violate_by_cases(const LocalMove& move);
  bool assign_slot(std::size_t slot, int min_option);
  bool bisect_domain(std::size_t slot, int min_option, Segment segment);

  const Formula& formula_;
  const PoseClasses& classes_;
  PosePredicate is_allowed_;
  Effort& effort_;
  ByKind<ClassDomain> domains_;
  boost::unordered_flat_set<std::vector<int>> safe_searches_;  // keys of searches with no result

  // The state of the current search.
  FeatureIntervalsByKind features_by_kind_;
  bool needs_change_ = false;
  ConstraintScope constraint_scope_;
  std::vector<Slot> slots_;
  Choice choice_;
  const Visit* visit_ = nullptr;
  bool visited_ = false;
  unsigned evaluation_count_ = 0;
};

}  // namespace arcsolve::invariant
