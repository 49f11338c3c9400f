#include "checker/invariant/unaffected_entities.h"

#include <algorithm>
#include <iterator>

#include "checker/invariant/placements.h"

namespace arcsolve::invariant {
namespace {

constexpr std::size_t kMaxCachedSearches = 200'000;
constexpr int kUnboundedCapacity = 1000;

std::vector<Interval> compute_interval_hull(std::vector<Interval> intervals,
                                            const std::vector<Interval>& others) {
  for (std::size_t index = 0; index < intervals.size(); ++index) {
    intervals[index] = join_intervals(intervals[index], others[index]);
  }
  return intervals;
}

// Returns how many entities can occupy `poses` at once. `poses` must be in row-major order.
int count_pose_capacity(Kind kind, std::span<const Pose> poses) {
  int cell_count = 0;
  for (std::size_t index = 0; index < poses.size(); ++index) {
    if (!occupies_cell(kind, poses[index])) return kUnboundedCapacity;
    cell_count += index == 0 || poses[index].cell != poses[index - 1].cell;
  }
  return cell_count;
}

}  // namespace

std::vector<Cell> get_reserved_cells(const LocalMove& move) {
  std::vector<Cell> cells = move.vacant;
  for (const Entities* entities : {&move.before, move.after ? &*move.after : &move.before}) {
    for (const Kind kind : kAllKinds) {
      for (const Pose& pose : (*entities)[kind]) {
        if (occupies_cell(kind, pose)) cells.push_back(pose.cell);
      }
    }
  }
  std::ranges::sort(cells);
  cells.erase(std::ranges::unique(cells).begin(), cells.end());
  return cells;
}

UnaffectedEntities::UnaffectedEntities(const Position& position, const Formula& formula,
                                       const PoseClasses& classes, PosePredicate is_allowed,
                                       Effort& effort)
    : formula_(formula), classes_(classes), is_allowed_(std::move(is_allowed)), effort_(effort) {
  const Entities entities = things_of(position);
  for (const Kind kind : kAllKinds) {
    features_by_kind_[kind].resize(entities[kind].size());
    build_domain(kind);
  }
}

void UnaffectedEntities::build_domain(Kind kind) {
  ClassDomain& domain = domains_[kind];
  for (const PoseClass& pose_class : classes_.get_by_kind(kind)) {
    Option option = {.class_id = static_cast<int>(domain.option_by_class.size())};
    std::ranges::copy_if(pose_class.poses, std::back_inserter(option.poses),
                         [&](const Pose& pose) { return is_allowed_(kind, pose); });
    option.capacity = count_pose_capacity(kind, option.poses);
    domain.option_by_class.push_back(option.capacity == 0 ? PoseClasses::kNone
                                                          : std::ssize(domain.options));
    if (option.capacity == 0) continue;
    domain.options.push_back(std::move(option));
    domain.cases.push_back(pose_class.features.data());
    domain.suffixes.push_back(pose_class.features);
  }
  const int option_count = std::ssize(domain.options);
  if (option_count == 0) return;
  domain.tree.resize(4 * domain.options.size());
  build_tree(kind, {1, 0, option_count});
  for (int index = option_count - 2; index >= 0; --index) {
    domain.suffixes[index] =
        compute_interval_hull(domain.suffixes[index], domain.suffixes[index + 1]);
  }
}

const UnaffectedEntities::Hull& UnaffectedEntities::build_tree(Kind kind, Segment segment) {
  ClassDomain& domain = domains_[kind];
  const auto [node, begin, end] = segment;
  if (end - begin == 1) {
    return domain.tree[node] = classes_.get_by_kind(kind)[domain.options[begin].class_id].features;
  }
  const int middle = (begin + end) / 2;
  return domain.tree[node] = compute_interval_hull(build_tree(kind, {2 * node, begin, middle}),
                                                   build_tree(kind, {2 * node + 1, middle, end}));
}

std::span<const Pose> UnaffectedEntities::get_poses(Kind kind, int class_id) const {
  const ClassDomain& domain = domains_[kind];
  return domain.options[domain.option_by_class[class_id]].poses;
}

bool UnaffectedEntities::may_violate(const LocalMove& move) {
  needs_change_ = move.after && !move.wins;
  constraint_scope_ = move.constraint_scope;
  const Entities& after = move.after ? *move.after : move.before;
  bool changed = false;
  for (const Kind kind : kAllKinds) {
    const auto get_features = [&](const Pose& pose) {
      return classes_.get_by_kind(kind)[classes_.get_class_id(kind, pose)].features.data();
    };
    for (std::size_t index = 0; index < features_by_kind_[kind].size(); ++index) {
      FeatureIntervals& features = features_by_kind_[kind][index];
      if (index < move.before[kind].size()) {
        features = {get_features(move.before[kind][index]), get_features(after[kind][index])};
        changed |= features.before != features.after;
      } else if (domains_[kind].options.empty()) {
        return false;
      } else {
        features.before = features.after = domains_[kind].suffixes[0].data();
      }
    }
  }
  return (changed || !needs_change_) && may_violate();
}

bool UnaffectedEntities::may_violate() {
  effort_.add_work(1);
  if (++evaluation_count_ % 16 == 0) effort_.check();
  const auto [before, after, change] = formula_.compute_intervals(features_by_kind_);
  if (before.high == 0 || (needs_change_ && (after.low == 1 || change.low >= 0))) return false;
  const TransitionIntervals constraint = formula_.compute_constraint_intervals(features_by_kind_);
  return (!constraint_scope_.before || constraint.before.high == 1) &&
         (!constraint_scope_.after || constraint.after.high == 1);
}

// A case split per entity detects that no unaffected entity can satisfy a quantifier's body without
// enumerating their combinations.
bool UnaffectedEntities::may_violate_by_cases(const LocalMove& move) {
  const auto set_cases = [&](bool enabled) {
    for (const Kind kind : kAllKinds) {
      for (FeatureIntervals& features :
           std::span(features_by_kind_[kind]).subspan(move.before[kind].size())) {
        features.cases =
            std::span(domains_[kind].cases).first(enabled ? domains_[kind].cases.size() : 0);
      }
    }
  };
  set_cases(true);
  const bool result = may_violate();
  set_cases(false);
  return result;
}

// Decrements the capacity of each option for each reserved cell that it contains, and returns those
// options. Appends to `key` the ones whose capacity may then be exhausted.
std::vector<UnaffectedEntities::Option*> UnaffectedEntities::reserve_cells(const LocalMove& move,
                                                                           std::vector<int>& key) {
  std::vector<Option*> reduced_options;
  const std::vector<Cell> cells = get_reserved_cells(move);
  for (const Kind kind : kAllKinds) {
    const int unaffected_count =
        std::ssize(features_by_kind_[kind]) - std::ssize(move.before[kind]);
    if (unaffected_count == 0) continue;
    for (const Cell cell : cells) {
      const auto cell_begin = std::ssize(reduced_options);
      for (int detail = 0; detail < Pose::kDetailCount; ++detail) {
        const Pose pose = {cell, detail};
        const int class_id = classes_.get_class_id(kind, pose);
        if (class_id == PoseClasses::kNone || !occupies_cell(kind, pose) ||
            !is_allowed_(kind, pose))
          continue;
        Option& option = domains_[kind].options[domains_[kind].option_by_class[class_id]];
        if (std::find(reduced_options.begin() + cell_begin, reduced_options.end(), &option) !=
            reduced_options.end())
          continue;
        reduced_options.push_back(&option);
        if (--option.capacity < unaffected_count)
          key.insert(key.end(), {static_cast<int>(kind), class_id});
      }
    }
  }
  return reduced_options;
}

void UnaffectedEntities::search(const LocalMove& move, const Visit& visit,
                                std::span<const Kind> kinds) {
  if (!may_violate(move)) return;
  // The cache key contains every input of the search.
  std::vector<int> key = {static_cast<int>(kinds.size()), needs_change_, move.wins,
                          constraint_scope_.before, constraint_scope_.after};
  for (const Kind kind : kAllKinds) {
    key.push_back(static_cast<int>(move.before[kind].size()));
    for (const Pose& pose : move.before[kind]) key.push_back(classes_.get_class_id(kind, pose));
    if (!move.after) continue;
    for (const Pose& pose : (*move.after)[kind]) key.push_back(classes_.get_class_id(kind, pose));
  }
  const std::vector<Option*> reduced_options = reserve_cells(move, key);
  if (!safe_searches_.contains(key)) {
    slots_.clear();
    for (const Kind kind : kinds) {
      for (int index = std::ssize(move.before[kind]); index < std::ssize(features_by_kind_[kind]);
           ++index) {
        slots_.push_back({kind, index});
      }
    }
    visit_ = &visit;
    visited_ = false;
    if (may_violate_by_cases(move)) assign_slot(0, 0);
    if (!visited_ && safe_searches_.size() < kMaxCachedSearches)
      safe_searches_.insert(std::move(key));
  }
  for (Option* option : reduced_options) ++option->capacity;
}

// Assigns `slot` an option of index `min_option` or higher, then assigns all later slots. Returns
// false to stop the search.
bool UnaffectedEntities::assign_slot(std::size_t slot, int min_option) {
  if (slot == slots_.size()) {
    visited_ = true;
    return (*visit_)(choice_);
  }
  const auto [kind, index] = slots_[slot];
  const ClassDomain& domain = domains_[kind];
  const std::span<FeatureIntervals> remaining = std::span(features_by_kind_[kind]).subspan(index);
  int capacity = 0;
  for (int option = min_option;
       option < std::ssize(domain.options) && capacity < std::ssize(remaining); ++option) {
    capacity += domain.options[option].capacity;
  }
  if (capacity < std::ssize(remaining)) return true;

  const bool should_continue =
      bisect_domain(slot, min_option, {1, 0, static_cast<int>(domain.options.size())});
  std::ranges::fill(remaining,
                    FeatureIntervals{domain.suffixes[0].data(), domain.suffixes[0].data()});
  return should_continue;
}

bool UnaffectedEntities::bisect_domain(std::size_t slot, int min_option, Segment segment) {
  const auto [kind, index] = slots_[slot];
  const auto [node, begin, end] = segment;
  ClassDomain& domain = domains_[kind];
  if (end <= min_option) return true;
  const std::span<FeatureIntervals> remaining = std::span(features_by_kind_[kind]).subspan(index);
  const Interval* suffix_hull = domain.suffixes[std::max(begin, min_option)].data();
  std::ranges::fill(remaining, FeatureIntervals{suffix_hull, suffix_hull});
  remaining[0] = {domain.tree[node].data(), domain.tree[node].data()};
  if (node > 1 && !may_violate()) return true;

  if (end - begin > 1) {
    const int middle = (begin + end) / 2;
    return bisect_domain(slot, min_option, {2 * node, begin, middle}) &&
           bisect_domain(slot, min_option, {2 * node + 1, middle, end});
  }
  Option& option = domain.options[begin];
  if (option.capacity == 0) return true;
  --option.capacity;
  choice_[kind].push_back(option.class_id);
  const bool should_continue = assign_slot(slot + 1, remaining.size() > 1 ? begin : 0);
  choice_[kind].pop_back();
  ++option.capacity;
  return should_continue;
}

}  // namespace arcsolve::invariant
