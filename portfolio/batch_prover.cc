#include "portfolio/batch_prover.h"

#include <algorithm>
#include <utility>

#include "heuristics/game_witnesses.h"
#include "heuristics/make_domain.h"
#include "solver/search/beam.h"

namespace arcsolve {
namespace {

constexpr std::size_t kFastBeamWidth = 12;  // finds some plan within milliseconds
constexpr std::size_t kProbeBeamWidth = 128;
constexpr int kMaxBeamCostBound = 1000;

// An iteration whose cost bound exceeds a query's distance is many times larger than one whose
// bound does not. So the increment is large only while iterations are cheap, or for a query whose
// cost_bound is more than kMaxNearQueryGap above the iteration's.
constexpr int kLargeBoundIncrement = 3;
constexpr std::uint64_t kCheapStatesPerQuery = 5'000;
constexpr int kMaxNearQueryGap = 3;

constexpr int kTableLifetimeIterations = 3;

}  // namespace

BatchProver::BatchProver(Position level, std::string heuristic, int thread_count)
    : level_(std::move(level)),
      heuristic_(std::move(heuristic)),
      effort_(Effort::make_detached(thread_count)) {
  reset_domain({});
}

bool BatchProver::is_valid() const {
  return std::ranges::all_of(searches_, [](auto& search) { return !search || search->is_valid(); });
}

void BatchProver::reset_domain(std::span<const std::string_view> tables) {
  std::unique_ptr<Domain> domain = make_domain(level_, heuristic_, effort_);
  for (const std::string_view table : tables) static_cast<void>(domain->import_table(table));
  decltype(spaces_) spaces;
  for (const bool relaxed : {false, true}) {
    spaces[relaxed] = domain->create_space(level_, {.bounded = true, .relaxed = relaxed});
  }
  spaces_ = std::move(spaces);
  domain_ = std::move(domain);
}

// Stale tables cost time, since an iteration begins by evaluating every table of the domain.
void BatchProver::evict_stale_tables() {
  const std::vector<std::string_view> tables = domain_->get_learned_tables();
  last_use_iterations_.resize(tables.size(), iteration_count_);
  std::vector<std::string_view> retained_tables;
  std::vector<int> retained_last_uses;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    if (iteration_count_ - last_use_iterations_[table] >= kTableLifetimeIterations) continue;
    retained_tables.push_back(tables[table]);
    retained_last_uses.push_back(last_use_iterations_[table]);
  }
  if (4 * retained_tables.size() >= 3 * tables.size()) return;
  reset_domain(retained_tables);
  last_use_iterations_ = std::move(retained_last_uses);
}

bool BatchProver::run_beam(const DistanceQuery& query, std::size_t width, bool satisficing,
                           const BoundsCallback& on_bounds) {
  const Position from = query.position.with_budget(std::nullopt);
  domain_->configure_evaluator({.width = width, .satisficing = satisficing}, from);
  const std::unique_ptr<LevelSpace> space = domain_->create_beam_space(from, false);
  // Without a known plan, one that exceeds max_cost is still useful.
  const int max_cost = std::min(query.cost_bound, kMaxBeamCostBound);
  Beam beam(*space, query.has_plan ? max_cost : 2 * max_cost, {width, satisficing ? 0 : kScoreUnit},
            effort_);
  if (beam.run() != Search::Status::kWon) return false;
  on_bounds(query.position, query.lower,
            find_path_actions(*space, from, beam.winning_path()).value());
  return true;
}

void BatchProver::probe_solvability(const DistanceQuery& query, const BoundsCallback& on_bounds) {
  if (probed_positions_.contains(get_key(query.position))) return;
  const bool has_plan = query.has_plan || run_beam(query, kFastBeamWidth, false, on_bounds);
  const bool found = run_beam(query, kProbeBeamWidth, false, on_bounds) || has_plan ||
                     run_beam(query, kProbeBeamWidth, true, on_bounds);
  probed_positions_.insert(get_key(query.position));
  if (!found && find_quick_argument(query.position, effort_)) {
    on_bounds(query.position, kForever, {});
  }
}

std::optional<std::vector<Action>> BatchProver::extract_plan(bool relaxed, const Position& from,
                                                             int length) const {
  constexpr int kMaxRelaxedSteps = 20'000;
  const LevelSpace& space = *spaces_[relaxed];
  int step_count = 0;
  std::vector<Action> plan;
  const auto extend_plan = [&](const auto& self, const Position& position,
                               int remaining_cost) -> bool {
    for (const Action action : position.actions()) {
      if (space.is_relaxed() && ++step_count > kMaxRelaxedSteps) return false;
      const Position next = position.after({&action, 1});
      plan.push_back(action);
      if (next.outcome() == Outcome::kWon) return true;
      if (searches_[relaxed]->find_exact_distance(space.pack_key(next)) == remaining_cost - 1 &&
          self(self, next, remaining_cost - 1))
        return true;
      plan.pop_back();
    }
    return false;
  };
  return extend_plan(extend_plan, from, length) ? std::optional(plan) : std::nullopt;
}

