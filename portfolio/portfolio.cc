#include "portfolio/portfolio.h"

#include <algorithm>
#include <format>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "heuristics/make_domain.h"
#include "heuristics/short_invariant.h"
#include "heuristics/witness_search.h"
#include "portfolio/planner.h"
#include "portfolio/prover.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

// After this many expansions without a plan, the position may be unsolvable.
constexpr std::uint64_t kStatesBeforeWitnessSearch = 200'000;
constexpr std::uint64_t kMaxBlindSearchStates = 2'000'000;
// The beams that precede the longest blind search: one cost-oriented and one satisficing.
constexpr int kInitialBeamCount = 2;

// The planner's fractions of the work that it shares with the prover.
constexpr double kMaxPlannerFraction = 0.5;
constexpr double kReducedPlannerFraction = 0.1;
constexpr double kMinPlannerFraction = 0.02;
constexpr double kPlannerFractionPerAction = 0.04;  // of the optimality gap
// Most proofs take no more work than this, and need no plan to begin with.
constexpr double kFastProofWork = 2e6;
// With SearchTask::any_plan, a plan is unlikely if this much work has found none.
constexpr double kFirstPlanWork = 16e6;
// The planner's fraction decays once the work exceeds this multiple of last_improvement_work_.
constexpr double kStagnationFactor = 4;
constexpr double kMinStagnationWorkPerAction = 8e5;  // of the optimality gap

class Portfolio {
 public:
  Portfolio(const Position& position, const SearchTask& task, const SearchOptions& options,
            Effort& effort)
      : position_(position),
        task_(task),
        options_(options),
        effort_(effort, {}),
        incumbent_{.cost_bound =
                       std::min(task.cost_bound.value_or(kForever), position.remaining())},
        domain_(make_domain(position, options.heuristic, effort_)),
        prover_(position, *domain_, incumbent_, effort_, options.certificate, task.max_table_keys),
        planner_(position, *domain_, incumbent_, effort_, options.seed) {
    if (position.outcome() == Outcome::kPlaying) witness_search_.emplace(position, effort_);
    incumbent_.update_upper_bound(task.initial_plan);
    incumbent_.update_lower_bound(task.initial_lower_bound);
    if (options.on_progress) incumbent_.on_change = [this] { report_progress(); };
  }

  Steps run(SearchResult& result) {
    // After a full disk, the last checkpoint remains valid.
    co_yield delegate_to(
        catch_limit(options_.work_dir ? search_in_directory() : search(), result.stopped_by));
    fill_result(result);
    try {
      if (!task_.any_plan || incumbent_.plan.empty()) write_certificate(result);
    } catch (const InputError& error) {
      if (result.stopped_by != Limit::kDisk) result.certificate_error = error.what();
    }
  }

 private:
  Steps search_in_directory() {
    const int cost_bound = incumbent_.cost_bound;
    const std::string task_description = std::format(
        "{}, {}", task_.any_plan ? "prove" : std::format("solve by {}", to_string(task_.algorithm)),
        cost_bound == kForever ? "on any budget" : "within " + format_count(cost_bound, "action"));
    directory_.emplace(options_, task_description, position_, *domain_, effort_);
    if (directory_->get_manifest().witness_search_finished) witness_search_.reset();
    prover_.resume(*directory_);
    try {
      co_yield delegate_to(search());
    } catch (const LimitReached&) {
      prover_.save_iteration();
      throw;
    }
    prover_.detach_work_directory();
  }

  Steps search() {
    const bool has_explicit_heuristic =
        options_.heuristic != "auto" && options_.heuristic != "none";
    switch (task_.algorithm) {
      case Algorithm::kBfs:
        return run_single_iteration({.bounded = has_explicit_heuristic});
      case Algorithm::kAstar:
        return run_single_iteration({.bounded = true, .best_first = true});
      case Algorithm::kBeam:
        step_witness_search();
        if (!is_finished()) prover_.step();
        return run_interleaved();
      case Algorithm::kAuto:
        break;
    }
    return run_all_strategies();
  }

