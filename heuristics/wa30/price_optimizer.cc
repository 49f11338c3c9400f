#include "heuristics/wa30/price_optimizer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "solver/core/bits.h"
#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {
namespace {

// The step size and the temperature decay over the iterations, to these fractions.
constexpr float kFinalTemperatureFactor = 0.27F;
constexpr float kFinalStepSizeFactor = 0.15F;

// The cost of an iteration, per remaining action.
constexpr Work kWorkPerSlice = 20;

// Quantiles are taken from no more samples than this.
constexpr std::size_t kMaxQuantileSamples = 128;

MemoryReservation make_optimizer_reservation(std::size_t bytes, Effort& effort) {
  MemoryReservation memory(effort);
  memory.set_bytes(bytes);
  return memory;
}

Board shift_by_cell_delta(const Board& cells, int step) {
  if (step == 0) return cells;
  return cells.get_shifted(step == -kSide  ? kUp
                           : step == kSide ? kDown
                           : step < 0      ? kLeft
                                           : kRight);
}

// The offset of the load of an agent in that plane, or nothing.
std::optional<Direction> find_plane_load_offset(int plane) {
  const int carry_state =
      plane < kPlayerPlaneCount ? plane - 4 : (plane - kPlayerPlaneCount) % kMolePlaneCount;
  return carry_state >= 0 && carry_state < Mole::kEmpty
             ? std::optional(static_cast<Direction>(carry_state))
             : std::nullopt;
}

}  // namespace

std::size_t PriceOptimizer::estimate_bytes(const Level& level, int actions) {
  constexpr std::size_t kBytesPerCell = sizeof(ShortPrice) * (kValuePlaneCount + kPricePlaneCount) +
                                        sizeof(float) * 5 * kPricePlaneCount;
  return kBytesPerCell * count_plane_cells(level) * (actions + 4);
}

PriceOptimizer::PriceOptimizer(const Level& level, RuleSet rules, int actions, Effort& effort)
    : level_(level),
      actions_(actions),
      effort_(effort),
      memory_(make_optimizer_reservation(estimate_bytes(level, actions), effort)),
      term_indexer_(level),
      turn_(level, rules),
      terms_(level, rules, actions),
      prices_(actions + 1, kPricePlaneCount, turn_.get_cell_count()),
      values_(actions + 1, kValuePlaneCount, turn_.get_cell_count()),
      flow_(turn_, actions),
      band_masks_((actions + 1) * turn_.get_choices().size()),
      contributions_(term_indexer_.get_term_count()) {
  turn_.set_final_values(values_.get_plane(0, 0));
}

PriceTable PriceOptimizer::make_table() {
  terms_.write_prices(prices_);
  return terms_.to_table(prices_);
}

std::size_t PriceOptimizer::optimize(const Samples& samples, OptimizerOptions options) {
  compute_band_masks(samples);
  terms_.reset_momentum();
  std::size_t max_pruned_count = 0;
  for (int iteration = 0; iteration < options.iteration_count && max_pruned_count < samples.size();
       ++iteration) {
    effort_.check();
    effort_.add_work(kWorkPerSlice * actions_);
    if (iteration > 0)
      run_gradient_step(
          samples, options,
          static_cast<float>(iteration) / static_cast<float>(options.iteration_count));
    evaluate(true);
    if (const std::size_t pruned_count = sum_contributions(samples, slacks_);
        pruned_count > 0 && pruned_count >= max_pruned_count) {
      max_pruned_count = pruned_count;
      terms_.save_snapshot();
    }
  }
  if (max_pruned_count > 0) terms_.restore_snapshot();
  return max_pruned_count;
}

void PriceOptimizer::compute_slacks(const Samples& samples, std::vector<float>& slacks) {
  evaluate(false);
  sum_contributions(samples, slacks);
}

void PriceOptimizer::compute_band_masks(const Samples& samples) {
  const int cell_count = term_indexer_.get_cell_count();
  const std::vector<RelaxedChoice>& choices = turn_.get_choices();
  std::array<Board, kValuePlaneCount> current;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    for (const TermIndex term : samples[index].first(1 + level_.start.mole_count)) {
      if (term >= cell_count && term != term_indexer_.get_zero_term())
        current[term / cell_count - 1] |= Board::from_cell(term % cell_count);
    }
  }
  run_vectorized([&] {
    for (int remaining_turns = actions_; remaining_turns > 0; --remaining_turns) {
      std::array<Board, kValuePlaneCount> next;
      for (std::size_t choice = choices.size(); choice-- > 0;) {
        const Board reached = current[choices[choice].plane];
        std::uint8_t& band_mask = band_masks_[remaining_turns * choices.size() + choice] = 0;
        const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(reached);
        for (int word = 0; word < 4; ++word)
          band_mask |= (words[word] != 0 ? 1 : 0) << (word * kWordBits / kBandCells);
        for (const RelaxedMove& move :
             band_mask == 0 ? std::span<const RelaxedMove>() : choices[choice].moves) {
          (move.ends_turn ? next : current)[move.to_plane] |=
              shift_by_cell_delta(reached & move.source_cells, move.step);
        }
      }
      current = next;
    }
  });
}

