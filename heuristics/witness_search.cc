#include "heuristics/witness_search.h"

#include <algorithm>

#include "heuristics/game_witnesses.h"

namespace arcsolve {
namespace {

// The state limits of the concrete searches: the first, which soon solves or exhausts a small
// level, and the last.
constexpr std::size_t kMaxInitialSearchStates = 10'000;
constexpr std::size_t kMaxDeadEndSearchStates = 300'000;
// The refinement's work limit, and the same where it can only improve a proof's explanation.
constexpr std::int64_t kRefinementWorkLimit = 140'000'000;
constexpr std::int64_t kExplanationWorkLimit = 6'000'000;
// A static analysis costs time in proportion to the map's cell count. This is their total budget.
constexpr int kStaticAnalysisCellBudget = 2'500'000;

}  // namespace

std::optional<VerifiedWitness> WitnessSearch::step() {
  std::optional<VerifiedWitness> witness;
  try {
    witness = step_current_stage();
  } catch (const LimitReached& limit_reached) {
    if (limit_reached.get_limit() != Limit::kMemory) throw;
    out_of_memory_ = true;
  }
  if (witness || out_of_memory_) stage_ = Stage::kFinished;
  if (is_finished()) {
    refinement_.reset();
    state_search_.reset();
  }
  return witness;
}

std::optional<VerifiedWitness> WitnessSearch::step_current_stage() {
  switch (stage_) {
    case Stage::kStaticAnalysis:
      stage_ = position_.outcome() == Outcome::kWon ? Stage::kFinished : Stage::kInitialSearch;
      return find_quick_argument(position_, effort_);
    case Stage::kInitialSearch:
      step_initial_search();
      break;
    case Stage::kRefinement:
      return step_refinement();
    case Stage::kDeadEnds:
      return step_dead_end_search();
    case Stage::kFinished:
      break;
  }
  return std::nullopt;
}

void WitnessSearch::step_initial_search() {
  if (!state_search_) state_search_.emplace(position_, kMaxInitialSearchStates, 0, effort_);
  const DeadEndSearch::Status status = state_search_->step();
  if (status == DeadEndSearch::kRunning) return;
  stage_ = status == DeadEndSearch::kWon ? Stage::kFinished : Stage::kRefinement;
  if (is_finished()) return;
  refiner_ = make_refiner(position_);
  if (refiner_ == nullptr) return;
  const std::int64_t work_limit =
      status == DeadEndSearch::kClosed ? kExplanationWorkLimit : kRefinementWorkLimit;
  refinement_.emplace(position_, *refiner_, nullptr, work_limit, effort_);
}

std::optional<VerifiedWitness> WitnessSearch::step_refinement() {
  if (refinement_ && !refinement_->is_finished()) {
    const std::optional<ClosedSet> closed_set = refinement_->step();
    if (!closed_set) return std::nullopt;
    return verify_witness(
        position_, closed_set->to_witness(), effort_,
        refiner_->explain_closed_set(*closed_set->abstraction, closed_set->nodes));
  }
  refinement_.reset();
  stage_ = Stage::kDeadEnds;
  if (state_search_.value().get_status() == DeadEndSearch::kStateLimitReached) {
    const int cell_count = position_.level().rows * position_.level().cols;
    state_search_.emplace(position_, kMaxDeadEndSearchStates,
                          kStaticAnalysisCellBudget / std::max(cell_count, 100), effort_);
  }
  return std::nullopt;
}

std::optional<VerifiedWitness> WitnessSearch::step_dead_end_search() {
  const DeadEndSearch::Status status = state_search_.value().step();
  if (status != DeadEndSearch::kRunning) stage_ = Stage::kFinished;
  return status == DeadEndSearch::kClosed ? state_search_->make_witness(refiner_.get())
                                          : std::nullopt;
}

std::optional<VerifiedWitness> find_witness(const Position& position, Effort& effort) {
  for (WitnessSearch search(position, effort); !search.is_finished();) {
    if (auto witness = search.step()) return witness;
  }
  return std::nullopt;
}

}  // namespace arcsolve