  Steps run_all_strategies() {
    if (!task_.cost_bound) {
      step_witness_search();  // the first step runs the static analyses
      const int min_beam_count =
          domain_->estimate_bound_cost() > kMaxBlindSearchStates ? kInitialBeamCount : 0;
      while (!is_finished() && planner_.get_beam_count() < min_beam_count) {
        planner_.step();
        co_yield {};
      }
    }
    co_yield delegate_to(
        try_blind_search(std::min(domain_->estimate_bound_cost(), kMaxBlindSearchStates)));
    if (task_.cost_bound && !is_finished()) step_witness_search();
    co_yield delegate_to(run_interleaved());
    // The task is now answered, so a limit is not reported.
    std::optional<Limit> ignored_limit;
    // If the last action won but exceeded the budget, a larger budget makes the position a win.
    if (task_.any_plan && !task_.cost_bound && incumbent_.plan.empty() &&
        !position_.last_action_won()) {
      prover_.detach_work_directory();
      const int cost_bound = std::exchange(incumbent_.cost_bound, kForever);
      co_yield delegate_to(catch_limit(try_prove_unsolvable(), ignored_limit));
      prover_.discard_iteration();
      incumbent_.cost_bound = cost_bound;
      incumbent_.plan.clear();
    }
    if (incumbent_.lower_bound == kForever) {
      co_yield delegate_to(catch_limit(explain_unsolvability(), ignored_limit));
    }
  }

  [[nodiscard]] bool is_finished() const {
    if (verified_witness_ || (task_.any_plan && !incumbent_.plan.empty())) return true;
    // A discarded iteration leaves no proof of the bound that it had reached.
    const bool lacks_proof = options_.certificate && prover_.get_proven_bound() != kForever &&
                             prover_.get_proven_bound() <= incumbent_.get_max_improving_cost();
    return incumbent_.is_gap_closed() && !lacks_proof;
  }

  [[nodiscard]] bool is_witness_search_pending() const {
    return witness_search_ && !witness_search_->is_finished();
  }

  void step_witness_search() {
    if (!is_witness_search_pending()) return;
    verified_witness_ = witness_search_.value().step();
    if (verified_witness_) incumbent_.update_lower_bound(kForever);
    if (directory_ && !verified_witness_ && witness_search_->is_finished() &&
        !witness_search_->is_out_of_memory()) {
      directory_->get_manifest().witness_search_finished = true;
    }
  }

  Steps finish_witness_search() {
    while (is_witness_search_pending()) {
      step_witness_search();
      co_yield {};
    }
  }

  Steps try_blind_search(std::uint64_t max_states) {
    // A resumed iteration continues.
    if (is_finished() ||
        (prover_.is_iteration_active() && prover_.get_iteration_options().space.bounded))
      co_return;
    if (!prover_.is_iteration_active())
      prover_.begin_iteration({incumbent_.get_max_improving_cost()});
    try {
      while (prover_.is_iteration_active() && prover_.get_iteration_state_count() < max_states) {
        prover_.step();
        co_yield {};
      }
    } catch (const LimitReached& reached) {
      if (reached.get_limit() != Limit::kMemory || !domain_->has_bound()) throw;
    }
    if (domain_->has_bound()) prover_.discard_iteration();
  }

  Steps run_single_iteration(SpaceOptions space) {
    if (directory_ && prover_.get_proven_bound() > 0 && is_finished()) co_return;
    if (!prover_.is_iteration_active())
      prover_.begin_iteration({incumbent_.get_max_improving_cost(), space});
    while (prover_.is_iteration_active()) {
      prover_.step();
      co_yield {};
    }
  }

