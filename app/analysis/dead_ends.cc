// The states nearest the start are expanded into a graph, in which those with a path to a goal are
// solvable. If the graph is complete, the others are dead ends. Otherwise they are decided
// individually in breadth-first order, and each plan that is found marks more of them solvable.
#include "app/analysis/dead_ends.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "heuristics/core/level_graph.h"
#include "heuristics/game_witnesses.h"
#include "heuristics/witness_search.h"
#include "portfolio/search_task.h"
#include "solver/search/goal_distances.h"

namespace arcsolve {
namespace {

// The graph grows in stages, because a shallow dead end needs only a small one.
constexpr std::size_t kFirstStageStates = 50'000;
constexpr std::size_t kStageGrowthFactor = 8;
// After each stage, the numbers of static tests and of searches are the graph size divided by
// these, so that each takes about as long as the graph.
constexpr std::size_t kStatesPerStaticTest = 24;
constexpr std::size_t kStatesPerSearch = 25'000;
constexpr std::size_t kStaticTestsPerBatch = 1024;
constexpr Work kWorkPerSearch = 24'000'000;
// The time that is reserved for the goal distances, as a multiple of an extrapolation from the last
// stage. A larger graph has more cache misses per state.
constexpr double kDistanceTimeFactor = 2;

class DeadEndFinder {
 public:
  DeadEndFinder(const Position& position, const SearchOptions& options, Effort& effort)
      : position_(position),
        options_(options),
        effort_(effort),
        graph_(position, StateGraph::Edges::kStore, effort),
        statuses_(effort, 1) {}

  void run(std::span<const Action> known_plan) {
    if (!known_plan.empty()) plans_.emplace_back(0, std::vector(std::from_range, known_plan));
    for (std::size_t max_states = kFirstStageStates; !is_decided();
         max_states *= kStageGrowthFactor) {
      const StateId previous_size = graph_.size();
      const bool can_grow = grow_graph(max_states);
      if (graph_.is_complete()) {
        if (!is_decided()) explain_dead_end(first_undecided_);
        return;
      }
      if (is_decided()) return;
      // If this stage has decided all states of the previous one, the next is likely to decide the
      // remainder at less cost than the tests, so their numbers follow the previous size.
      const bool defers_tests =
          can_grow && max_states > kFirstStageStates && first_undecided_ >= previous_size;
      const StateId test_scale = defers_tests ? previous_size : graph_.size();
      run_static_tests(test_scale / kStatesPerStaticTest);
      run_searches(can_grow ? test_scale / kStatesPerSearch : graph_.size());
      if (!can_grow) return;
    }
  }

  DeadEnds make_result() {
    const bool decided = is_decided();
    if (dead_end_) {
      result_.can_get_stuck = true;
      result_.actions = graph_.extract_actions(*dead_end_);
      result_.is_shortest = decided;
    } else if (decided) {
      result_.can_get_stuck = false;
    }
    result_.safe_depth = decided && !dead_end_ ? kForever : get_undecided_depth() - 1;
    result_.state_count = graph_.size();
    return result_;
  }

 private:
  // The costliest test that has left a state undecided.
  enum class TestStatus : std::uint8_t { kNone, kStatic, kSearch };

  [[nodiscard]] bool is_solvable(StateId id) const {
    return distances_ && id < statuses_.size() && distances_->get_distance(id) != kForever;
  }

  // The minimum depth at which a state may be a dead end.
  int get_undecided_depth() {
    while (is_solvable(first_undecided_)) ++first_undecided_;
    const int ungenerated_depth = std::min(graph_.get_complete_depth() + 1, kForever);
    if (first_undecided_ == graph_.size()) return ungenerated_depth;
    return std::min(ungenerated_depth, graph_.get_depth(first_undecided_));
  }

  // States at this depth or deeper cannot change the result.
  [[nodiscard]] int get_depth_limit() const {
    return dead_end_ ? graph_.get_depth(*dead_end_) : std::max(position_.remaining(), 1);
  }

  bool is_decided() { return get_undecided_depth() >= get_depth_limit(); }

  // A stage decides nothing until its goal distances are known, so their time is reserved.
  [[nodiscard]] bool has_time_to_grow() const {
    return effort_.get_remaining_seconds() >
           kDistanceTimeFactor * distance_seconds_per_state_ * graph_.size();
  }

