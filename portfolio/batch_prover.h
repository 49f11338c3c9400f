// Iterative deepening from many positions of one level, which keeps its heuristic tables and
// distances between batches. Each iteration takes the queries that a slightly higher cost bound
// than the last might resolve. The distances found nearer the goal then prune the searches from
// farther.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "heuristics/core/domain.h"
#include "solver/core/scheduler.h"
#include "solver/search/multi_source_bfs.h"

namespace arcsolve {

// Requests the goal distance of `position`, if it is at most `cost_bound`.
struct DistanceQuery {
  Position position;
  int lower;  // the known lower bound; at most `cost_bound`
  int cost_bound;
  bool has_plan;  // whether a plan longer than `cost_bound` is known, or none is needed
};

// No plan from `from` is shorter than `lower`. `plan` wins, unless it is empty.
using BoundsCallback =
    std::function<void(const Position& from, int lower, std::span<const Action> plan)>;

// Not thread-safe. Ignores the positions' budgets. Attach get_effort() to a job's before any
// search.
class BatchProver {
 public:
  // Throws InputError for an unknown heuristic.
  BatchProver(Position level, std::string heuristic, int thread_count);

  [[nodiscard]] Effort& get_effort() { return effort_; }
  [[nodiscard]] const std::string& get_heuristic() const { return heuristic_; }
  // False if a limit has damaged the stored distances. It must then be discarded.
  [[nodiscard]] bool is_valid() const;

  // Searches for any plan with narrow beams and, if they fail, for a fast unsolvability witness.
  // Runs once per position.
  void probe_solvability(const DistanceQuery& query, const BoundsCallback& on_bounds);

  // Makes progress on some of `queries`, of which one must have a lower bound of at most
  // MultiSourceBfs::kMaxCostBound.
  Steps advance(std::vector<DistanceQuery> queries, BoundsCallback on_bounds);
  // Includes the iterations that a limit has stopped.
  [[nodiscard]] int get_iteration_count() const { return iteration_count_; }
  // Of the last finished iteration.
  [[nodiscard]] std::uint64_t get_last_state_count() const { return last_state_count_; }

 private:
  [[nodiscard]] AnyKey get_key(const Position& position) const {
    return spaces_[0]->pack_key(position);
  }
  // A query uses the relaxed space until that yields a plan that does not replay.
  [[nodiscard]] bool is_relaxed(const Position& position) const {
    return !exact_positions_.contains(get_key(position));
  }
  void reset_domain(std::span<const std::string_view> tables);
  void evict_stale_tables();
  // Each returns whether it made progress. Their sources are, in order: earlier iterations, the
  // existing heuristic tables, and a beam search.
  bool look_up_bounds(const DistanceQuery& query, const BoundsCallback& on_bounds);
  bool evaluate_heuristic(const DistanceQuery& query, const BoundsCallback& on_bounds);
  bool run_beam(const DistanceQuery& query, std::size_t width, bool satisficing,
                const BoundsCallback& on_bounds);
  // Returns a plan of `length` actions through states with exact distances. In the relaxed space
  // there may be none that replays.
  [[nodiscard]] std::optional<std::vector<Action>> extract_plan(bool relaxed, const Position& from,
                                                                int length) const;
  [[nodiscard]] int choose_cost_bound(int min_lower_bound, std::size_t query_count) const;
  Steps run_iteration(std::span<const MultiSourceBfs::Source> sources, bool relaxed);

  Position level_;
  std::string heuristic_;
  Effort effort_;
  std::unique_ptr<Domain> domain_;
  // Exact, then relaxed.
  std::array<std::unique_ptr<LevelSpace>, 2> spaces_;
  std::array<std::optional<MultiSourceBfs>, 2> searches_;
  boost::unordered_flat_set<AnyKey> evaluated_positions_;
  boost::unordered_flat_set<AnyKey> probed_positions_;
  boost::unordered_flat_set<AnyKey> exact_positions_;
  std::vector<int> last_use_iterations_;  // by table
  Random random_{0};
  int iteration_count_ = 0;
  int last_cost_bound_ = 0;
  std::uint64_t last_state_count_ = 0;
};

}  // namespace arcsolve
