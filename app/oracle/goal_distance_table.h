// The exact goal distance, and all optimal actions, of every state that is reachable from a level's
// start.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "games/action_code.h"
#include "generated/games.h"
#include "heuristics/core/level_graph.h"
#include "solver/core/scheduler.h"

namespace arcsolve {

class GoalDistanceTable {
 public:
  struct Entry {
    int distance;  // independent of the budget; kForever if unsolvable
    ActionMask optimal_actions;
  };

  static constexpr std::uint64_t kMaxStates = 16'000'000;

  explicit GoalDistanceTable(int thread_count) : effort_(Effort::make_detached(thread_count)) {}

  // Leaves the table empty if the level has, or is estimated to have, more than `max_states`
  // states. After LimitReached the table must be discarded.
  Steps build(Position level, std::uint64_t max_states, Effort& effort);

  // Counts the built table's memory as `effort`'s until detach(). Returns false instead if it is
  // already attached, or does not fit. Thread-safe.
  bool try_attach(Effort& effort);
  void detach();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  // `position` must be of this level and rule set.
  [[nodiscard]] std::optional<Entry> find(const Position& position) const;

 private:
  template <class... Levels>
  using AnyGame = std::variant<typename Levels::Game...>;

  void compute_entries();

  Effort effort_;
  std::atomic<bool> is_attached_ = false;
  std::optional<LevelGraph> graph_;
  std::optional<WithEachLevel<AnyGame>> game_;
  MappedArray<Entry> entries_{effort_};  // by ID. Here bit i of the mask stands for action index i
};

}  // namespace arcsolve
