#include "solver/search/bfs.h"

namespace arcsolve {

// Single-state keys are inserted while they are still in cache. Set keys are deferred to the end of
// the layer, so that they are merged before Space::prune() evaluates them.
Search::Status Bfs::advance() {
  const int depth = layers().back().depth + 1;
  const bool has_set = table_.get_layout().has_set;
  std::size_t pending_count = 0;
  const auto group_successors = [&](std::size_t job, const Successors& successors) {
    table_.sort_by_shard(successors.get_keys(table_.get_key_word_count()), {},
                         job_groups_[pending_count + job]);
  };
  const auto consume_batch = [&](std::size_t job_count) {
    pending_count += has_set ? job_count : 0;
    job_groups_.resize(std::max(job_groups_.size(), pending_count + get_batch_job_count()));
    groups_memory_.set_bytes(count_bytes(job_groups_));
    if (!has_set) table_.insert(std::span(job_groups_).first(job_count));
  };
  space_.set_remaining_cost(get_remaining_cost(depth));
  if (expand({}, group_successors, consume_batch)) return Status::kWon;
  is_exhausted_ = has_set ? !add_layer(depth, std::span(job_groups_).first(pending_count),
                                       get_remaining_cost(depth))
                          : !close_layer(depth);
  return is_exhausted_ ? Status::kExhausted : Status::kRunning;
}

}  // namespace arcsolve
