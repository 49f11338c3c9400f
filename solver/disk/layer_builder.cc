#include "solver/disk/layer_builder.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "solver/disk/batch_expander.h"
#include "solver/disk/iteration_json.h"

namespace arcsolve {
namespace {

// Ranks filter independently, and exchange reports at about this interval.
constexpr double kFilterReportIntervalSeconds = 0.25;

}  // namespace

LayerBuilder::LayerBuilder(IterationFiles files, IterationRecord& iteration,
                           Communicator& communicator, Effort& effort,
                           CoordinatorCallbacks callbacks)
    : files_(std::move(files)),
      iteration_(iteration),
      communicator_(communicator),
      effort_(effort),
      callbacks_(std::move(callbacks)),
      sync_(communicator),
      first_partition_(get_first_partition(communicator.get_rank(), communicator.get_rank_count())),
      end_partition_(
          get_first_partition(communicator.get_rank() + 1, communicator.get_rank_count())),
      has_saved_spills_(iteration.has_partial_layer()) {}

void LayerBuilder::run(const Space& space, MappedArray<Word>& memory) {
  const auto get_free_bytes = [&] {
    return effort_.get_free_memory() + memory.size() * sizeof(Word);
  };
  memory_budget_ = get_free_bytes() / (files_.is_in_memory() ? 2 : 1);  // half for in-memory logs
  sync_.run_guarded([&] {
    space.set_remaining_cost(iteration_.get_remaining_cost());
    memory_budget_ = std::min(memory_budget_, get_free_bytes());
    buffer_.emplace(files_, iteration_, first_partition_, end_partition_, space, memory,
                    memory_budget_ / 8 * 3, effort_);
  });
  expand_parents(space);
  if (iteration_.goal_parent.empty()) {
    filter_successors(space.get_layout());
    ++iteration_.depth;
  } else {
    for (PartitionRecord& record : iteration_.partitions) record.spill_extent = {};
  }
  buffer_.reset();
  // Spill logs that a checkpoint references must remain until the next checkpoint.
  const bool must_save = has_saved_spills_ || !iteration_.goal_parent.empty();
  const RankReport report =
      sync_.all_reduce_reports({.needs_checkpoint = callbacks_.needs_checkpoint()});
  if (must_save || report.needs_checkpoint) {
    save_checkpoint();
  } else {
    gather_records();
  }
  for (int partition = first_partition_; partition < end_partition_; ++partition)
    files_.get_spill_log(partition).remove();
}

void LayerBuilder::expand_parents(const Space& space) {
  std::optional<BatchExpander> expander;
  // A rank receives successors from the batches of all ranks, so the smallest budget sizes them.
  std::size_t batch_bytes = memory_budget_ / 4;
  for (const std::string& message : communicator_.all_gather(std::to_string(batch_bytes))) {
    batch_bytes = std::min<std::size_t>(batch_bytes, std::stoull(message));
  }
  sync_.run_guarded(
      [&] { expander.emplace(space, files_, iteration_, communicator_, batch_bytes, effort_); });
  for (RankReport report = {.has_pending_work = true}; report.has_pending_work;) {
    std::vector<std::string> messages;
    sync_.run_guarded([&] {
      report = expander.value().expand();
      messages = expander.value().make_messages();
    });
    report = exchange_reports(report);
    if (report.goal_parent) {
      iteration_.goal_parent.assign(report.goal_parent->begin(),
                                    report.goal_parent->begin() + space.get_key_word_count());
      return;
    }

    messages = communicator_.all_to_all(std::move(messages));
    sync_.run_guarded([&] { expander.value().receive_successors(messages, buffer_.value()); });
    if (report.needs_checkpoint) save_checkpoint();
  }
}

void LayerBuilder::filter_successors(KeyLayout layout) {
  // Each thread also buffers several blocks, so a small budget reduces the thread count.
  const std::size_t filter_bytes = memory_budget_ / 8 * 3;
  const std::size_t block_bytes = 8 * kBlockKeys * layout.word_count * sizeof(Word);
  const std::size_t filter_count =
      std::clamp<std::size_t>(filter_bytes / block_bytes, 1, effort_.get_thread_count());
  std::vector<DuplicateFilter> filters;
  filters.reserve(filter_count);
  while (filters.size() < filter_count)
    filters.emplace_back(layout, filter_bytes / filter_count, effort_);
  std::atomic<int> next_partition = first_partition_;
  for (RankReport report = {.has_pending_work = true}; report.has_pending_work;) {
    const double report_deadline = effort_.get_elapsed_seconds() + kFilterReportIntervalSeconds;
    sync_.run_guarded([&] {
      SuccessorBuffer& buffer = buffer_.value();
      effort_.parallel_for(filter_count, [&](std::size_t filter_index, int /*worker*/) {
        for (int partition_count = 0;
             partition_count == 0 || effort_.get_elapsed_seconds() < report_deadline;
             ++partition_count) {
          const int partition = next_partition++;
          if (partition >= end_partition_) return;
          if (!buffer.is_finished(partition)) buffer.finish(partition, filters[filter_index]);
        }
      });
    });
    report = exchange_reports({.has_pending_work = next_partition < end_partition_,
                               .cutoff_occurred = buffer_ && buffer_->has_pruned()});
    if (report.needs_checkpoint && report.has_pending_work) save_checkpoint();
  }
}

RankReport LayerBuilder::exchange_reports(RankReport local_report) {
  local_report.needs_checkpoint = callbacks_.needs_checkpoint();
  const RankReport report = sync_.all_reduce_reports(local_report);
  iteration_.cutoff_occurred |= report.cutoff_occurred;
  if (report.stop_reason) {
    save_checkpoint();
    throw LimitReached(*report.stop_reason);
  }
  sync_.run_guarded([&] { callbacks_.report_expanded(report.expanded_count); });
  return report;
}

void LayerBuilder::save_checkpoint() {
  if (files_.is_in_memory()) return;
  sync_.run_guarded([&] { sync_files(); });
  sync_.all_reduce_reports();
  gather_records();
  sync_.run_guarded(callbacks_.save_record);
  sync_.all_reduce_reports();
  has_saved_spills_ = true;
}

void LayerBuilder::sync_files() {
  if (buffer_) {
    effort_.parallel_for_uninterruptible(end_partition_ - first_partition_,
                                         [&](std::size_t job, int /*worker*/) {
                                           buffer_->spill(first_partition_ + static_cast<int>(job));
                                         });
  }
  files_.sync(iteration_, first_partition_, end_partition_);
}

void LayerBuilder::gather_records() {
  const auto records = iteration_.partitions.begin();
  std::vector<std::string> messages(communicator_.get_rank_count());
  if (communicator_.get_rank() > 0)
    messages[0] = encode_partitions({records + first_partition_, records + end_partition_});
  messages = communicator_.all_to_all(std::move(messages));
  for (int rank = 1; communicator_.get_rank() == 0 && rank < communicator_.get_rank_count();
       ++rank) {
    std::ranges::move(parse_partitions(messages[rank]),
                      records + get_first_partition(rank, communicator_.get_rank_count()));
  }
}

}  // namespace arcsolve
