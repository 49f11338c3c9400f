// An anytime planner: runs beam searches for shorter plans for as long as step() is called.
//
// No single evaluator suits every level, so each beam's configuration comes from crossover and
// mutation of those that found the shortest plans. The width grows over time, and some beams start
// after a prefix of the best plan.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "heuristics/core/domain.h"
#include "portfolio/incumbent.h"
#include "solver/core/random.h"
#include "solver/search/beam.h"

namespace arcsolve {

class Planner {
 public:
  Planner(const Position& position, Domain& domain, Incumbent& incumbent, Effort& effort,
          std::uint64_t seed);

  // Advances the current beam by a layer, or begins the next.
  void step();

  [[nodiscard]] int get_beam_count() const { return beam_count_; }
  // Whether a beam was wide enough for every state, so that wider ones would find no new plan.
  [[nodiscard]] bool is_saturated() const { return saturated_; }

 private:
  struct BeamConfiguration {
    EvaluatorWeights weights = kDefaultWeights;
    float diversity_penalty = 0.5F;  // from 0 to 1
    double length = 0;               // of its plan, plus an aging penalty for each later beam
  };

  void begin_beam();
  void end_beam(Search::Status status);
  [[nodiscard]] BeamConfiguration sample_configuration();
  [[nodiscard]] std::size_t choose_beam_width(int length);

  const Position& position_;
  Domain& domain_;
  Incumbent& incumbent_;
  Effort& effort_;
  Random random_;

  std::unique_ptr<LevelSpace> space_;
  int beam_cost_bound_ = 0;  // excludes plan_prefix_
  bool bounded_ = false;
  std::unique_ptr<Beam> beam_;
  BeamConfiguration configuration_;
  std::vector<Action> plan_prefix_;
  std::size_t width_ = 0;

  std::vector<BeamConfiguration> elite_configurations_;  // the best first
  int beam_count_ = 0;
  double total_state_count_ = 0;
  bool saturated_ = false;
};

}  // namespace arcsolve
