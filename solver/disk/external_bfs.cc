#include "solver/disk/external_bfs.h"

#include <algorithm>
#include <utility>

#include "solver/disk/layer_builder.h"
#include "solver/disk/stored_layers.h"

namespace arcsolve {
namespace {

// The checkpoint interval is half of the elapsed time, clamped to these bounds, and at least
// kMinWorkToCheckpointRatio times the duration of the last checkpoint.
constexpr double kMinCheckpointIntervalSeconds = 0.1;
constexpr double kMaxCheckpointIntervalSeconds = 60;
constexpr double kMinWorkToCheckpointRatio = 10;

// The memory limit per byte of keys in the table, which leaves capacity for the next layer and its
// copy. Without a store, the compressed layers also use memory and are slower, so the table gets a
// larger fraction.
constexpr std::size_t kMemoryPerKeyByte = 64;
constexpr std::size_t kMemoryPerKeyByteWithoutStore = 5;

std::vector<CommittedExtent> collect_states_extents(const IterationRecord& iteration) {
  std::vector<CommittedExtent> extents;
  extents.reserve(iteration.partitions.size());
  for (const PartitionRecord& record : iteration.partitions)
    extents.push_back(record.states_extent);
  return extents;
}

}  // namespace

ExternalBfs::ExternalBfs(const Space& space, IterationRecord iteration, IterationStore* store,
                         std::uint64_t max_table_keys, Effort& effort, SearchMonitor monitor)
    : space_(space),
      iteration_(std::move(iteration)),
      store_(store),
      max_table_keys_(max_table_keys),
      effort_(effort),
      monitor_(std::move(monitor)),
      successors_(effort) {
  if (iteration_.partitions.empty()) {
    bfs_.emplace(space, iteration_.cost_bound, effort, monitor_);
  } else {
    files_ = store->get_files(iteration_.id);
  }
}

bool ExternalBfs::has_table_capacity() const {
  const std::size_t memory_per_key_byte =
      store_ != nullptr ? kMemoryPerKeyByte : kMemoryPerKeyByteWithoutStore;
  const std::uint64_t key_capacity =
      effort_.get_memory_limit() /
      (memory_per_key_byte * sizeof(Word) * space_.get_key_word_count());
  return bfs_->table().size() <= std::min(max_table_keys_, key_capacity);
}

Search::Status ExternalBfs::advance() {
  if (bfs_ && has_table_capacity()) {
    try {
      return bfs_->advance();
    } catch (const LimitReached& error) {
      if (error.get_limit() != Limit::kMemory) throw;
    }
  }
  if (bfs_) migrate_to_logs();
  if (get_status() == Status::kRunning) build_layer();
  monitor_(0, count_stored_states());
  return get_status();
}

Search::Status ExternalBfs::get_status() const {
  if (!iteration_.goal_parent.empty()) return Status::kWon;
  return iteration_.get_layer_size(iteration_.depth) == 0 || iteration_.cost_bound == 0
             ? Status::kExhausted
             : Status::kRunning;
}

void ExternalBfs::migrate_to_logs() {
  if (store_ != nullptr) iteration_.id = store_->add_iteration();
  files_ = store_ != nullptr ? store_->get_files(iteration_.id) : IterationFiles(effort_);
  copy_layers(*bfs_, *files_, iteration_, effort_);
  iteration_.cutoff_occurred |= iteration_.cost_bound == 0;
  bfs_.reset();
  has_unsaved_layers_ = true;
  if (store_ != nullptr) save_checkpoint();
}

void ExternalBfs::build_layer() {
  SingleRankCommunicator single_rank;
  Communicator& communicator =
      store_ != nullptr ? store_->dispatch_to_ranks(iteration_) : single_rank;
  // If the LayerBuilder throws, it has already saved all that can be saved.
  has_unsaved_layers_ = false;
  const std::uint64_t stored_count = count_stored_states();
  const int depth = iteration_.depth;
  bool is_saved = false;
  LayerBuilder(*files_, iteration_, communicator, effort_,
               {.report_expanded =
                    [&](std::uint64_t expanded_count) {
                      effort_.add_work(expanded_count);
                      monitor_(expanded_count, stored_count);
                    },
                .needs_checkpoint = [&] { return store_ != nullptr && is_checkpoint_due(); },
                .save_record =
                    [&] {
                      commit_checkpoint();
                      is_saved = iteration_.depth > depth || !iteration_.goal_parent.empty();
                    }})
      .run(space_, successors_);
  if (get_status() != Status::kRunning) successors_.release();
  has_unsaved_layers_ = !is_saved;
}

bool ExternalBfs::is_checkpoint_due() {
  const double now = effort_.get_elapsed_seconds();
  if (now < next_checkpoint_seconds_) return false;
  checkpoint_start_seconds_ = now;
  return true;
}

void ExternalBfs::commit_checkpoint() {
  store_->save_iteration(iteration_);
  const double now = effort_.get_elapsed_seconds();
  const double duration_seconds =
      now - std::exchange(checkpoint_start_seconds_, std::nullopt).value_or(now);
  next_checkpoint_seconds_ = now + std::max(std::clamp(now / 2, kMinCheckpointIntervalSeconds,
                                                       kMaxCheckpointIntervalSeconds),
                                            kMinWorkToCheckpointRatio * duration_seconds);
}

void ExternalBfs::save_checkpoint() {
  if (bfs_) return migrate_to_logs();
  if (!has_unsaved_layers_) return;
  checkpoint_start_seconds_ = effort_.get_elapsed_seconds();
  files_->sync(iteration_, 0, kPartitionCount);
  commit_checkpoint();
  has_unsaved_layers_ = false;
}

ExternalBfs::PersistedStates ExternalBfs::persist_states(int depth) {
  IterationRecord persisted = iteration_;
  if (bfs_) {
    // These states are never looked up by hash, so one partition suffices.
    persisted.id = store_->add_iteration();
    CommittedExtent& extent = persisted.partitions.emplace_back().states_extent;
    const ChunkLog file = store_->get_files(persisted.id).get_states_log(0);
    export_states(depth, [&](std::string_view chunk) { file.append(extent, chunk); });
  }
  store_->get_files(persisted.id).sync(persisted, 0, static_cast<int>(persisted.partitions.size()));
  return {persisted.id, collect_states_extents(persisted)};
}

int ExternalBfs::lower_bound() const {
  if (bfs_) return bfs_->lower_bound();
  if (get_status() != Status::kExhausted) return iteration_.depth + 1;
  return iteration_.cutoff_occurred ? iteration_.cost_bound + 1 : kForever;
}

std::vector<AnyKey> ExternalBfs::winning_path() {
  return bfs_ ? bfs_->winning_path() : reconstruct_path(*files_, iteration_, space_, effort_);
}

std::uint64_t ExternalBfs::count_frontier_keys() const {
  return bfs_ ? bfs_->count_frontier_keys() : iteration_.count_frontier_keys();
}

std::vector<std::uint64_t> ExternalBfs::get_layer_sizes() const {
  if (bfs_) return bfs_->get_layer_sizes();
  std::vector<std::uint64_t> sizes;
  for (int depth = 0; depth <= iteration_.depth; ++depth)
    sizes.push_back(iteration_.get_layer_size(depth));
  if (sizes.back() == 0) sizes.pop_back();
  return sizes;
}

bool ExternalBfs::is_at_new_layer() const {
  return bfs_ || (get_status() == Status::kRunning && !iteration_.has_partial_layer());
}

std::vector<AnyKey> ExternalBfs::sample_frontier(std::size_t sample_count, Random& random) const {
  return bfs_ ? bfs_->sample_frontier(sample_count, random)
              : sample_last_layer(*files_, iteration_, space_.get_layout(), sample_count, random);
}

void ExternalBfs::export_states(int depth, ChunkSink write) const {
  if (bfs_) return bfs_->export_states(depth, write);
  files_->export_states(collect_states_extents(iteration_), depth, write);
}

}  // namespace arcsolve
