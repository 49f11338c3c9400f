#include "heuristics/wa30/price_terms.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/core/game.h"
#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {
namespace {

// Prices are optimized in units of about one action, and stored in these fractions of one.
constexpr float kStoredPerUnit = 64;
constexpr int kMaxStoredPrice = 32767;
constexpr float kProhibitivePrice = kMaxStoredPrice / kStoredPerUnit;
constexpr int kProhibitiveShortPrice = 15000;

constexpr float kFinalPriceRate = 0.13F;
constexpr float kDecrementRate = 0.0064F;
constexpr float kPremiumRate = 0.14F;
constexpr float kMomentum = 0.85F;
constexpr float kLookAhead = 0.16F;  // the latest gradient's weight, which damps the momentum
constexpr float kMagnitudeDecay = 0.95F;
constexpr float kGradientEpsilon = 2e-4F;
// The fraction of a step that diffuses to each neighbour. Agents would otherwise just pick up or
// put down one cell further on.
constexpr float kUnheldDiffusion = 0.06F;
constexpr float kPremiumDiffusion = 0.025F;

std::int16_t to_stored_price(float price) {
  return static_cast<std::int16_t>(
      std::clamp(static_cast<int>(price * kStoredPerUnit), -kMaxStoredPrice, kMaxStoredPrice));
}

Distances compute_delivery_turns(const Level& level, RuleSet rules) {
  Distances turns = compute_carry_distances(level, rules);
  for (int& steps : turns) steps = steps == kNoRoute ? kForever : steps + (steps > 0);
  return turns;
}

// An agent's reward is at most about two actions per turn, and its value plus a price must fit a
// ShortPrice.
float choose_action_unit(int horizon) { return horizon <= 250 ? 32 : horizon <= 500 ? 16 : 8; }

int count_used_price_planes(const Level& level) {
  if (!level.start.get_team_moles(kThieves).empty()) return kKnockOut + 1;
  return (level.start.mole_count > 0 ? kTakenByPlayer : kUnheld) + 1;
}

}  // namespace

PriceTable make_distance_prices(const Level& level, RuleSet rules, float per_step, float handling) {
  const Distances delivery_turns = compute_delivery_turns(level, rules);
  int slice_count = 2;
  for (const int turns : delivery_turns)
    slice_count = std::max(slice_count, turns == kForever ? 0 : turns + 1);
  PriceTable table(slice_count * kPriceSlice);
  for (int remaining_turns = 0; remaining_turns < slice_count; ++remaining_turns) {
    for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index) {
      const float feasible_price =
          delivery_turns[cell_index] == 0
              ? 0
              : handling + per_step * static_cast<float>(delivery_turns[cell_index] - 1);
      const float price =
          remaining_turns < delivery_turns[cell_index] ? kProhibitivePrice : feasible_price;
      std::int16_t* const prices = &table[remaining_turns * kPriceSlice + cell_index];
      prices[kUnheld * kCellCount] = to_stored_price(price);
      prices[kTakenByPlayer * kCellCount] = to_stored_price(price + handling / 2);
      // A thief that takes a doughnut in the last turn still holds it at the end.
      prices[kTakenByThief * kCellCount] =
          to_stored_price(remaining_turns == 0 ? kProhibitivePrice : price + handling / 2);
    }
  }
  return table;
}

PriceTerms::PriceTerms(const Level& level, RuleSet rules, int horizon)
    : horizon_(horizon),
      unit_(choose_action_unit(horizon)),
      cell_count_(count_plane_cells(level)),
      plane_count_(count_used_price_planes(level)),
      has_skips_(level.start.get_team_moles(kThieves).size() > 1),
      delivery_turns_(compute_delivery_turns(level, rules)),
      terms_(horizon + 1, kPricePlaneCount, cell_count_),
      snapshot_(terms_),
      momentum_(terms_),
      magnitude_(terms_) {
  for (const Direction direction : kDirections) {
    (level.carryable & level.carryable.get_shifted(get_opposite(direction)))
        .for_each([&](CellIndex cell_index) { linked_[direction][cell_index] = 1; });
  }
}