bool BatchProver::look_up_bounds(const DistanceQuery& query, const BoundsCallback& on_bounds) {
  const bool relaxed = is_relaxed(query.position);
  if (!searches_[relaxed]) return false;
  const MultiSourceBfs& search = *searches_[relaxed];
  const LevelSpace& space = *spaces_[relaxed];
  const AnyKey key = space.pack_key(query.position);
  const int lower = search.find_lower_bound(key);
  if (!search.find_exact_distance(key)) {
    if (lower > query.lower) on_bounds(query.position, lower, {});
    return lower > query.lower;
  }
  effort_.check();
  const Position from = query.position.with_budget(std::nullopt);
  const auto plan = lower >= query.lower ? extract_plan(relaxed, from, lower) : std::nullopt;
  if (!plan) exact_positions_.insert(get_key(from));
  on_bounds(from, lower, plan.value_or(std::vector<Action>()));
  for (const Action action : from.actions()) {
    const Position next = from.after({&action, 1});
    if (next.outcome() == Outcome::kPlaying &&
        search.find_exact_distance(space.pack_key(next)) != lower - 1) {
      on_bounds(next, lower, {});  // it is on no shortest path
    }
  }
  return true;
}

bool BatchProver::evaluate_heuristic(const DistanceQuery& query, const BoundsCallback& on_bounds) {
  effort_.check();
  if (!evaluated_positions_.insert(get_key(query.position)).second) return false;
  constexpr Work kEvaluationWork = 2000;
  effort_.add_work(kEvaluationWork);
  const auto space = domain_->create_space(query.position, {.bounded = true, .sets = false});
  space->use_tables(domain_->get_best_tables(0));
  const int max_cost = std::min(query.cost_bound, MultiSourceBfs::kMaxCostBound);
  on_bounds(query.position, std::min(space->compute_start_bound(max_cost), max_cost + 1), {});
  return true;
}

int BatchProver::choose_cost_bound(int min_lower_bound, std::size_t query_count) const {
  // Queries slightly below the last cost bound get no separate iteration.
  const int previous_cost_bound =
      min_lower_bound + kLargeBoundIncrement >= last_cost_bound_ ? last_cost_bound_ : 0;
  const int bound_increment =
      last_state_count_ < kCheapStatesPerQuery * query_count ? kLargeBoundIncrement : 1;
  return std::min(std::max(min_lower_bound - 1, previous_cost_bound) + bound_increment,
                  MultiSourceBfs::kMaxCostBound);
}

Steps BatchProver::run_iteration(std::span<const MultiSourceBfs::Source> sources, bool relaxed) {
  LevelSpace& space = *spaces_[relaxed];
  if (!searches_[relaxed]) searches_[relaxed].emplace(space.get_layout(), effort_);
  MultiSourceBfs& search = *searches_[relaxed];
  const auto sample_frontier = [&](std::size_t count) {
    std::vector<Position> positions;
    positions.reserve(count);
    while (positions.size() < count) {
      positions.push_back(space.to_position(search.sample_frontier(random_)));
    }
    return positions;
  };
  ++iteration_count_;
  domain_->begin_iteration();
  for (search.begin_iteration(sources); search.get_remaining_cost() > 0;) {
    if (const std::uint64_t key_count = search.count_frontier_keys(); key_count > 0) {
      const TableChoice choice =
          domain_->choose_tables(sample_frontier, key_count, search.get_remaining_cost());
      last_use_iterations_.resize(domain_->get_learned_tables().size(), iteration_count_);
      for (const std::uint32_t table : choice) last_use_iterations_[table] = iteration_count_;
      space.use_tables(choice);
    }
    search.expand_layer(space);
    co_yield {};
  }
  while (search.propagate_layer(space)) co_yield {};
  last_state_count_ = search.get_iteration_state_count();
}

Steps BatchProver::advance(std::vector<DistanceQuery> queries, BoundsCallback on_bounds) {
  domain_->prepare_bound();
  evict_stale_tables();
  bool made_progress = false;
  for (const DistanceQuery& query : queries) {
    made_progress |= look_up_bounds(query, on_bounds) || evaluate_heuristic(query, on_bounds);
  }
  if (made_progress) co_return;

  const DistanceQuery& nearest = *std::ranges::min_element(queries, {}, &DistanceQuery::lower);
  const bool relaxed = is_relaxed(nearest.position);
  const int cost_bound = last_cost_bound_ = choose_cost_bound(nearest.lower, queries.size());
  std::erase_if(queries, [&](const DistanceQuery& query) {
    const bool is_near =
        std::min(query.cost_bound, MultiSourceBfs::kMaxCostBound) - cost_bound <= kMaxNearQueryGap;
    return query.lower + (is_near ? 0 : kLargeBoundIncrement - 1) > cost_bound ||
           is_relaxed(query.position) != relaxed;
  });
  if (queries.empty()) co_return;
  std::vector<MultiSourceBfs::Source> sources;
  sources.reserve(queries.size());
  for (const DistanceQuery& query : queries) {
    sources.push_back(
        {spaces_[relaxed]->pack_key(query.position),
         std::min({cost_bound, query.cost_bound, query.lower + kLargeBoundIncrement - 1})});
  }
  co_yield delegate_to(run_iteration(sources, relaxed));
  for (std::size_t index = 0; index < queries.size(); ++index) {
    // A source that the heuristic has pruned is not stored.
    if (!searches_[relaxed]->find_exact_distance(sources[index].key)) {
      on_bounds(queries[index].position, sources[index].cost_bound + 1, {});
    }
    look_up_bounds(queries[index], on_bounds);
  }
}

}  // namespace arcsolve