  // The prover also finds any shorter plan, so the fraction decays when the planner stagnates.
  [[nodiscard]] double get_planner_fraction() const {
    if (incumbent_.is_gap_closed() || planner_.is_saturated()) return 0;
    if (planner_.get_beam_count() == 0 || task_.algorithm == Algorithm::kBeam) return 1;
    const auto work = static_cast<double>(effort_.get_work());
    if (incumbent_.plan.empty()) {
      return task_.any_plan && work > kFirstPlanWork ? kReducedPlannerFraction
                                                     : kMaxPlannerFraction;
    }
    if (work < kFastProofWork) return kReducedPlannerFraction;
    const int gap = static_cast<int>(incumbent_.plan.size()) - incumbent_.lower_bound;
    const double stagnation_work =
        std::max(kStagnationFactor * static_cast<double>(last_improvement_work_),
                 kMinStagnationWorkPerAction * gap);
    const double fraction =
        std::clamp(kMaxPlannerFraction * stagnation_work / work, kMinPlannerFraction,
                   std::min(kPlannerFractionPerAction * gap, kMaxPlannerFraction));
    // The other ranks are idle while rank 0 runs the planner.
    return directory_ && options_.ranks != nullptr ? fraction / options_.ranks->get_rank_count()
                                                   : fraction;
  }

  // The witness search gets half of the work while the position may be unsolvable.
  [[nodiscard]] double get_witness_search_weight() const {
    return is_witness_search_pending() && incumbent_.expanded > kStatesBeforeWitnessSearch ? 1 : 0;
  }

  // A strategy that calls `step` until the task is answered.
  Strategy make_strategy(std::function<void()> step, std::function<double()> get_weight) {
    return {repeat_step(std::move(step)), [this, get_weight = std::move(get_weight)] {
              return is_finished() ? 0 : get_weight();
            }};
  }

  Steps repeat_step(std::function<void()> step) {
    while (true) {
      try {
        step();
      } catch (const LimitReached& reached) {
        if (reached.get_limit() != Limit::kMemory || !replace_iteration_with_witness_search())
          throw;
      }
      if (!incumbent_.plan.empty()) witness_search_.reset();
      co_yield {};
    }
  }

  Steps run_interleaved() {
    if (!incumbent_.plan.empty()) witness_search_.reset();
    std::vector<Strategy> strategies;
    strategies.push_back(make_strategy([this] { step_witness_search(); },
                                       [this] { return get_witness_search_weight(); }));
    strategies.push_back(
        make_strategy([this] { step_planner(); }, [this] { return get_planner_fraction(); }));
    strategies.push_back(make_strategy([this] { prover_.step(1 - get_planner_fraction()); },
                                       [this] { return 1 - get_planner_fraction(); }));
    return interleave_strategies(std::move(strategies), effort_);
  }

  // Handles a memory limit too small for both searches. Returns false if there is a work directory,
  // or the witness search has already finished.
  bool replace_iteration_with_witness_search() {
    if (directory_ || !witness_search_) return false;
    if (witness_search_->is_out_of_memory()) witness_search_.emplace(position_, effort_);
    if (witness_search_->is_finished()) return false;
    prover_.discard_iteration();
    run_steps(finish_witness_search(), effort_);
    witness_search_.reset();
    return true;
  }

  void step_planner() {
    const std::size_t length = incumbent_.plan.size();
    planner_.step();
    if (incumbent_.plan.size() == length) return;
    last_improvement_work_ = effort_.get_work();
    prover_.save();
  }

  // Runs without a cost bound, after a proof that no plan fits the budget.
  Steps try_prove_unsolvable() {
    co_yield delegate_to(try_blind_search(kMaxBlindSearchStates / 100));
    if (incumbent_.plan.empty()) co_yield delegate_to(finish_witness_search());
    co_yield delegate_to(try_blind_search(kMaxBlindSearchStates));
    over_budget_plan_length_ = incumbent_.plan.size();
  }

  // Looks for a witness, which is more informative than a list of states.
  Steps explain_unsolvability() {
    co_yield delegate_to(finish_witness_search());
    if (verified_witness_ && task_.any_plan)
      invariant_ = find_short_invariant(position_, *verified_witness_, effort_);
  }