  // Returns false if the graph reached its time limit, or a third of the memory limit. The
  // remainder is reserved for the goal distances and the searches.
  bool grow_graph(std::size_t max_states) {
    if (distances_ && !has_time_to_grow()) return false;
    distances_.reset();  // first_undecided_ retains their result
    const auto has_memory = [&] { return effort_.memory() < effort_.get_memory_limit() / 3; };
    while (!graph_.is_complete() && graph_.size() < max_states && has_memory() &&
           has_time_to_grow()) {
      graph_.expand_batch();
    }
    const bool is_within_memory = has_memory();
    const Deadline timer;
    statuses_.grow(graph_.size());
    distances_.emplace(graph_, effort_);
    for (const auto& [id, plan] : plans_) add_plan(id, plan);
    distance_seconds_per_state_ = timer.get_elapsed_seconds() / graph_.size();
    return is_within_memory && has_time_to_grow();
  }

  void add_plan(StateId first_id, std::span<const Action> plan) {
    std::vector<std::optional<StateId>> ids;
    for (Position position = graph_.get_position(first_id); const Action action : plan) {
      ids.push_back(graph_.find_position(position));
      position.apply(action);
    }
    for (int distance = 1; !ids.empty(); ids.pop_back(), ++distance) {
      if (ids.back()) distances_->add_path(*ids.back(), distance);
    }
  }

  void record_dead_end(StateId id, std::string reason, Highlights highlights) {
    dead_end_ = id;
    result_.reason = std::move(reason);
    result_.highlights = std::move(highlights);
  }

  // For a state that is known to be a dead end.
  void explain_dead_end(StateId id) {
    record_dead_end(id, "no play from there wins", {});
    if (auto witness = find_witness(graph_.get_position(id), effort_)) {
      record_dead_end(id, witness->reason, witness->highlights);
    }
  }

  // The first state from `id` on that may change the result and has not had the test `test`.
  [[nodiscard]] std::optional<StateId> find_untested(StateId id, TestStatus test) const {
    while (id < graph_.size() && (statuses_[id] >= test || is_solvable(id))) ++id;
    if (id == graph_.size() || graph_.get_depth(id) >= get_depth_limit()) return std::nullopt;
    return id;
  }

  void run_static_tests(std::size_t max_count) {
    for (StateId next_id = first_undecided_; max_count > 0;) {
      std::vector<StateId> ids;
      while (ids.size() < std::min(max_count, kStaticTestsPerBatch)) {
        const std::optional<StateId> id = find_untested(next_id, TestStatus::kStatic);
        if (!id) break;
        ids.push_back(*id);
        next_id = *id + 1;
      }
      if (ids.empty()) return;
      max_count -= ids.size();
      std::vector<std::optional<VerifiedWitness>> witnesses(ids.size());
      effort_.parallel_for(ids.size(), [&](std::size_t index, int /*worker*/) {
        witnesses[index] = find_quick_argument(graph_.get_position(ids[index]), effort_);
      });
      for (std::size_t index = 0; index < ids.size(); ++index) {
        if (witnesses[index]) {
          return record_dead_end(ids[index], witnesses[index]->reason,
                                 witnesses[index]->highlights);
        }
        statuses_[ids[index]] = TestStatus::kStatic;
      }
    }
  }

  void run_searches(std::size_t max_count) {
    for (StateId next_id = first_undecided_; max_count > 0; --max_count) {
      const std::optional<StateId> id = find_untested(next_id, TestStatus::kSearch);
      if (!id) return;
      next_id = *id + 1;
      effort_.check();
      statuses_[*id] = TestStatus::kSearch;
      SearchResult result;
      run_steps(
          search_task(graph_.get_position(*id), {.any_plan = true}, options_, effort_, result),
          effort_, kWorkPerSearch);
      if (result.lower_bound == kForever) record_dead_end(*id, result.reason, result.highlights);
      if (result.actions.empty()) continue;
      plans_.emplace_back(*id, result.actions);
      add_plan(*id, result.actions);
    }
  }

  const Position& position_;
  const SearchOptions& options_;
  Effort& effort_;
  LevelGraph graph_;
  std::optional<GoalDistances> distances_;
  double distance_seconds_per_state_ = 0;  // in the last stage
  MappedArray<TestStatus> statuses_;       // for the states that distances_ covers
  StateId first_undecided_ = 0;            // all states with lower IDs are solvable
  std::vector<std::pair<StateId, std::vector<Action>>> plans_;
  std::optional<StateId> dead_end_;
  DeadEnds result_;
};

}  // namespace

DeadEnds find_dead_ends(const Position& position, std::span<const Action> known_plan,
                        const SearchOptions& options, Effort& effort) {
  std::optional<DeadEndFinder> finder;
  try {
    finder.emplace(position, options, effort).run(known_plan);
  } catch (const LimitReached&) {
    if (!finder) return {};
  }
  return finder->make_result();
}

}  // namespace arcsolve
