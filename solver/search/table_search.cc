#include "solver/search/table_search.h"

#include <algorithm>
#include <atomic>
#include <ranges>
#include <stdexcept>
#include <string>
#include <utility>

#include "solver/store/key_blocks.h"

namespace arcsolve {
namespace {

// A batch's successors should still be in cache when they are inserted.
constexpr std::uint64_t kMaxJobKeys = 512;
constexpr std::uint64_t kMinJobKeys = 64;
constexpr std::size_t kExpansionJobsPerThread = 24;

std::uint64_t divide_rounding_up(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

int find_layer_shard(const Layer& layer, std::uint64_t index) {
  return static_cast<int>(std::ranges::upper_bound(layer.offsets, index) - layer.offsets.begin()) -
         1;
}

}  // namespace

TableSearch::TableSearch(const Space& space, int cost_bound, Effort& effort, SearchMonitor monitor)
    : space_(space),
      effort_(effort),
      table_(space.get_layout(), effort),
      cost_bound_(cost_bound),
      monitor_(std::move(monitor)),
      layer_memory_(effort),
      scratch_(effort.get_thread_count()) {
  const AnyKey start = space.start();
  KeyGroups groups;
  table_.sort_by_shard(std::span(start).first(space.get_key_word_count()), {}, groups);
  add_layer(0, {&groups, 1}, kUnpruned);
}

std::vector<std::uint64_t> TableSearch::get_layer_sizes() const {
  std::vector<std::uint64_t> sizes;
  for (const Layer& layer : layers_) {
    sizes.resize(std::max<std::size_t>(sizes.size(), layer.depth + 1));
    sizes[layer.depth] += layer.state_count;
  }
  return sizes;
}

const Word* TableSearch::get_layer_key(const Layer& layer, std::uint64_t index) const {
  const int shard = find_layer_shard(layer, index);
  const auto offset = static_cast<std::uint32_t>(index - layer.offsets[shard]);
  return layer.set_keys.empty()
             ? table_.get_key(shard, layer.first_positions[shard] + offset)
             : &layer.set_keys[shard][std::size_t{offset} * table_.get_key_word_count()];
}

KeySpan TableSearch::copy_layer_keys(const Layer& layer, std::uint64_t first_index,
                                     std::uint64_t key_count, std::vector<Word>& keys) const {
  keys.resize(key_count * table_.get_key_word_count());
  dispatch_key_width(table_.get_key_word_count(), [&](auto word_count) {
    Word* output = keys.data();
    for (int shard = find_layer_shard(layer, first_index); key_count > 0; ++shard) {
      const std::uint64_t shard_key_count =
          std::min(key_count, layer.offsets[shard + 1] - first_index);
      const auto offset = static_cast<std::uint32_t>(first_index - layer.offsets[shard]);
      for (std::uint32_t index = offset; index < offset + shard_key_count; ++index) {
        const Word* const key = layer.set_keys.empty()
                                    ? table_.get_key(shard, layer.first_positions[shard] + index)
                                    : &layer.set_keys[shard][std::size_t{index} * word_count];
        output = std::copy_n(key, word_count(), output);
        output[-1] = (output[-1] & kStateMask) | static_cast<Word>(shard) << kParentShardShift;
      }
      first_index += shard_key_count;
      key_count -= shard_key_count;
    }
  });
  return {keys, table_.get_key_word_count()};
}

AnyKey TableSearch::attach_parent_shard(AnyKey state, const Layer& layer,
                                        std::uint64_t index) const {
  state[table_.get_key_word_count() - 1] =
      get_layer_key(layer, index)[table_.get_key_word_count() - 1];
  return state;
}

std::vector<AnyKey> TableSearch::sample_frontier(std::size_t sample_count, Random& random) const {
  std::vector<AnyKey> keys(sample_count);
  for (AnyKey& key : keys) {
    const std::uint64_t random_bits = random.draw_bits();
    key = select_state(get_layer_key(layers_.back(), random_bits % count_frontier_keys()),
                       table_.get_layout(), random_bits >> 48);
  }
  return keys;
}

void TableSearch::export_states(int depth, ChunkSink write) const {
  std::vector<std::pair<const Layer*, std::uint64_t>> blocks;
  for (const Layer& layer : layers_) {
    for (std::uint64_t first_index = 0; layer.depth < depth && first_index < layer.size();
         first_index += kMaxBlockKeys) {
      blocks.emplace_back(&layer, first_index);
    }
  }
  std::vector<std::string> chunks(std::size_t{8} * effort_.get_thread_count());
  for (std::size_t exported_count = 0; exported_count < blocks.size();
       exported_count += chunks.size()) {
    chunks.resize(std::min(chunks.size(), blocks.size() - exported_count));
    effort_.parallel_for_uninterruptible(chunks.size(), [&](std::size_t job, int /*worker*/) {
      const auto [layer, first_index] = blocks[exported_count + job];
      std::vector<Word> buffer;
      const KeySpan keys = copy_layer_keys(
          *layer, first_index, std::min(kMaxBlockKeys, layer->size() - first_index), buffer);
      sort_keys(keys);
      chunks[job] = encode_keys(keys, layer->depth);
    });
    std::ranges::for_each(chunks, write);
  }
}

std::size_t TableSearch::get_batch_job_count() const {
  return kExpansionJobsPerThread * effort_.get_thread_count();
}

bool TableSearch::expand(ExpandRequest request,
                         absl::FunctionRef<void(std::size_t, const Successors&)> group_successors,
                         absl::FunctionRef<void(std::size_t)> consume_batch) {
  const Layer& layer = layers_.back();
  if (cost_bound_ <= layer.depth) {
    cutoff_occurred_ = true;
    return false;
  }
  request.remaining_cost = get_remaining_cost(layer.depth + 1);
  const std::uint64_t keys_per_job =
      std::clamp(layer.size() / get_batch_job_count() + 1, kMinJobKeys, kMaxJobKeys);
  std::vector<std::optional<AnyKey>> goal_parents(get_batch_job_count());
  for (std::uint64_t first_index = 0; first_index < layer.size();
       first_index += keys_per_job * get_batch_job_count()) {
    const std::uint64_t batch_key_count =
        std::min(keys_per_job * get_batch_job_count(), layer.size() - first_index);
    const std::size_t job_count = divide_rounding_up(batch_key_count, keys_per_job);
    std::atomic<bool> cutoff_occurred = false;
    std::atomic<std::uint64_t> expanded_count = 0;
    effort_.parallel_for(job_count, [&](std::size_t job, int worker) {
      auto& [parents, successors] = scratch_[worker];
      const std::uint64_t offset = job * keys_per_job;
      copy_layer_keys(layer, first_index + offset, std::min(keys_per_job, batch_key_count - offset),
                      parents);
      space_.expand(parents, request, successors);
      if (const auto& goal_parent = successors.goal_parent) {
        goal_parents[job] = attach_parent_shard(goal_parent->state, layer,
                                                first_index + offset + goal_parent->index);
      }
      if (successors.cutoff_occurred) cutoff_occurred = true;
      expanded_count += count_states(parents, table_.get_layout());
      group_successors(job, successors);
    });
    cutoff_occurred_ = cutoff_occurred_ || cutoff_occurred;
    const auto goal_parent = std::ranges::find_if(goal_parents, &std::optional<AnyKey>::has_value);
    if (goal_parent == goal_parents.end()) consume_batch(job_count);
    effort_.add_work(expanded_count);
    if (monitor_) monitor_(expanded_count, std::max(state_count_, table_.size()));
    if (goal_parent != goal_parents.end()) {
      goal_parent_ = goal_parent->value();
      goal_parent_depth_ = layer.depth;
      return true;
    }
  }
  return false;
}

bool TableSearch::push_layer(Layer layer) {
  if (layer.size() == 0) return false;
  state_count_ += layer.state_count;
  layers_.push_back(std::move(layer));
  return true;
}

bool TableSearch::close_layer(int depth) {
  Layer layer = {.depth = depth, .offsets = {0}};
  for (int shard = 0; shard < table_.get_shard_count(); ++shard) {
    std::uint32_t first_position = 0;
    if (!layers_.empty()) {
      const Layer& last_layer = layers_.back();
      first_position = last_layer.first_positions[shard] +
                       (last_layer.offsets[shard + 1] - last_layer.offsets[shard]);
    }
    layer.first_positions.push_back(first_position);
    layer.offsets.push_back(layer.offsets.back() + table_.size(shard) - first_position);
  }
  layer.state_count = layer.size();
  return push_layer(std::move(layer));
}

// A pruned state must not enter the table: if it were generated again, it would be dropped as a
// duplicate, although no layer of a certificate lists it.
bool TableSearch::add_layer(int depth, std::span<const KeyGroups> candidates, int remaining_cost,
                            std::span<std::vector<Word>> pruned_keys) {
  const KeyLayout layout = table_.get_layout();
  const int shard_count = table_.get_shard_count();
  std::size_t total_word_count = 0;
  for (const KeyGroups& groups : candidates) total_word_count += groups.keys.size();
  const std::size_t key_count = total_word_count / layout.word_count;
  MemoryReservation memory(effort_);
  memory.set_bytes(total_word_count * sizeof(Word));

  std::vector<std::vector<Word>> shard_keys(shard_count);
  std::atomic<bool> has_pruned = false;
  table_.for_each_shard(key_count, StateTable::kMinParallelPruneKeys, [&](int shard, int) {
    std::vector<Word>& keys = shard_keys[shard];
    gather_group(candidates, shard, layout.word_count, keys);
    if (layout.has_set) keys.resize(merge_sets(keys, layout.word_count).size());
    if (remaining_cost == kUnpruned || keys.empty()) return;
    const std::uint64_t state_count = count_states(keys, layout);
    keys.resize(
        space_.prune(keys, remaining_cost, pruned_keys.empty() ? nullptr : &pruned_keys[shard])
            .size());
    if (pruned_keys.empty() && count_states(keys, layout) < state_count) has_pruned = true;
  });
  cutoff_occurred_ = cutoff_occurred_ || has_pruned;

  table_.reserve(std::ranges::max_element(shard_keys, {}, &std::vector<Word>::size)->size() /
                 layout.word_count);
  std::atomic<std::uint64_t> state_count = 0;
  table_.for_each_shard(key_count, StateTable::kMinParallelPruneKeys, [&](int shard, int) {
    std::vector<Word>& keys = shard_keys[shard];
    if (keys.empty()) return;
    if (!layout.has_set) return table_.insert(shard, keys);
    keys.resize(table_.insert_sets(shard, keys).size());
    keys.shrink_to_fit();
    state_count += count_states(keys, layout);
  });
  if (!layout.has_set) return close_layer(depth);

  Layer layer = {.depth = depth,
                 .state_count = state_count,
                 .offsets = {0},
                 .set_keys = std::move(shard_keys)};
  for (const std::vector<Word>& keys : layer.set_keys) {
    layer.offsets.push_back(layer.offsets.back() + keys.size() / layout.word_count);
  }
  memory.set_bytes(0);
  // A* creates so many small layers that their per-shard vectors are significant.
  const std::size_t overhead_bytes =
      shard_count * (sizeof(std::vector<Word>) + 2 * sizeof(std::uint64_t));
  layer_memory_.set_bytes(layer_memory_.get_bytes() + overhead_bytes +
                          layer.size() * layout.word_count * sizeof(Word));
  return push_layer(std::move(layer));
}

// A set key's parent shard is valid for only some of its states, so the fallback scans all shards.
std::optional<AnyKey> TableSearch::find_parent_in_layer(const Layer& layer, const AnyKey& child) {
  const auto parent_shard =
      static_cast<int>(child[table_.get_key_word_count() - 1] >> kParentShardShift);
  const auto find_in_range = [&](std::uint64_t begin, std::uint64_t end) -> std::optional<AnyKey> {
    std::vector<std::optional<AnyKey>> job_parents(divide_rounding_up(end - begin, kMaxJobKeys));
    // The lowest-index parent is used, so that the plan does not depend on the thread count.
    std::atomic<std::size_t> successful_job = job_parents.size();
    effort_.parallel_for(job_parents.size(), [&](std::size_t job, int worker) {
      const std::uint64_t first_index = begin + job * kMaxJobKeys;
      if (successful_job < job) return;
      const KeySpan keys = copy_layer_keys(
          layer, first_index, std::min(kMaxJobKeys, end - first_index), scratch_[worker].parents);
      if (const auto parent = find_parent(space_, keys, child)) {
        job_parents[job] = attach_parent_shard(parent->state, layer, first_index + parent->index);
        successful_job = job;
      }
    });
    const auto first_found = std::ranges::find_if(job_parents, &std::optional<AnyKey>::has_value);
    return first_found == job_parents.end() ? std::nullopt : *first_found;
  };
  const std::optional<AnyKey> parent =
      find_in_range(layer.offsets[parent_shard], layer.offsets[parent_shard + 1]);
  return parent || !table_.get_layout().has_set ? parent : find_in_range(0, layer.size());
}

std::vector<AnyKey> TableSearch::winning_path() {
  std::vector<AnyKey> path = {goal_parent_};
  // Every state's parent is in an earlier layer.
  for (const Layer& layer : std::views::reverse(layers_)) {
    if (layer.depth != goal_parent_depth_ - std::ssize(path)) continue;
    if (const auto parent = find_parent_in_layer(layer, path.back())) path.push_back(*parent);
  }
  if (std::ssize(path) != goal_parent_depth_ + 1) {
    throw std::logic_error("path reconstruction found no parent state at depth " +
                           std::to_string(goal_parent_depth_ - std::ssize(path)));
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace arcsolve
