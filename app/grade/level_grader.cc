#include "app/grade/level_grader.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "games/position_equality.h"

namespace arcsolve {
namespace {

// A search from the start has weight 1 at first. The weight falls with the optimality gap, and with
// the cube of the work beyond this.
constexpr double kCheapStartWork = 1.5e6;
constexpr double kSmallStartGap = 6;
// A search from the steps has weight 1 while it resolves a position for this much work.
constexpr double kWorkPerResolvedPosition = 2e5;
constexpr std::size_t kRecentResolutionCount = 12;

// Returns distance.upper - distance.lower, with the upper bound capped by the remaining budget.
int compute_distance_gap(const Position& position, Bounds distance) {
  return distance.is_exact() ? 0
                             : std::min(distance.upper, position.remaining() + 1) - distance.lower;
}

std::optional<Bounds> compute_step_cost(const GradedStep& step) {
  const Bounds before = step.distance_before;
  const Bounds after = step.distance_after;
  if (before.is_unwinnable()) return std::nullopt;
  const bool is_reset = step.kind == StepKind::kReset;
  // The lower bound covers the case that the attempt was already unwinnable, in which the step
  // costs 0.
  if (!before.is_winnable()) {
    return Bounds{is_reset ? 1 - step.before.budget().value_or(kForever) : 0, kForever};
  }
  if (step.kind == StepKind::kIgnored) return Bounds{1, 1};
  if (after.is_unwinnable()) return Bounds{kForever, kForever};
  if (!is_reset && after.upper > 0 && is_same_state(step.before, step.after)) {
    return Bounds{1, after.is_winnable() ? 1 : kForever};
  }
  const int min_cost = 1 + after.lower - before.upper;
  return Bounds{is_reset ? min_cost : std::max(min_cost, 0),
                after.is_winnable() ? 1 + after.upper - before.lower : kForever};
}

std::vector<PointOfNoReturn> find_unwinnable_transitions(const GradedLevel& level) {
  constexpr int kNone = -1;
  std::vector<PointOfNoReturn> points;
  int earliest = kNone;  // the attempt's last step that is known to start winnable
  for (int index = 0; index < std::ssize(level.steps); ++index) {
    const GradedStep& step = level.steps[index];
    if (step.distance_before.is_winnable()) earliest = index;
    if (step.kind == StepKind::kReset || !step.certain) earliest = kNone;
    if (earliest != kNone && step.distance_after.is_unwinnable()) {
      points.push_back({std::exchange(earliest, kNone), index});
    }
  }
  return points;
}

}  // namespace

LevelGrader::LevelGrader(GradedLevel& level, Oracle& oracle) : level_(&level), oracle_(oracle) {
  update_bounds();
}

std::vector<const Position*> LevelGrader::find_unresolved_positions() const {
  std::vector<const Position*> unresolved;
  const auto add_if_unresolved = [&](const Position& position, Bounds distance) {
    const bool is_duplicate = !unresolved.empty() && is_same_state(*unresolved.back(), position) &&
                              unresolved.back()->remaining() == position.remaining();
    if (!distance.is_exact() && !is_duplicate) unresolved.push_back(&position);
  };
  // The last steps are the fastest to solve, and their bounds propagate to earlier steps.
  for (const GradedStep& step : std::views::reverse(level_->steps)) {
    if (!step.certain) continue;
    add_if_unresolved(step.after, step.distance_after);
    add_if_unresolved(step.before, step.distance_before);
  }
  return unresolved;
}

Steps LevelGrader::run_search(Steps steps, std::function<bool()> is_needed, Work& work,
                              Effort& effort) {
  std::optional<Limit> stopped_by;  // the memory limit ends only this search
  if (is_needed()) {
    Work initial_work = effort.get_work();
    for ([[maybe_unused]] const auto step : catch_limit(std::move(steps), stopped_by)) {
      work += effort.get_work() - initial_work;
      if (oracle_.get_revision() != revision_) update_bounds();
      if (!is_needed()) break;
      co_yield {};
      initial_work = effort.get_work();
    }
    update_bounds();
  }
  // Between searches this data counts against no memory limit.
  oracle_.release_search_data();
  effort.check();
}

double LevelGrader::get_start_weight() const {
  if (!needs_start_search()) return 1;
  const double gap = compute_distance_gap(level_->start, level_->shortest);
  const double cost = static_cast<double>(start_work_) / kCheapStartWork *
                      std::clamp(gap / kSmallStartGap, 0.25, 2.0);
  return 1 / (1 + cost * cost * cost);
}

double LevelGrader::get_steps_weight() const {
  if (unresolved_count_ == 0) return 1;
  const std::size_t count = resolution_works_.size();
  const Work earlier_work =
      count > kRecentResolutionCount ? resolution_works_[count - kRecentResolutionCount - 1] : 0;
  const double cost = static_cast<double>(steps_work_ - earlier_work) / kRecentResolutionCount /
                      kWorkPerResolvedPosition;
  return 1 / (1 + cost * cost * cost);
}

Strategy LevelGrader::make_strategy(const SearchOptions& options, Effort& effort) {
  constexpr Oracle::QueryKind kKind = Oracle::QueryKind::kDistance;
  std::vector<Position> unresolved;
  for (const Position* position : find_unresolved_positions()) unresolved.push_back(*position);
  std::vector<Strategy> strategies;
  strategies.push_back({run_search(
                            oracle_.search_position(level_->start, options, kKind, effort),
                            [this] { return needs_start_search(); }, start_work_, effort),
                        [this] { return get_start_weight(); }});
  strategies.push_back({run_search(
                            oracle_.search_positions(std::move(unresolved), options, kKind, effort),
                            [this] { return unresolved_count_ > 0; }, steps_work_, effort),
                        [this] { return get_steps_weight(); }});
  const auto get_weight = [this] {
    // A resolved level runs until its searches have ended and freed their memory.
    if (is_resolved()) return 1.0;
    return (needs_start_search() ? get_start_weight() : 0) +
           (unresolved_count_ > 0 ? get_steps_weight() : 0);
  };
  return {interleave_strategies(std::move(strategies), effort), get_weight};
}

void LevelGrader::update_bounds() {
  revision_ = oracle_.get_revision();
  // Upper bounds propagate backwards along the steps, and lower bounds forwards.
  const auto propagate_bounds = [&](const GradedStep& step) {
    if (step.kind == StepKind::kAction) oracle_.insert_route(step.before, {&step.action, 1});
    oracle_.look_up_bounds(step.before);
  };
  std::ranges::for_each(level_->steps.rbegin(), level_->steps.rend(), propagate_bounds);
  std::ranges::for_each(level_->steps, propagate_bounds);

  if (level_->recognised) level_->shortest = oracle_.look_up_bounds(level_->start).distance;
  for (GradedStep& step : level_->steps) {
    const auto look_up_bounds = [&](const Position& position) {
      return step.certain ? oracle_.look_up_bounds(position) : Answer{};
    };
    const Answer before = look_up_bounds(step.before);
    step.distance_before = before.distance;
    step.distance_after = look_up_bounds(step.after).distance;
    step.cost = compute_step_cost(step);
    const std::vector<Action> best = decode_action_mask(step.before, before.best);
    const bool is_best_action =
        step.kind == StepKind::kAction && std::ranges::count(best, step.action) > 0;
    if (!best.empty()) step.best = is_best_action ? step.action : best[0];
  }
  level_->unwinnable = find_unwinnable_transitions(*level_);

  const std::size_t count = find_unresolved_positions().size();
  resolution_works_.insert(resolution_works_.end(),
                           unresolved_count_ - std::min(count, unresolved_count_), steps_work_);
  unresolved_count_ = count;
}

}  // namespace arcsolve
