#include "app/oracle/batch_search.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

namespace arcsolve {
namespace {

constexpr std::size_t kMaxSmallBatchSize = 4;
// The portfolio is faster for a few hard positions, so a small batch gets multi-source iterations
// only up to this size per position, and for a fraction of the time.
constexpr std::uint64_t kIterationStatesPerPosition = 100'000;
constexpr double kSmallBatchTimeFraction = 0.3;
constexpr double kTableTimeFraction = 0.8;
// Relative to the searches' 1.
constexpr double kSmallBatchTableWeight = 3;
constexpr double kLargeBatchTableWeight = 0.3;
// The weight of the beams that give a large batch its upper bounds; the iterations have 1.
constexpr double kPlanSearchWeight = 0.02;

}  // namespace

Oracle::BatchSearch::BatchSearch(Oracle& oracle, std::span<const Position> positions,
                                 const SearchOptions& options, QueryKind query_kind, Effort& effort)
    : oracle_(oracle),
      options_(options),
      query_kind_(query_kind),
      effort_(effort),
      on_bounds_(std::bind_front(&Oracle::record_bounds, &oracle)) {
  for (const Position& position : positions) unresolved_.push_back(&position);
  const std::scoped_lock lock(oracle.mutex_);
  prover_ = std::move(oracle.prover_);
  if (prover_ && (prover_->get_heuristic() != options.heuristic ||
                  prover_->get_effort().get_thread_count() != effort.get_thread_count())) {
    prover_.reset();
  }
}

Oracle::BatchSearch::~BatchSearch() {
  const std::scoped_lock lock(oracle_.mutex_);
  if (prover_) oracle_.prover_ = std::move(prover_);
}

std::vector<DistanceQuery> Oracle::BatchSearch::collect_queries() {
  const std::scoped_lock lock(oracle_.mutex_);
  // Along an action sequence, upper bounds propagate backwards and lower bounds forwards.
  for (const Position* position : std::views::reverse(unresolved_))
    oracle_.look_up_bounds_locked(*position);
  std::vector<DistanceQuery> queries;
  std::erase_if(unresolved_, [&](const Position* position) {
    const Answer answer = oracle_.look_up_bounds_locked(*position);
    const auto [lower, upper] = answer.distance;
    if (is_resolved(answer, query_kind_)) return true;
    if (lower < upper) {
      queries.push_back({*position, lower, upper == kForever ? position->remaining() : upper - 1,
                         upper < kForever});
      return false;
    }
    for (const Action action : decode_action_mask(*position, answer.undecided)) {
      queries.push_back({position->after({&action, 1}), std::max(upper - 1, 1), upper - 1, true});
    }
    return false;
  });
  return queries;
}

Steps Oracle::BatchSearch::run_with_prover(Steps steps, double time_fraction) {
  Effort effort(effort_, {.time_fraction = time_fraction});
  if (!prover_ || prover_->get_effort().memory() > effort.get_memory_limit() / 2) {
    prover_.reset();
    prover_ = std::make_unique<BatchProver>(oracle_.level_, options_.heuristic,
                                            effort.get_thread_count());
  }
  std::optional<Limit> stopped_by;
  {
    const ScopedAttachment attachment(prover_->get_effort(), effort);
    co_yield delegate_to(catch_limit(std::move(steps), stopped_by));
  }
  if (stopped_by == Limit::kMemory || !prover_->is_valid()) prover_.reset();
  effort_.check();
}

Steps Oracle::BatchSearch::find_plans() {
  for (const DistanceQuery& query : collect_queries()) {
    const Bounds cached_bounds = oracle_.look_up_bounds(query.position).distance;
    if (query.has_plan || cached_bounds.is_winnable() || cached_bounds.is_unwinnable()) continue;
    prover_->probe_solvability(query, on_bounds_);
    co_yield {};
  }
}

Steps Oracle::BatchSearch::run_iterations(bool is_small) {
  // The size of an earlier batch's last iteration says nothing about this batch.
  const int initial_iteration_count = prover_->get_iteration_count();
  while (true) {
    std::vector<DistanceQuery> queries = collect_queries();
    std::erase_if(queries, [](const DistanceQuery& query) {
      return query.lower > MultiSourceBfs::kMaxCostBound;
    });
    const bool is_too_large =
        is_small && prover_->get_iteration_count() > initial_iteration_count &&
        prover_->get_last_state_count() > kIterationStatesPerPosition * unresolved_.size();
    if (queries.empty() || is_too_large) co_return;
    co_yield delegate_to(prover_->advance(std::move(queries), on_bounds_));
    effort_.check();
    co_yield {};
  }
}

// The table serves later queries too, so its construction continues once this batch is resolved.
Steps Oracle::BatchSearch::run() {
  const std::vector<const Position*> positions = unresolved_;
  const bool is_small = positions.size() <= kMaxSmallBatchSize;
  if (is_small) co_yield delegate_to(run_with_prover(find_plans(), 1));
  const TableAttachment table_attachment = oracle_.attach_table(effort_);
  const bool had_table = oracle_.get_table_size() > 0;
  const auto is_resolved_now = [&](const Position* position) {
    return is_resolved(oracle_.look_up_bounds(*position), query_kind_);
  };
  Effort table_effort(effort_, {.time_fraction = kTableTimeFraction});
  std::vector<Strategy> strategies;
  strategies.push_back({oracle_.try_build_table(positions.size(), table_effort), [=] {
                          return is_small ? kSmallBatchTableWeight : kLargeBatchTableWeight;
                        }});
  strategies.push_back({run_searches(is_small), [&] {
                          const bool has_new_table = !had_table && oracle_.get_table_size() > 0;
                          return has_new_table && std::ranges::all_of(positions, is_resolved_now)
                                     ? 0.0
                                     : 1.0;
                        }});
  co_yield delegate_to(interleave_strategies(std::move(strategies), effort_));
}

Steps Oracle::BatchSearch::run_searches(bool is_small) {
  std::vector<Strategy> strategies;
  if (query_kind_ != QueryKind::kShortPlan) strategies.push_back({run_iterations(is_small)});
  strategies.push_back({find_plans(), [] { return kPlanSearchWeight; }});
  co_yield delegate_to(run_with_prover(interleave_strategies(std::move(strategies), effort_),
                                       is_small ? kSmallBatchTimeFraction : 1));
  if (collect_queries().empty()) co_return;

  // The portfolio needs at least half of the memory.
  if (prover_ && prover_->get_effort().memory() > effort_.get_free_memory() / 2) prover_.reset();
  std::optional<ScopedAttachment> prover_attachment;
  if (prover_) prover_attachment.emplace(prover_->get_effort(), effort_);
  const auto search_position = [&](std::size_t job, Effort& job_effort) {
    return oracle_.search_position(*unresolved_[job], options_, query_kind_, job_effort);
  };
  co_yield delegate_to(run_jobs(unresolved_.size(), search_position, effort_));
}

}  // namespace arcsolve
