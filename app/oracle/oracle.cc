#include "app/oracle/oracle.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <format>
#include <limits>

#include "app/oracle/batch_search.h"
#include "app/oracle/bounds_cache.h"
#include "app/oracle/goal_distance_table.h"
#include "games/constraint_text.h"
#include "games/position_equality.h"
#include "portfolio/search_task.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

constexpr std::uint64_t kTableDisabled = std::numeric_limits<std::uint64_t>::max();

// A table may cost about as much as the searches that it would have saved.
constexpr std::uint64_t kBaseTableStates = 2'000'000;
constexpr std::uint64_t kTableStatesPerQuery = 10'000;

// The minimum interval between saves, as a multiple of the last save's duration.
constexpr double kSaveIntervalFactor = 20;

constexpr Answer kWonAnswer = {.distance = {0, 0}, .all_best = true};
constexpr Answer kUnwinnableAnswer = {.distance = {kForever, kForever}, .all_best = true};

}  // namespace

Oracle::Oracle(const Position& level, bool tabulate)
    : level_(level.restarted()),
      next_table_states_(tabulate ? 0 : kTableDisabled),
      cache_(std::make_unique<BoundsCache>()) {}

Oracle::~Oracle() {
  try {
    if (is_dirty_) save();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "arcsolve: %s\n", error.what());
  }
}

void Oracle::use_directory(const std::filesystem::path& directory) {
  const std::scoped_lock lock(mutex_);
  const std::filesystem::path file = BoundsCache::make_file_path(directory, level_);
  if (file == cache_path_) return;
  cache_->load(file, level_);
  cache_path_ = file;
}

void Oracle::save_changes() {
  const std::scoped_lock lock(mutex_);
  if (is_dirty_) save();
}

void Oracle::save() {
  const Deadline timer;
  cache_->save(cache_path_.value(), level_);
  is_dirty_ = false;
  next_save_ = Deadline(kSaveIntervalFactor * timer.get_elapsed_seconds());
}

void Oracle::require_same_level(const Position& position) const {
  if (is_same_level(position, level_)) return;
  throw InputError(std::format("the oracle is for {} {}, not {} {}", quote_truncated(level_.name()),
                               format_rules_and_constraints(level_),
                               quote_truncated(position.name()),
                               format_rules_and_constraints(position)));
}

Steps Oracle::try_build_table(std::size_t query_count, Effort& effort) {
  std::unique_lock lock(mutex_);
  query_count_ += query_count;
  const std::uint64_t max_states = std::min(kBaseTableStates + query_count_ * kTableStatesPerQuery,
                                            GoalDistanceTable::kMaxStates);
  const double seconds = effort.get_remaining_seconds();
  if (table_ || max_states < next_table_states_ || seconds < next_table_seconds_) co_return;
  lock.unlock();
  auto table = std::make_unique<GoalDistanceTable>(effort.get_thread_count());
  std::optional<Limit> stopped_by;
  co_yield delegate_to(catch_limit(table->build(level_, max_states, effort), stopped_by));
  lock.lock();
  if (stopped_by == Limit::kTime) {
    next_table_seconds_ = 2 * seconds;
  } else if (stopped_by != Limit::kInterrupt) {
    next_table_states_ = stopped_by || max_states == GoalDistanceTable::kMaxStates
                             ? kTableDisabled
                             : std::min(2 * max_states, GoalDistanceTable::kMaxStates);
  }
  // A concurrent query may have built a table, which may be attached.
  if (!table_ && !stopped_by && table->size() > 0) table_ = std::move(table);
  ++revision_;
}

void Oracle::record_bounds(const Position& from, int lower, std::span<const Action> plan) {
  const std::scoped_lock lock(mutex_);
  cache_->update_lower_bound(from, lower);
  cache_->insert_route(from, plan);
  // Every suffix of an optimal plan is optimal.
  if (plan.empty() && cache_->look_up_bounds(from).distance.is_exact())
    cache_->insert_route(from, cache_->find_plan(from));
  is_dirty_ = cache_path_.has_value();
  ++revision_;
}

Steps Oracle::run_portfolio(Position from, int cost_bound, Algorithm algorithm,
                            SearchOptions options, Effort& effort) {
  SearchTask task = {.algorithm = algorithm};
  {
    const std::scoped_lock lock(mutex_);
    const Bounds bounds = cache_->look_up_bounds(from).distance;
    task.initial_lower_bound = bounds.lower;
    if (bounds.is_winnable() && bounds.upper <= cost_bound)
      task.initial_plan = cache_->find_plan(from);
  }
  const auto on_progress = [&](const Progress& progress) {
    record_bounds(from, progress.lower_bound, progress.actions);
  };
  SearchResult result;
  co_yield delegate_to(search_within(
      from, cost_bound, std::move(task),
      {.seed = options.seed, .heuristic = options.heuristic, .on_progress = on_progress}, effort,
      result));
  record_bounds(from, result.lower_bound, result.actions);
  effort.check();
}

