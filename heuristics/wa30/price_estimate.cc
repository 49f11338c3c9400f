#include "heuristics/wa30/price_estimate.h"

#include <utility>
#include <vector>

namespace arcsolve::wa30 {
namespace {

constexpr std::size_t kMinEstimateBeamWidth = 1000;
constexpr int kMaxEstimateHorizon = 300;
constexpr int kHorizonMargin = 16;

Level remove_thieves(Level level) {
  level.start.mole_count = level.start.helper_count;
  return level;
}

}  // namespace

PriceEstimate::PriceEstimate(Level level, RuleSet rules, Effort& effort)
    : level_(remove_thieves(std::move(level))),
      rules_(rules),
      effort_(effort),
      term_indexer_(level_),
      matrix_(level_, effort) {}

void PriceEstimate::begin_beam(const State& start, std::size_t width) {
  is_active_ = false;
  if (width < kMinEstimateBeamWidth ||
      16 * PriceOptimizer::estimate_bytes(level_, kMaxEstimateHorizon) > effort_.get_memory_limit())
    return;
  if (!contributions_) contributions_.emplace(level_, rules_);
  // Optimization should take about as long as the beam itself.
  optimization_interval_ = std::clamp(static_cast<int>(20 * kMinEstimateBeamWidth / width), 2, 6);
  layer_count_ = 0;

  table_ = start_table_.empty() ? make_distance_prices(level_, rules_, 2, 2) : start_table_;
  // Each table costs time for every turn of the horizon, and optimization only raises the estimate.
  contributions_->begin(table_);
  for (horizon_ = 0; horizon_ < kMaxEstimateHorizon &&
                     contributions_->compute_slack({term_indexer_, start}) < 0;) {
    contributions_->advance_to(++horizon_);
  }
  horizon_ =
      std::min((start_table_.empty() ? 2 * horizon_ : horizon_ + horizon_ / 8) + 2 * kHorizonMargin,
               kMaxEstimateHorizon);
  for (int lane = 0; lane < kTableCount; ++lane) insert_table(table_);
  is_active_ = true;
  do {
    median_estimate_ = static_cast<int>(estimate_remaining_cost(start));
  } while (median_estimate_ + kHorizonMargin < horizon_ &&
           optimize({&start, 1}, median_estimate_ + 2 + median_estimate_ / 32));
  if (start_table_.empty()) start_table_ = table_;
}

void PriceEstimate::advance_layer(StateSampler sample) {
  if (!is_active_) return;
  --median_estimate_;
  if (++layer_count_ % optimization_interval_ != 0) return;
  const std::vector<State> samples = sample(512);
  std::vector<float> estimates;
  estimates.reserve(samples.size());
  for (const State& state : samples) estimates.push_back(estimate_remaining_cost(state));
  std::ranges::sort(estimates);
  median_estimate_ = static_cast<int>(estimates[estimates.size() / 2]);
  horizon_ = std::min(horizon_, median_estimate_ + kHorizonMargin);
  if (median_estimate_ > 0 && median_estimate_ < horizon_) optimize(samples, median_estimate_);
}

bool PriceEstimate::optimize(std::span<const State> samples, int actions) {
  Samples terms(level_);
  for (const State& state : samples) terms.add(state);
  PriceOptimizer optimizer(level_, rules_, actions, effort_);
  optimizer.load(table_);
  if (optimizer.optimize(terms, {.iteration_count = 40, .quantile = 0.5, .kernel_width = 2}) == 0)
    return false;
  table_ = optimizer.make_table();
  insert_table(table_);
  return true;
}

void PriceEstimate::insert_table(const PriceTable& table) {
  matrix_.set_by_turns(next_lane_, table, horizon_, *contributions_);
  next_lane_ = (next_lane_ + 1) % kTableCount;
}

}  // namespace arcsolve::wa30
