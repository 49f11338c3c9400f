#include "portfolio/planner.h"
#include "portfolio/sample_positions.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace arcsolve {
namespace {

constexpr std::size_t kMinPlannerBeamWidth = 128;
constexpr std::size_t kEliteConfigurationCount = 8;

// The admissible heuristic prunes enough to offset its cost only if the plan's length is within
// this gap of the lower bound.
constexpr int kMaxGapForBeamPruning = 6;

}  // namespace

Planner::Planner(const Position& position, Domain& domain, Incumbent& incumbent, Effort& effort,
                 std::uint64_t seed)
    : position_(position), domain_(domain), incumbent_(incumbent), effort_(effort), random_(seed) {}

void Planner::step() {
  try {
    if (!beam_) begin_beam();
    domain_.update_evaluator(
        [&](std::size_t count) { return sample_positions(*beam_, *space_, count, random_); });
    if (bounded_)
      space_->use_tables(
          domain_.get_best_tables(beam_cost_bound_ - beam_->layers().back().depth - 1));
    if (const Search::Status status = beam_->advance(); status != Search::Status::kRunning) {
      end_beam(status);
    }
  } catch (const LimitReached& reached) {
    beam_.reset();
    if (reached.get_limit() != Limit::kMemory || width_ <= kMinPlannerBeamWidth) throw;
    total_state_count_ /= 4;
  }
}

Planner::BeamConfiguration Planner::sample_configuration() {
  if (beam_count_ == 0) return {};
  const bool is_exploring =
      elite_configurations_.size() < kEliteConfigurationCount || random_.draw_bool(30);
  const auto select_parent = [&] {
    if (is_exploring) return BeamConfiguration{};
    const int last_index = static_cast<int>(elite_configurations_.size()) - 1;
    const int first_draw = random_.draw_int(0, last_index);
    return elite_configurations_[std::min(first_draw, random_.draw_int(0, last_index))];
  };
  const auto cross_and_mutate = [&](float& parameter, float other) {
    if (random_.draw_bool(50)) parameter = other;
    const int mutation_range = is_exploring || random_.draw_bool(30) ? 400 : 40;
    parameter = std::clamp(
        parameter + static_cast<float>(random_.draw_int(-mutation_range, mutation_range)) / 1000,
        0.F, 1.F);
  };
  BeamConfiguration child = select_parent();
  const BeamConfiguration other = select_parent();
  for (std::size_t index = 0; index < child.weights.size(); ++index) {
    cross_and_mutate(child.weights[index], other.weights[index]);
  }
  cross_and_mutate(child.diversity_penalty, other.diversity_penalty);
  return child;
}

// Each beam stores a fraction of total_state_count_, so the width is proportional to the elapsed
// time.
std::size_t Planner::choose_beam_width(int length) {
  constexpr double kBytesPerState = 48;
  const double state_fraction =
      incumbent_.plan.empty() ? 0.15 : std::ldexp(0.3, -random_.draw_int(0, 3));
  const double max_states = static_cast<double>(effort_.get_memory_limit()) / 4 / kBytesPerState;
  const double state_count = std::min(state_fraction * total_state_count_, max_states);
  return std::max(static_cast<std::size_t>(state_count / (length + 16)), kMinPlannerBeamWidth);
}

void Planner::begin_beam() {
  const std::vector<Action>& plan = incumbent_.plan;
  const auto length = static_cast<int>(plan.size());
  plan_prefix_.clear();
  if (length > 0 && random_.draw_bool(30)) {
    plan_prefix_.assign(plan.begin(), plan.begin() + random_.draw_int(0, length * 2 / 3));
  }
  const bool bounded = length > 0 && length - incumbent_.lower_bound <= kMaxGapForBeamPruning &&
                       random_.draw_bool(50);
  const bool satisficing = length == 0 && beam_count_ % 2 == 1;
  const int max_plan_length = satisficing ? 1000 * (beam_count_ + 1) : 200 + 50 * beam_count_;
  // A cost bound above the best plan's length measures the quality of worse configurations too.
  const int cost_bound = length == 0 ? std::min(incumbent_.cost_bound, max_plan_length)
                         : bounded   ? incumbent_.get_max_improving_cost()
                                     : length + length / 16 + 2;
  if (bounded) domain_.prepare_bound();
  width_ = choose_beam_width(std::min(cost_bound, length == 0 ? 100 : kForever));
  configuration_ = sample_configuration();
  const Position from = position_.after(plan_prefix_);
  domain_.configure_evaluator({configuration_.weights, width_, satisficing}, from);
  space_ = domain_.create_beam_space(from, bounded);
  bounded_ = bounded;
  beam_cost_bound_ = cost_bound - static_cast<int>(plan_prefix_.size());
  const int diversity_penalty =
      satisficing ? 0
                  : static_cast<int>(4 * kScoreUnit * configuration_.diversity_penalty *
                                     configuration_.diversity_penalty);
  beam_ = std::make_unique<Beam>(*space_, beam_cost_bound_, BeamOptions{width_, diversity_penalty},
                                 effort_, incumbent_.make_monitor());
}

void Planner::end_beam(Search::Status status) {
  const bool from_start = plan_prefix_.empty();
  if (status == Search::Status::kWon) {
    const auto plan_suffix =
        find_path_actions(*space_, position_.after(plan_prefix_), beam_->winning_path());
    if (!plan_suffix) throw std::logic_error("a plan that was found does not replay");
    plan_prefix_.insert(plan_prefix_.end(), plan_suffix->begin(), plan_suffix->end());
    // A plan of equal length replaces the incumbent, so that later beams get new prefixes.
    if (plan_prefix_.size() == incumbent_.plan.size()) incumbent_.plan = plan_prefix_;
    incumbent_.update_upper_bound(plan_prefix_);
  }
  if (from_start && status == Search::Status::kWon) {
    configuration_.length = static_cast<double>(plan_prefix_.size());
    for (BeamConfiguration& older : elite_configurations_) older.length += 0.05;
    const auto insertion_point = std::ranges::upper_bound(
        elite_configurations_, configuration_.length, {}, &BeamConfiguration::length);
    elite_configurations_.insert(insertion_point, configuration_);
    elite_configurations_.resize(std::min(elite_configurations_.size(), kEliteConfigurationCount));
  }
  total_state_count_ += static_cast<double>(beam_->table().size() + kMinPlannerBeamWidth);
  saturated_ |=
      from_start && std::ranges::max(beam_->layers(), {}, &Layer::size).size() < width_ / 2;
  ++beam_count_;
  beam_.reset();
}

}  // namespace arcsolve