Steps Oracle::search_position(Position position, SearchOptions options, QueryKind query_kind,
                              Effort& effort) {
  if (!look_up_bounds(position).distance.is_exact()) {
    const Algorithm algorithm =
        query_kind == QueryKind::kShortPlan ? Algorithm::kBeam : Algorithm::kAuto;
    co_yield delegate_to(run_portfolio(position, position.remaining(), algorithm, options, effort));
  }
  const Answer answer = look_up_bounds(position);
  if (query_kind != QueryKind::kAllBest || !answer.distance.is_exact()) co_return;
  for (const Action action : decode_action_mask(position, answer.undecided)) {
    const Position next = position.after({&action, 1});
    record_bounds(next, answer.distance.upper - 1, {});
    co_yield delegate_to(
        run_portfolio(next, answer.distance.upper - 1, Algorithm::kAuto, options, effort));
  }
}

Steps Oracle::search_positions(std::vector<Position> positions, SearchOptions options,
                               QueryKind query_kind, Effort& effort) {
  BatchSearch search(*this, positions, options, query_kind, effort);
  co_yield delegate_to(search.run());
}

std::size_t Oracle::get_table_size() const {
  const std::scoped_lock lock(mutex_);
  return table_ ? table_->size() : 0;
}

void TableDetacher::operator()(GoalDistanceTable* table) const { table->detach(); }

TableAttachment Oracle::attach_table(Effort& effort) {
  const std::scoped_lock lock(mutex_);
  return TableAttachment(table_ && table_->try_attach(effort) ? table_.get() : nullptr);
}

void Oracle::release_search_data() {
  const std::scoped_lock lock(mutex_);
  prover_.reset();
}

Answer Oracle::look_up_bounds(const Position& position) {
  const std::scoped_lock lock(mutex_);
  return look_up_bounds_locked(position);
}

std::vector<Answer> Oracle::look_up_bounds(std::span<const Position> positions) {
  std::vector<Answer> answers(positions.size());
  const std::scoped_lock lock(mutex_);
  std::ranges::transform(positions, answers.begin(),
                         [&](const Position& position) { return look_up_bounds_locked(position); });
  return answers;
}

Answer Oracle::look_up_bounds_locked(const Position& position) {
  require_same_level(position);
  if (position.outcome() == Outcome::kWon) return kWonAnswer;
  const auto entry = table_ ? table_->find(position) : std::nullopt;
  const Answer answer =
      entry ? Answer{{entry->distance, entry->distance}, entry->optimal_actions, 0, true}
            : cache_->look_up_bounds(position);
  if (answer.distance.is_unwinnable() || answer.distance.lower > position.remaining())
    return kUnwinnableAnswer;
  if (answer.distance.upper > position.remaining())
    return {.distance = {answer.distance.lower, kForever}};
  return answer;
}

void Oracle::insert_route(const Position& from, std::span<const Action> actions) {
  require_same_level(from);
  static_cast<void>(from.after(actions));  // throws unless they are applicable
  const std::scoped_lock lock(mutex_);
  if (from.outcome() == Outcome::kPlaying) cache_->insert_route(from, actions);
  is_dirty_ = cache_path_.has_value();
}

std::vector<Answer> Oracle::query_positions(std::span<const Position> positions,
                                            const SearchOptions& options, QueryKind query_kind) {
  if (options.work_dir) use_directory(*options.work_dir);
  std::vector<Answer> answers = look_up_bounds(positions);
  std::vector<Position> unresolved;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    if (!is_resolved(answers[index], query_kind)) unresolved.push_back(positions[index]);
  }
  if (unresolved.empty()) return answers;
  Effort effort(options.limits);
  std::optional<Limit> stopped_by;
  run_steps(
      catch_limit(search_positions(std::move(unresolved), options, query_kind, effort), stopped_by),
      effort);
  answers = look_up_bounds(positions);

  const std::scoped_lock lock(mutex_);
  if (is_dirty_ && (next_save_.has_passed() || std::isinf(next_save_.get_remaining_seconds())))
    save();
  return answers;
}

}  // namespace arcsolve