// Where a price is prohibitive, its terms are those of the first slice in which it is not.
void PriceTerms::load(const PriceTable& table) {
  run_vectorized([&, cell_count = cell_count_] {
    alignas(64) std::array<std::array<float, kCellCount>, kSkip> later_prices;
    for (int remaining_turns = horizon_; remaining_turns >= 0; --remaining_turns) {
      const std::int16_t* const slice =
          &table[std::min(remaining_turns, get_last_slice(table)) * kPriceSlice];
      float* const decrement = terms_.get_plane(std::min(remaining_turns + 1, horizon_), kUnheld);
      std::copy_n(later_prices[kUnheld].begin(), remaining_turns == horizon_ ? 0 : cell_count,
                  decrement);
      for (int plane = 0; plane < plane_count_; ++plane) {
        for (int cell = 0; cell < cell_count; ++cell) {
          const float price = static_cast<float>(slice[plane * kCellCount + cell]) / kStoredPerUnit;
          const bool is_valid = (remaining_turns == horizon_) | (plane == kKnockOut) |
                                (remaining_turns >= delivery_turns_[cell]);
          later_prices[plane][cell] = is_valid ? price : later_prices[plane][cell];
        }
        float* const premium = terms_.get_plane(remaining_turns, plane);
        const float doughnut_factor = plane == kKnockOut ? 0 : 1;
        for (int cell = 0; plane != kUnheld && cell < cell_count; ++cell) {
          premium[cell] = later_prices[plane][cell] - doughnut_factor * later_prices[kUnheld][cell];
        }
      }
      for (int cell = 0; remaining_turns < horizon_ && cell < cell_count; ++cell) {
        decrement[cell] = later_prices[kUnheld][cell] - decrement[cell];
      }
      if (has_skips_) {
        std::fill_n(terms_.get_plane(remaining_turns, kSkip), cell_count,
                    static_cast<float>(get_skip_price(table, remaining_turns)) / kStoredPerUnit);
      }
    }
    std::copy_n(later_prices[kUnheld].begin(), cell_count, terms_.get_plane(0, kUnheld));
  });
}

void PriceTerms::reset_momentum() {
  momentum_.clear();
  magnitude_.clear();
  magnitude_weight_ = 0;
}

void PriceTerms::write_prices(Slices<ShortPrice>& prices) const {
  const auto to_short_price = [unit = unit_](float price) {
    const int truncated = static_cast<int>(price * unit);
    const int capped = truncated < kProhibitiveShortPrice ? truncated : kProhibitiveShortPrice;
    return static_cast<ShortPrice>(capped > -kProhibitiveShortPrice ? capped
                                                                    : -kProhibitiveShortPrice);
  };
  run_vectorized([&, cell_count = cell_count_] {
    alignas(64) std::array<float, kCellCount> feasible_price;
    alignas(64) std::array<float, kCellCount> unheld;
    for (int remaining_turns = 0; remaining_turns <= horizon_; ++remaining_turns) {
      const float* const term = terms_.get_plane(remaining_turns, kUnheld);
      for (int cell = 0; cell < cell_count; ++cell) {
        feasible_price[cell] =
            remaining_turns == 0 ? term[cell] : feasible_price[cell] - term[cell];
      }
      for (int cell = 0; cell < cell_count; ++cell) {
        const float price = feasible_price[cell];
        unheld[cell] = remaining_turns < delivery_turns_[cell] ? kProhibitiveShortPrice : price;
      }
      std::transform(unheld.data(), unheld.data() + cell_count,
                     prices.get_plane(remaining_turns, kUnheld), to_short_price);
      for (int plane = kUnheld + 1; plane < (has_skips_ ? kPricePlaneCount : plane_count_);
           ++plane) {
        const float* const premium = terms_.get_plane(remaining_turns, plane);
        ShortPrice* const total = prices.get_plane(remaining_turns, plane);
        const float doughnut_factor = plane < kKnockOut ? 1 : 0;
        for (int cell = 0; cell < cell_count; ++cell) {
          total[cell] = to_short_price(doughnut_factor * unheld[cell] + premium[cell]);
        }
      }
    }
    std::fill_n(prices.get_plane(0, kTakenByThief), cell_count, kProhibitiveShortPrice);
  });
}