  [[nodiscard]] std::string format_unwinnable_reason() const {
    if (verified_witness_) return verified_witness_->reason;
    if (incumbent_.lower_bound == kForever) {
      return "a search of every state that it can reach and might win from found no win";
    }
    const std::string actions = format_count(incumbent_.cost_bound, "action");
    const std::string over_budget_note =
        over_budget_plan_length_ == 0
            ? ""
            : std::format("; a shortest win takes {}", over_budget_plan_length_);
    if (incumbent_.cost_bound < position_.remaining())
      return std::format("no win takes {} or fewer", actions);
    if (incumbent_.cost_bound == 0) return "the budget is used up" + over_budget_note;
    return std::format("no win fits the {} that the budget allows{}", actions, over_budget_note);
  }

  void fill_result(SearchResult& result) const {
    const std::vector<Action>& plan = result.actions = incumbent_.plan;
    result.lower_bound = incumbent_.lower_bound;
    if (!plan.empty() && (position_.after(plan).outcome() != Outcome::kWon ||
                          incumbent_.lower_bound > std::ssize(plan))) {
      throw std::logic_error(
          std::format("the plan of length {} does not win, or is shorter than lower_bound ({})",
                      plan.size(), incumbent_.lower_bound));
    }
    result.is_gap_closed = incumbent_.is_gap_closed();
    if (!result.is_gap_closed) {
      if (result.stopped_by) result.reason = format_stop_reason(*result.stopped_by);
      if (result.stopped_by == Limit::kMemory && !options_.work_dir &&
          task_.algorithm != Algorithm::kAstar) {
        result.reason += "; with --work-dir it could go on, on disk";
      }
    } else if (plan.empty()) {
      result.reason = format_unwinnable_reason();
    }
    if (verified_witness_) {
      result.highlights = verified_witness_->highlights;
      result.invariant = invariant_;
    } else {
      result.layers = prover_.get_layer_sizes();
    }
    result.stats = get_stats();
  }

  void write_certificate(SearchResult& result) {
    if (!options_.certificate) return;
    const std::unique_ptr<CertificateWriter> writer =
        verified_witness_
            ? std::make_unique<CertificateWriter>(*options_.certificate, verified_witness_->witness)
            : prover_.take_certificate();
    commit_certificate(*options_.certificate, position_, std::nullopt, writer.get(),
                       incumbent_.plan, result);
  }

  [[nodiscard]] SearchStats get_stats() const {
    return {incumbent_.stored, incumbent_.expanded, effort_.get_elapsed_seconds(),
            effort_.peak_memory()};
  }

  void report_progress() {
    if (incumbent_.lower_bound == kForever) return;  // reported as the verdict instead
    Progress progress = {std::nullopt, incumbent_.lower_bound, get_stats()};
    if (!incumbent_.plan.empty()) progress.length = static_cast<int>(incumbent_.plan.size());
    if (progress.length != last_progress_.length ||
        progress.lower_bound != last_progress_.lower_bound ||
        progress.stats.seconds >= last_progress_.stats.seconds + 1) {
      progress.iteration = prover_.get_progress();
      progress.actions = incumbent_.plan;
      options_.on_progress(last_progress_ = progress);
    }
  }

  const Position& position_;
  const SearchTask& task_;
  const SearchOptions& options_;
  Effort effort_;
  Incumbent incumbent_;
  std::unique_ptr<Domain> domain_;
  std::optional<WorkDirectory> directory_;
  Prover prover_;
  Planner planner_;
  std::optional<WitnessSearch> witness_search_;  // empty once it cannot contribute
  std::optional<VerifiedWitness> verified_witness_;
  std::string invariant_;
  Work last_improvement_work_ = 0;           // when the planner last shortened the plan
  std::size_t over_budget_plan_length_ = 0;  // the optimal length, if found; otherwise 0
  Progress last_progress_;
};

}  // namespace

Steps search_win(const Position& position, const SearchTask& task, const SearchOptions& options,
                 Effort& effort, SearchResult& result) {
  Portfolio portfolio(position, task, options, effort);
  co_yield delegate_to(portfolio.run(result));
}

}  // namespace arcsolve