void PriceOptimizer::evaluate(bool within_bands) {
  terms_.write_prices(prices_);
  const int cell_count = term_indexer_.get_cell_count();
  run_vectorized([&] {
    for (int remaining_turns = 1; remaining_turns <= actions_; ++remaining_turns) {
      turn_.evaluate(
          prices_.get_plane(remaining_turns - 1, 0), values_.get_plane(remaining_turns - 1, 0),
          values_.get_plane(remaining_turns, 0),
          within_bands ? &band_masks_[remaining_turns * turn_.get_choices().size()] : nullptr);
    }
    const float scale = 1 / terms_.get_action_unit();
    const ShortPrice* const unheld = prices_.get_plane(actions_, kUnheld);
    std::transform(unheld, unheld + cell_count, contributions_.begin(),
                   [=](float price) { return -scale * price; });
    const ShortPrice* const values = values_.get_plane(actions_, 0);
    std::transform(values, values + term_indexer_.get_plane_count() * cell_count,
                   &contributions_[cell_count], [=](float value) { return scale * value; });
  });
  const ShortPrice* const final_prices = prices_.get_plane(0, kUnheld);
  goal_cells_ = find_max_price_containers(level_, final_prices);
  max_goal_value_ = 0;
  for (const CellIndex cell_index : goal_cells_)
    max_goal_value_ += static_cast<float>(final_prices[cell_index]) / terms_.get_action_unit();
}

std::size_t PriceOptimizer::sum_contributions(const Samples& samples,
                                              std::vector<float>& slacks) const {
  slacks.resize(samples.size());
  std::size_t negative_count = 0;
  for (std::size_t index = 0; index < slacks.size(); ++index) {
    float slack = max_goal_value_;
    for (const TermIndex term : samples[index]) slack += contributions_[term];
    slacks[index] = slack;
    negative_count += slack < 0 ? 1 : 0;
  }
  return negative_count;
}

// A bell-shaped kernel, centred as options.quantile specifies. The weights sum to 1.
void PriceOptimizer::compute_sample_weights(OptimizerOptions options) {
  weights_.assign(slacks_.begin(), slacks_.begin() + std::min(slacks_.size(), kMaxQuantileSamples));
  std::ranges::sort(weights_);
  const auto get_quantile = [&](float fraction) {
    return weights_[static_cast<int>(fraction * static_cast<float>(weights_.size() - 1))];
  };
  const float centre = std::max(get_quantile(1 - options.quantile), 0.F);
  const float deviation = std::max((get_quantile(0.84F) - get_quantile(0.16F)) / 2, 0.2F);
  weights_.resize(slacks_.size());
  float total = 0;
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    const float distance = (slacks_[index] - centre) / (2 * options.kernel_width * deviation);
    const float root = 1 / (1 + distance * distance);
    total += weights_[index] = root * root;
  }
  for (float& weight : weights_) weight /= total;
}

void PriceOptimizer::run_gradient_step(const Samples& samples, OptimizerOptions options,
                                       float progress) {
  compute_sample_weights(options);
  std::vector<float>& mass = contributions_;  // evaluate() writes it again
  std::ranges::fill(mass, 0.F);
  float slack = 0;
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    slack += weights_[index] * slacks_[index];
    for (const TermIndex term : samples[index]) mass[term] += weights_[index];
  }
  mass[term_indexer_.get_zero_term()] = 0;

  const int cell_count = term_indexer_.get_cell_count();
  std::array<float, kCellCount + 1> held{};
  for (int plane = 0; plane < term_indexer_.get_plane_count(); ++plane) {
    const std::optional<Direction> offset = find_plane_load_offset(plane);
    for (CellIndex cell_index = 0; cell_index < cell_count; ++cell_index) {
      const float weight = mass[term_indexer_.get_agent_term(plane, cell_index)];
      if (weight == 0) continue;
      flow_.add_agent_flow(plane, cell_index, weight);
      if (offset) held[get_neighbour(cell_index, *offset)] += weight;
    }
  }
  const ShortPrice* const unheld = prices_.get_plane(actions_, kUnheld);
  float price_gap = 0;
  for (CellIndex cell_index = 0; cell_index < cell_count; ++cell_index)
    price_gap += (mass[cell_index] + held[cell_index]) * static_cast<float>(unheld[cell_index]);
  price_gap = price_gap / terms_.get_action_unit() - max_goal_value_;
  // Scaling all prices prunes nothing new, so remove that direction from the gradient.
  const float demand = 1 + std::clamp(slack / std::max(price_gap, 1e-3F), -0.5F, 1.F);
  float* const unheld_gradient = flow_.gradient.get_plane(actions_, kUnheld);
  for (CellIndex cell_index = 0; cell_index < cell_count; ++cell_index)
    unheld_gradient[cell_index] = demand * (mass[cell_index] + held[cell_index]) - held[cell_index];
  for (const CellIndex cell_index : goal_cells_)
    flow_.gradient.get_plane(0, kUnheld)[cell_index] -= demand;
  run_vectorized([&] {
    const float temperature = terms_.get_action_unit() * options.temperature *
                              std::lerp(1.F, kFinalTemperatureFactor, progress);
    flow_.run(prices_, values_, static_cast<ShortPrice>(temperature + 1), options.min_flow);
  });
  terms_.apply_gradient(flow_.gradient, std::lerp(1.F, kFinalStepSizeFactor, progress));
}

}  // namespace arcsolve::wa30
