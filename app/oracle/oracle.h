// The goal distance and the optimal actions, for any position of one level. A level with few enough
// states gets an exact table. On other levels the oracle searches and caches the bounds.
#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "app/oracle/bounds.h"
#include "games/action_code.h"
#include "games/position.h"
#include "portfolio/solution.h"
#include "solver/core/scheduler.h"

namespace arcsolve {

class BoundsCache;
class BatchProver;
class GoalDistanceTable;

struct Answer {
  Bounds distance;           // within the position's budget
  ActionMask best = 0;       // each starts a plan of distance.upper actions
  ActionMask undecided = 0;  // other actions that may start such a plan
  bool all_best = false;     // whether the distance is exact and no action is undecided
};

// The entries that oracles create in a work directory, as fnmatch(3) patterns.
inline constexpr std::array<std::string_view, 2> kOracleDirectoryEntries = {"*.oracle",
                                                                            "oracle.lock"};

struct TableDetacher {
  void operator()(GoalDistanceTable* table) const;
};
using TableAttachment = std::unique_ptr<GoalDistanceTable, TableDetacher>;

// Thread-safe.
class Oracle {
 public:
  // kShortPlan spends no time on proofs.
  enum class QueryKind : std::uint8_t { kShortPlan, kDistance, kAllBest };

  // With `tabulate` false it never builds a table.
  explicit Oracle(const Position& level, bool tabulate = true);
  ~Oracle();

  // Searches until `query_kind` is resolved for each position, or the limits, which cover the whole
  // batch, are reached. Throws InputError for a position of another level. With `options.work_dir`,
  // it loads the plans and bounds stored there, and saves new ones.
  std::vector<Answer> query_positions(std::span<const Position> positions,
                                      const SearchOptions& options = {},
                                      QueryKind query_kind = QueryKind::kAllBest);
  // The searches of query_positions(), under `effort` instead of options.limits, and ignoring
  // options.work_dir. The cache has each result as soon as it is found. Throws LimitReached after a
  // timeout or an interrupt.
  Steps search_positions(std::vector<Position> positions, SearchOptions options,
                         QueryKind query_kind, Effort& effort);
  // Like search_positions(), but with the portfolio alone, which is faster for one hard position.
  Steps search_position(Position position, SearchOptions options, QueryKind query_kind,
                        Effort& effort);
  // Increases whenever a search adds to the cache or builds the table.
  [[nodiscard]] std::uint64_t get_revision() const { return revision_; }

  // These read only the table and the cache.
  Answer look_up_bounds(const Position& position);
  std::vector<Answer> look_up_bounds(std::span<const Position> positions);

  static bool is_resolved(const Answer& answer, QueryKind query_kind) {
    return query_kind == QueryKind::kAllBest ? answer.all_best : answer.distance.is_exact();
  }

  // The number of states in the table, or 0 without one.
  [[nodiscard]] std::size_t get_table_size() const;
  // Counts the table's memory as `effort`'s for the lifetime of the result. Null if there is no
  // table, another attachment counts it, or it does not fit.
  [[nodiscard]] TableAttachment attach_table(Effort& effort);
  // Frees the heuristic tables and distances that searches keep for later ones.
  void release_search_data();

  // Has the effect of SearchOptions::work_dir, without a query.
  void use_directory(const std::filesystem::path& directory);
  // Saves to that directory now. Changes are otherwise saved periodically and in the destructor.
  void save_changes();

  // `actions` is any sequence that is applicable in `from`. It need not reach a goal.
  void insert_route(const Position& from, std::span<const Action> actions);

  [[nodiscard]] const Position& get_level() const { return level_; }

 private:
  class BatchSearch;

  Steps try_build_table(std::size_t query_count, Effort& effort);
  void record_bounds(const Position& from, int lower, std::span<const Action> plan);
  // Runs the portfolio on `from`, from the cached bounds.
  Steps run_portfolio(Position from, int cost_bound, Algorithm algorithm, SearchOptions options,
                      Effort& effort);
  void require_same_level(const Position& position) const;
  Answer look_up_bounds_locked(const Position& position);
  void save();

  Position level_;
  mutable std::mutex mutex_;
  std::unique_ptr<GoalDistanceTable> table_;
  std::uint64_t query_count_ = 0;
  // Building the table is retried only with at least this state limit and time limit.
  std::uint64_t next_table_states_;
  double next_table_seconds_ = 0;
  std::unique_ptr<BoundsCache> cache_;
  std::optional<std::filesystem::path> cache_path_;  // set by use_directory()
  Deadline next_save_;
  bool is_dirty_ = false;

  // A BatchSearch takes it for the duration of its search, so concurrent ones never share it.
  std::unique_ptr<BatchProver> prover_;
  std::atomic<std::uint64_t> revision_ = 0;
};

}  // namespace arcsolve