PriceTable PriceTerms::to_table(const Slices<ShortPrice>& prices) const {
  PriceTable table((horizon_ + 1) * (kPriceSlice + (has_skips_ ? 1 : 0)));
  const auto to_stored = [unit = unit_](float price) { return to_stored_price(price / unit); };
  run_vectorized([&] {
    for (int remaining_turns = 0; remaining_turns <= horizon_; ++remaining_turns) {
      for (int plane = 0; plane < plane_count_; ++plane) {
        const ShortPrice* const first = prices.get_plane(remaining_turns, plane);
        std::transform(first, first + cell_count_,
                       &table[remaining_turns * kPriceSlice + plane * kCellCount], to_stored);
      }
      if (has_skips_)
        table[(horizon_ + 1) * kPriceSlice + remaining_turns] =
            to_stored(*prices.get_plane(remaining_turns, kSkip));
    }
  });
  return table;
}

void PriceTerms::apply_gradient(Slices<float>& gradient, float step_size) {
  magnitude_weight_ += (1 - kMagnitudeDecay) * (1 - magnitude_weight_);
  run_vectorized([&, cell_count = cell_count_] {
    alignas(64) std::array<float, kCellCount> shortage{};
    for (int remaining_turns = horizon_; remaining_turns >= 0; --remaining_turns) {
      for (int plane = 0; plane < plane_count_; ++plane) {
        const float* const change = gradient.get_plane(remaining_turns, plane);
        if (plane != kUnheld)
          update_plane(remaining_turns, plane, change, kPremiumRate * step_size, 0);
        if (plane == kKnockOut) continue;
        for (int cell = 0; cell < cell_count; ++cell) {
          shortage[cell] -=
              static_cast<float>(remaining_turns >= delivery_turns_[cell]) * change[cell];
        }
      }
      if (has_skips_) {
        alignas(64) std::array<float, kCellCount> skip_gradient;
        const float* const change = gradient.get_plane(remaining_turns, kSkip);
        skip_gradient.fill(std::reduce(change, change + cell_count));
        update_plane(remaining_turns, kSkip, skip_gradient.data(), kPremiumRate * step_size, 0);
      }
      if (remaining_turns > 0)
        update_plane(remaining_turns, kUnheld, shortage.data(), kDecrementRate * step_size, 0);
      std::fill_n(gradient.get_plane(remaining_turns, 0),
                  (has_skips_ ? kPricePlaneCount : plane_count_) * cell_count, 0.F);
    }
    update_plane(0, kUnheld, shortage.data(), -kFinalPriceRate * step_size, -kProhibitivePrice);
  });
}

void PriceTerms::update_plane(int remaining_turns, int plane, const float* gradient, float rate,
                              float min_value) {
  constexpr float kDenormalGuard = 1e-12F;  // keeps the averages away from slow denormal numbers
  float* __restrict const term = terms_.get_plane(remaining_turns, plane);
  float* __restrict const momentum = momentum_.get_plane(remaining_turns, plane);
  float* __restrict const magnitude = magnitude_.get_plane(remaining_turns, plane);
  const float bias_correction = 1 / magnitude_weight_;
  const int cell_count = cell_count_;
  alignas(64) std::array<float, kCellCount + 2 * kSide> padded;
  float* __restrict const change = &padded[kSide];
  std::fill_n(change - kSide, kSide, 0.F);
  std::fill_n(change + cell_count, kSide, 0.F);
  for (int cell = 0; cell < cell_count; ++cell) {
    momentum[cell] += (1 - kMomentum) * (gradient[cell] + kDenormalGuard - momentum[cell]);
    magnitude[cell] +=
        (1 - kMagnitudeDecay) * (std::abs(gradient[cell]) + kDenormalGuard - magnitude[cell]);
    change[cell] = rate * (momentum[cell] + kLookAhead * (gradient[cell] - momentum[cell])) /
                   (magnitude[cell] * bias_correction + kGradientEpsilon);
  }
  const float diffusion = plane == kUnheld ? kUnheldDiffusion : kPremiumDiffusion;
  for (int cell = 0; cell < cell_count; ++cell) {
    const auto get_difference = [&](Direction direction, int offset) {
      return linked_[direction][cell] * (change[cell + offset] - change[cell]);
    };
    const float laplacian = get_difference(kUp, -kSide) + get_difference(kDown, kSide) +
                            get_difference(kLeft, -1) + get_difference(kRight, 1);
    term[cell] = std::max(term[cell] + change[cell] + diffusion * laplacian, min_value);
  }
}

}  // namespace arcsolve::wa30
