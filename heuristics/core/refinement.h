// Counterexample-guided abstraction refinement. Searches an abstraction; if a path violates the
// safety condition, asks the game's Refiner which untracked entities may make that path spurious,
// tracks those too, and repeats.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "heuristics/core/level_graph.h"
#include "heuristics/core/verified_witness.h"

namespace arcsolve {

struct PrecisionCandidate {
  std::string precision;  // for make_abstraction()
  int cost = 0;           // candidates are tried in order of increasing cost
};

// The game-specific part of refinement. None of it is trusted.
class Refiner {
 public:
  virtual ~Refiner() = default;

  [[nodiscard]] virtual std::vector<PrecisionCandidate> get_initial_candidates() const = 0;
  // Returns finer precisions that may exclude `path`. Their costs are added to that of
  // `abstraction`.
  [[nodiscard]] virtual std::vector<PrecisionCandidate> refine(
      const Abstraction& abstraction, std::span<const Node> path) const = 0;
  // Returns a small estimate of the distance to a win. Most abstractions contain a win, and the
  // search should find it early.
  [[nodiscard]] virtual int estimate_goal_distance(const Abstraction& abstraction,
                                                   Node node) const = 0;

  // Both explain a closed set that contains no win.
  [[nodiscard]] virtual Explanation explain_closed_set(const Abstraction& abstraction,
                                                       const NodeSet& nodes) const = 0;
  [[nodiscard]] virtual Explanation explain_states(const LevelGraph& graph) const = 0;
};

struct ClosedSet {
  std::string precision;
  std::unique_ptr<Abstraction> abstraction;
  NodeSet nodes;

  [[nodiscard]] Witness to_witness() const;
};

// Searches for a closed set in which no move wins or, if `property` is set, in which it always
// holds.
class Refinement {
 public:
  // `work_budget` counts the words of the generated nodes, so the result does not depend on the
  // machine's speed.
  Refinement(const Position& position, const Refiner& refiner, const invariant::Property* property,
             std::int64_t work_budget, Effort& effort);
  ~Refinement();

  [[nodiscard]] bool is_finished() const;
  // Does a few milliseconds of the work.
  std::optional<ClosedSet> step();
  std::optional<ClosedSet> run_to_completion();

 private:
  // A candidate that exceeds one tier's work_limit moves to the next tier. The tiers get about
  // equal work, so neither many small abstractions nor one large one can starve the others.
  struct Tier {
    std::int64_t work_limit;
    std::int64_t work_done = 0;
    std::multimap<int, std::string> candidates_by_cost;
  };
  class Closure;
  struct Attempt;

  void enqueue_candidates(const std::vector<PrecisionCandidate>& candidates, int base_cost);
  void begin_attempt();

  const Position& position_;
  const Refiner& refiner_;
  const invariant::Property* property_;
  std::int64_t remaining_work_;
  Effort& effort_;
  std::array<Tier, 4> tiers_;
  boost::unordered_flat_set<std::string> seen_precisions_;
  std::unique_ptr<Attempt> attempt_;  // the candidate that is being searched
};

}  // namespace arcsolve
