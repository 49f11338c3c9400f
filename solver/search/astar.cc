#include "solver/search/astar.h"

#include <algorithm>

namespace arcsolve {

Astar::Astar(const Space& space, int cost_bound, Effort& effort, SearchMonitor monitor)
    : TableSearch(space, cost_bound, effort, std::move(monitor)),
      open_memory_(effort),
      f_value_(space.compute_start_bound(cost_bound)) {
  // A pruned initial state is still expanded, to distinguish an unsolvable level from one whose
  // plans exceed cost_bound.
  if (f_value_ == kForever) f_value_ = cost_bound == kForever ? 1 : cost_bound + 1;
}

Search::Status Astar::advance() {
  const int depth = layers().back().depth + 1;
  const int word_count = table_.get_key_word_count();
  std::vector<std::map<int, KeyGroups>> job_buckets(get_batch_job_count());
  const auto group_successors = [&](std::size_t job, const Successors& successors) {
    std::map<int, std::vector<Word>> keys_by_h_value;
    for (std::size_t index = 0; index < successors.count; ++index) {
      std::vector<Word>& keys = keys_by_h_value[static_cast<int>(successors.priorities[index])];
      for (int word = 0; word < word_count; ++word)
        keys.push_back(successors.keys[index * word_count + word]);
    }
    for (const auto& [h_value, keys] : keys_by_h_value)
      table_.sort_by_shard(keys, {}, job_buckets[job][h_value]);
  };
  const auto consume_batch = [&](std::size_t job_count) {
    for (std::map<int, KeyGroups>& buckets : std::span(job_buckets).first(job_count)) {
      for (auto& [h_value, groups] : buckets) {
        add_to_bucket(depth, h_value, std::move(groups));
      }
      buckets.clear();
    }
  };
  const ExpandRequest request = {.priority_kind = ExpandRequest::PriorityKind::kBound,
                                 .min_bound = std::max(f_value_ - depth, 1)};
  if (expand(request, group_successors, consume_batch)) return Status::kWon;
  if (open_next_layer()) return Status::kRunning;
  f_value_ = get_exhausted_bound();
  return Status::kExhausted;
}

void Astar::add_to_bucket(int depth, int h_value, KeyGroups keys) {
  if (h_value > get_remaining_cost(depth)) {
    cutoff_occurred_ = true;
    return;
  }
  open_memory_.set_bytes(open_memory_.get_bytes() + count_bytes({&keys, 1}));
  open_[{depth + h_value, h_value}].push_back(std::move(keys));
}

bool Astar::open_next_layer() {
  while (!open_.empty()) {
    const auto bucket = open_.extract(open_.begin());
    const auto [f_value, h_value] = bucket.key();
    space_.set_remaining_cost(h_value);
    std::vector<std::vector<Word>> pruned_keys(table_.get_shard_count());
    const bool has_new_layer = add_layer(f_value - h_value, bucket.mapped(), h_value, pruned_keys);
    open_memory_.set_bytes(open_memory_.get_bytes() - count_bytes(bucket.mapped()));
    KeyGroups deferred = {.offsets = {0}};
    for (const std::vector<Word>& keys : pruned_keys) {
      deferred.keys.insert(deferred.keys.end(), keys.begin(), keys.end());
      deferred.offsets.push_back(deferred.keys.size() / table_.get_key_word_count());
    }
    if (!deferred.keys.empty()) add_to_bucket(f_value - h_value, h_value + 1, std::move(deferred));
    if (has_new_layer) {
      f_value_ = f_value;
      return true;
    }
  }
  return false;
}

}  // namespace arcsolve
