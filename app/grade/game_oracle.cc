#include "app/grade/game_oracle.h"

#include <algorithm>

#include "games/position_equality.h"

namespace arcsolve {
namespace {

// Limits on the total search time while the game follows one plan. After the first, the search
// looks only for shorter plans.
constexpr double kAdviceProofTimeoutSeconds = 4;
constexpr double kAdviceSearchTimeoutSeconds = 15;

}  // namespace

std::shared_ptr<Oracle> GameOracle::get_oracle(const Position& level) {
  const std::scoped_lock lock(mutex_);
  if (!oracle_ || !is_same_level(oracle_->get_level(), level))
    oracle_ = std::make_shared<Oracle>(level);
  return oracle_;
}

Answer GameOracle::advise(const std::vector<Position>& positions, bool is_certain,
                          const SearchOptions& options, Oracle::QueryKind query_kind) {
  const std::shared_ptr<Oracle> oracle = get_oracle(positions[0]);
  const Bounds cached_bounds = oracle->look_up_bounds(positions[0]).distance;
  std::unique_lock lock(mutex_);
  const bool on_plan =
      cached_bounds.is_winnable() && cached_bounds.upper < plan_length_ && plan_length_ < kForever;
  if (!on_plan) searched_seconds_ = 0;
  SearchOptions query_options = options;
  // Finding an action that is optimal in several positions requires all optimal actions of each.
  if (positions.size() > 1) query_kind = Oracle::QueryKind::kAllBest;
  const bool is_time_capped = on_plan && query_kind == Oracle::QueryKind::kDistance;
  if (is_time_capped && searched_seconds_ >= kAdviceProofTimeoutSeconds)
    query_kind = Oracle::QueryKind::kShortPlan;
  const double timeout_seconds = kAdviceSearchTimeoutSeconds - searched_seconds_;
  if (is_time_capped)
    query_options.limits.seconds =
        std::min(Deadline(options.limits.seconds).get_remaining_seconds(), timeout_seconds);
  query_options.seed += static_cast<std::uint64_t>(positions[0].used());
  lock.unlock();

  const Deadline timer;
  const std::vector<Answer> answers =
      is_time_capped && timeout_seconds <= 0
          ? std::vector{oracle->look_up_bounds(positions[0])}
          : oracle->query_positions(positions, query_options, query_kind);
  lock.lock();
  searched_seconds_ += timer.get_elapsed_seconds();
  plan_length_ = answers[0].distance.upper;
  lock.unlock();

  Answer combined = answers[0];
  for (const Answer& answer : answers) {
    combined.distance = {std::min(combined.distance.lower, answer.distance.lower),
                         std::max(combined.distance.upper, answer.distance.upper)};
    combined.all_best &= answer.all_best && answer.best == answers[0].best;
    combined.best &= answer.best;
    combined.undecided |= answer.undecided;
  }
  combined.all_best &= combined.distance.is_exact();
  if (combined.best == 0) combined.best = answers[0].best;
  if (combined.best == 0 && !answers[0].distance.is_unwinnable()) {
    combined.best = oracle->look_up_bounds(positions[0].with_budget(std::nullopt)).best;
  }
  const bool in_play = positions[0].outcome() == Outcome::kPlaying;
  return is_certain || !in_play ? combined
                                : Answer{.distance = {1, kForever}, .best = combined.best};
}

}  // namespace arcsolve
