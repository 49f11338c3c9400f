#include "portfolio/prover.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>

#include "portfolio/sample_positions.h"
#include "solver/core/deadline.h"
#include "solver/search/astar.h"

namespace arcsolve {
namespace {

// The maximum key counts of an iteration's hash table. Above them, compressed layers are as fast.
constexpr std::uint64_t kMaxTableKeysWithDirectory = 1 << 18;
constexpr std::uint64_t kMaxTableSetKeys = 1 << 24;
// In layers. Heuristic pruning leaves a state so little slack that it seldom recurs later than
// this.
constexpr int kBoundedDuplicateWindow = 4;

// The first large relaxed iteration is repeated in the exact space, unless the remaining gap is
// small.
constexpr std::uint64_t kMinSpaceComparisonStates = 500'000;
constexpr std::uint64_t kMaxSpaceComparisonStates = 20'000'000;
constexpr int kMinSpaceComparisonGap = 3;

}  // namespace

Prover::Prover(const Position& position, Domain& domain, Incumbent& incumbent, Effort& effort,
               std::optional<std::filesystem::path> certificate,
               std::optional<std::uint64_t> max_table_keys)
    : position_(position),
      domain_(domain),
      incumbent_(incumbent),
      effort_(effort),
      certificate_(std::move(certificate)),
      max_table_keys_(max_table_keys) {}

void Prover::resume(WorkDirectory& directory) {
  const Manifest& manifest = directory.get_manifest();
  if (!directory.get_plan().empty()) incumbent_.update_upper_bound(directory.get_plan());
  incumbent_.update_lower_bound(manifest.lower_bound);
  schedule_ = manifest.schedule;
  directory.load();
  // The certificate also needs the tables that are computed from the level and so not saved.
  if (certificate_ && manifest.proof && manifest.proof->space.bounded) domain_.prepare_bound();
  directory_ = &directory;
  is_checkpointing_ = true;
  directory.on_iteration_saved = [this] { save(); };
  if (const std::optional<SavedIteration>& saved = manifest.iteration) {
    iteration_ = {saved->record.cost_bound, saved->space};
    choices_ = saved->choices;
    open_search(saved->record);
  }
}

void Prover::save() {
  if (!is_checkpointing_) return;
  Manifest& manifest = directory_->get_manifest();
  directory_->update_best_plan(incumbent_.plan);
  // A witness's kForever is not saved: the next run must find the witness again to report it.
  if (incumbent_.lower_bound != kForever) manifest.lower_bound = incumbent_.lower_bound;
  manifest.lower_bound = std::max(manifest.lower_bound, get_proven_bound());
  manifest.schedule = schedule_;
  directory_->save();
}

void Prover::save_iteration() {
  save();
  if (is_checkpointing_ && bfs_ != nullptr) bfs_->save_checkpoint();
}

void Prover::detach_work_directory() {
  discard_iteration();
  save();
  is_checkpointing_ = false;
}

void Prover::discard_iteration() {
  search_.reset();
  space_.reset();
  bfs_ = nullptr;
  state_count_ = 0;
  if (!is_checkpointing_ || !directory_->get_manifest().iteration) return;
  directory_->get_manifest().iteration.reset();
  save();
}

void Prover::begin_iteration(IterationOptions options) {
  discard_iteration();
  iteration_ = options;
  schedule_.skips_bounds_by_choice = false;
  choices_.clear();
  const bool has_window =
      options.space.bounded && options.cost_bound <= kMaxBudget && domain_.has_bound();
  open_search({.cost_bound = options.cost_bound,
               .duplicate_window = has_window ? kBoundedDuplicateWindow : 0});
}

void Prover::open_search(IterationRecord record) {
  if (iteration_.space.bounded) domain_.prepare_bound();
  domain_.begin_iteration();
  iteration_.space.is_transient = !certificate_ && directory_ == nullptr;
  space_ = domain_.create_space(position_, iteration_.space);
  iteration_.space.relaxed = space_->is_relaxed();
  iteration_.space.sets = space_->get_layout().has_set;
  // Only a heuristic whose tables are chosen per layer is tight enough for a duplicate window.
  if (!iteration_.space.sets) record.duplicate_window = 0;
  elapsed_seconds_ = 0;
  if (iteration_.space.best_first) {
    search_ =
        std::make_unique<Astar>(*space_, iteration_.cost_bound, effort_, incumbent_.make_monitor());
  } else {
    const std::uint64_t max_table_keys = max_table_keys_.value_or(
        is_checkpointing_             ? kMaxTableKeysWithDirectory
        : record.duplicate_window > 0 ? kMaxTableSetKeys
                                      : std::numeric_limits<std::uint64_t>::max());
    if (is_checkpointing_) directory_->set_active_iteration(iteration_.space, choices_);
    auto bfs = std::make_unique<ExternalBfs>(*space_, std::move(record), get_store(),
                                             max_table_keys, effort_, incumbent_.make_monitor());
    bfs_ = bfs.get();
    search_ = std::move(bfs);
  }
  layer_sizes_ = search_->get_layer_sizes();
  state_count_ = search_->count_stored_states();
}

void Prover::begin_next_iteration(double time_fraction) {
  const int max_improving_cost = incumbent_.get_max_improving_cost();
  if (!domain_.has_bound()) return begin_iteration({max_improving_cost});
  const SpaceOptions space = {.bounded = true, .relaxed = schedule_.relaxed};
  domain_.prepare_bound();
  const std::unique_ptr<LevelSpace> start_space = domain_.create_space(position_, space);
  start_space->use_tables(domain_.get_best_tables(get_proven_bound() - 2));
  if (schedule_.adaptive_increment) {
    schedule_.choose_bound_increment(max_improving_cost + 1 - get_proven_bound(),
                                     time_fraction * effort_.get_remaining_seconds());
  }
  int cost_bound =
      std::max({get_proven_bound() + schedule_.bound_increment - 1, incumbent_.lower_bound - 1,
                start_space->compute_start_bound(max_improving_cost) - 1});
  // Without a budget, cost bounds rise to kMaxBudget, and then one iteration runs unbounded.
  if (cost_bound > kMaxBudget) cost_bound = kForever;
  begin_iteration({std::min(cost_bound, max_improving_cost), space});
  schedule_.skips_bounds_by_choice = schedule_.bound_increment > 1;
}

void Prover::step(double time_fraction) {
  if (is_iteration_active() && iteration_.space.bounded &&
      iteration_.cost_bound > incumbent_.get_max_improving_cost())
    discard_iteration();
  if (!is_iteration_active()) begin_next_iteration(time_fraction);
  const int skipped_bound_count = iteration_.cost_bound == kForever
                                      ? schedule_.bound_increment - 1
                                      : iteration_.cost_bound - get_proven_bound();
  try {
    advance();
    if (!is_iteration_active() || !skips_bounds() ||
        !schedule_.exceeds_size_estimate(skipped_bound_count, layer_sizes_))
      return;
  } catch (const LimitReached& reached) {
    if (reached.get_limit() != Limit::kMemory || !skips_bounds()) throw;
  }
  schedule_.abort_iteration(iteration_.cost_bound, state_count_);
  discard_iteration();
}

// A layer that was begun before a checkpoint keeps its tables.
void Prover::choose_tables() {
  if (!iteration_.space.bounded || bfs_ == nullptr || iteration_.cost_bound == kForever) return;
  const std::size_t depth = layer_sizes_.size() - 1;
  if (bfs_->is_at_new_layer()) {
    const auto sample_frontier = [&](std::size_t count) {
      return sample_positions(*search_, *space_, count, random_);
    };
    TableChoice choice = domain_.choose_tables(sample_frontier, search_->count_frontier_keys(),
                                               iteration_.cost_bound - static_cast<int>(depth));
    choices_.resize(depth);
    choices_.push_back(std::move(choice));
  }
  choices_.resize(depth + 1);
  if (!space_->use_tables(choices_.back())) {
    throw InputError("the checkpoint is damaged: a table index for depth " + std::to_string(depth) +
                     " is out of range");
  }
}

void Prover::advance() {
  const Deadline timer;
  choose_tables();
  const Search::Status status = search_->advance();
  layer_sizes_ = search_->get_layer_sizes();
  state_count_ = search_->count_stored_states();
  elapsed_seconds_ += timer.get_elapsed_seconds();
  if (status != Search::Status::kRunning ||
      search_->lower_bound() > incumbent_.get_max_improving_cost()) {
    end_iteration(status);
  } else {
    incumbent_.update_lower_bound(search_->lower_bound());
  }
}

void Prover::end_iteration(Search::Status status) {
  const int bound = search_->lower_bound();
  incumbent_.update_lower_bound(bound);
  if (status == Search::Status::kWon) {
    const auto plan = find_path_actions(*space_, position_, search_->winning_path());
    if (!plan && !space_->is_relaxed())
      throw std::logic_error("a plan that was found does not replay");
    if (plan) incumbent_.update_upper_bound(*plan);
    schedule_.relaxed = false;
  }
  if (bound > get_proven_bound()) {
    if (iteration_.space.bounded && bound != kForever)
      schedule_.measure_growth(bound - get_proven_bound(), state_count_);
    record_proof(bound);
    schedule_.layer_sizes = layer_sizes_;
    schedule_.proven_bound = bound;
  }
  schedule_.adaptive_increment = true;
  schedule_.last_state_count = state_count_;
  schedule_.last_seconds = elapsed_seconds_;
  if (is_checkpointing_) directory_->get_manifest().iteration.reset();
  discard_iteration();
  save();
  if (iteration_.space.relaxed && schedule_.relaxed && is_exact_iteration_smaller())
    schedule_.relaxed = false;
}

// The relaxation merges states, but it also adds transitions.
bool Prover::is_exact_iteration_smaller() {
  if (schedule_.compared_spaces || schedule_.last_state_count < kMinSpaceComparisonStates ||
      schedule_.last_state_count > kMaxSpaceComparisonStates || incumbent_.is_gap_closed() ||
      incumbent_.get_max_improving_cost() - iteration_.cost_bound < kMinSpaceComparisonGap) {
    return false;
  }
  schedule_.compared_spaces = true;
  try {
    const std::unique_ptr<LevelSpace> space = domain_.create_space(position_, {.bounded = true});
    Bfs trial(*space, iteration_.cost_bound, effort_, incumbent_.make_monitor());
    const std::uint64_t state_threshold = schedule_.last_state_count / 10 * 9;
    for (const TableChoice& choice : choices_) {
      space->use_tables(choice);
      if (trial.count_stored_states() >= state_threshold ||
          trial.advance() != Search::Status::kRunning)
        break;
    }
    return trial.count_stored_states() < state_threshold;
  } catch (const LimitReached& reached) {
    if (reached.get_limit() != Limit::kMemory) throw;
    return false;
  }
}

void Prover::record_proof(int bound) {
  const int cost_bound = bound == kForever ? kForever : bound - 1;
  // A* has expanded the states that could win sooner, and only some of the others.
  const bool is_pruned_at_claim = iteration_.space.best_first || cost_bound == kForever;
  IterationProof proof = {cost_bound, is_pruned_at_claim ? cost_bound : iteration_.cost_bound,
                          iteration_.space, choices_};
  if (is_checkpointing_ && bfs_ != nullptr) {
    auto [iteration_id, files] = bfs_->persist_states(std::max(cost_bound, 1));
    directory_->get_manifest().proof = SavedProof{std::move(proof), iteration_id, std::move(files)};
  } else if (certificate_) {
    const auto export_states = [&](int depth, ChunkSink write) {
      search_->export_states(depth, write);
    };
    try {
      pending_certificate_ = std::make_unique<CertificateWriter>(*certificate_, std::move(proof),
                                                                 export_states, domain_);
      write_error_ = nullptr;
    } catch (const InputError&) {
      write_error_ = std::current_exception();  // the search continues without the certificate
    }
  }
}

std::unique_ptr<CertificateWriter> Prover::take_certificate() {
  if (write_error_) std::rethrow_exception(write_error_);
  if (pending_certificate_ || !certificate_ || directory_ == nullptr ||
      !directory_->get_manifest().proof) {
    return std::move(pending_certificate_);
  }
  const SavedProof& proof = *directory_->get_manifest().proof;
  const auto export_states = [&](int depth, ChunkSink write) {
    directory_->get_files(proof.iteration_id).export_states(proof.files, depth, write);
  };
  return std::make_unique<CertificateWriter>(*certificate_, proof, export_states, domain_);
}

std::optional<IterationProgress> Prover::get_progress() const {
  if (!is_iteration_active()) return std::nullopt;
  return IterationProgress{
      iteration_.cost_bound, static_cast<int>(layer_sizes_.size()) - 1, layer_sizes_.back(),
      iteration_.space.best_first ? std::nullopt
                                  : schedule_.estimate_remaining_seconds(
                                        iteration_.cost_bound, layer_sizes_, elapsed_seconds_)};
}

}  // namespace arcsolve
