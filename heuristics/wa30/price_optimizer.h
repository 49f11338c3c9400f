// Finds prices that prune many of the states that a search is about to generate. Any prices are
// sound, so nothing here needs to be trusted, or exact.
//
// Prices are the Lagrange multipliers of a flow of agents and doughnuts through time. Each
// iteration of gradient ascent computes the agents' values backwards in time, then lets the sampled
// states' agents flow forwards along near-optimal moves. Where they pick up more doughnuts than the
// cell has, the price falls; where doughnuts are in surplus, it rises.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "heuristics/wa30/price_flow.h"
#include "heuristics/wa30/price_terms.h"
#include "solver/core/abseil.h"

namespace arcsolve::wa30 {

using StateSampler = absl::FunctionRef<std::vector<State>(std::size_t count)>;

// States, as the terms of their slacks.
class Samples {
 public:
  explicit Samples(const Level& level)
      : term_indexer_(level), stride_(1 + level.start.mole_count + level.start.doughnut_count) {}

  [[nodiscard]] std::size_t size() const { return terms_.size() / stride_; }
  std::span<const TermIndex> operator[](std::size_t index) const {
    return {&terms_[index * stride_], stride_};
  }

  // An empty list for the same level.
  [[nodiscard]] Samples make_empty() const { return {term_indexer_, stride_}; }

  void add(const State& state) { add(StateTerms(term_indexer_, state).get_terms()); }
  void add(std::span<const TermIndex> terms) {
    terms_.insert(terms_.end(), terms.begin(), terms.end());
    terms_.insert(terms_.end(), stride_ - terms.size(), term_indexer_.get_zero_term());
  }

 private:
  Samples(TermIndexer term_indexer, std::size_t stride)
      : term_indexer_(term_indexer), stride_(stride) {}

  TermIndexer term_indexer_;
  std::size_t stride_;
  std::vector<TermIndex> terms_;
};

struct OptimizerOptions {
  int iteration_count = 0;
  // The samples closest to being pruned have the largest weights. Until some are pruned, those at
  // this quantile do.
  float quantile = 0.95F;
  float kernel_width = 0.3F;  // of those weights, in standard deviations
  float min_flow = 2e-5F;     // per agent; a larger value is faster and less accurate
  float temperature = 0.8F;   // the initial maximum value loss of a move that receives flow
};

// Holds one table of prices, for states with `actions` remaining.
class PriceOptimizer {
 public:
  static std::size_t estimate_bytes(const Level& level, int actions);

  PriceOptimizer(const Level& level, RuleSet rules, int actions, Effort& effort);

  void load(const PriceTable& table) { terms_.load(table); }
  [[nodiscard]] PriceTable make_table();

  // Keeps the prices that pruned the most samples, or else the last. Returns how many those prune.
  std::size_t optimize(const Samples& samples, OptimizerOptions options);

  // Each sample's slack, in actions.
  void compute_slacks(const Samples& samples, std::vector<float>& slacks);

 private:
  void compute_band_masks(const Samples& samples);
  void evaluate(bool within_bands);
  // Returns the number of negative slacks.
  std::size_t sum_contributions(const Samples& samples, std::vector<float>& slacks) const;
  void compute_sample_weights(OptimizerOptions options);
  void run_gradient_step(const Samples& samples, OptimizerOptions options, float progress);

  const Level& level_;
  int actions_;
  Effort& effort_;
  MemoryReservation memory_;
  TermIndexer term_indexer_;
  RelaxedTurn<ShortPrice> turn_;
  PriceTerms terms_;
  Slices<ShortPrice> prices_;
  Slices<ShortPrice> values_;
  PriceFlow flow_;
  std::vector<std::uint8_t> band_masks_;  // by remaining turns and choice: reachable from samples
  std::vector<CellIndex> goal_cells_;     // of the goal state of maximum price
  float max_goal_value_ = 0;
  std::vector<float> contributions_;  // by term
  std::vector<float> slacks_;         // by sample
  std::vector<float> weights_;
};

}  // namespace arcsolve::wa30
