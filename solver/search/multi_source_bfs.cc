#include "solver/search/multi_source_bfs.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "solver/store/key_blocks.h"

namespace arcsolve {
namespace {

// Small shards are expanded together, so that they share the space's caches.
constexpr std::size_t kMinKeysPerExpansion = 256;
constexpr std::size_t kMaxKeysPerExpansion = 4096;

constexpr std::uint32_t kFilterSize = 1 << 21;
constexpr std::uint32_t kGoalFilterIndex = 0;  // always set

template <class Keys>
std::uint32_t compute_filter_index(const Word* key) {
  return static_cast<std::uint32_t>(Keys::compute_hash(key)) % kFilterSize;
}

// Splits the keys of `shards` into consecutive batches.
std::vector<ConstKeySpan> make_expansion_batches(const KeyGroups& shards, int word_count) {
  const ConstKeySpan keys(shards.keys, word_count);
  std::vector<ConstKeySpan> batches;
  std::size_t begin = 0;
  for (std::size_t end = 0; const std::size_t shard_end : shards.offsets) {
    while (end < shard_end) {
      end = std::min(shard_end, end + kMaxKeysPerExpansion);
      if (end - begin < kMinKeysPerExpansion && end < keys.get_key_count()) continue;
      batches.push_back(keys.subspan(begin, end - begin));
      begin = end;
    }
  }
  return batches;
}

}  // namespace

MultiSourceBfs::MultiSourceBfs(KeyLayout layout, Effort& effort)
    : layout_(layout),
      effort_(effort),
      exact_distances_(layout, effort),
      lower_bounds_(layout, effort, &exact_distances_.get_table()),
      solved_filter_(kFilterSize),
      buffers_(effort.get_thread_count()) {
  solved_filter_[kGoalFilterIndex] = true;
}

std::optional<int> MultiSourceBfs::find_exact_distance(const AnyKey& key) const {
  const auto [states, values] = exact_distances_.find(key.data());
  return states == 0 ? std::nullopt : std::optional<int>(values[std::countr_zero(states)]);
}

int MultiSourceBfs::find_lower_bound(const AnyKey& key) const {
  const auto [states, values] = lower_bounds_.find(key.data());
  return find_exact_distance(key).value_or(states == 0 ? 1 : values[std::countr_zero(states)]);
}

// Shards have similar sizes, so this is nearly uniform.
AnyKey MultiSourceBfs::sample_frontier(Random& random) const {
  const KeyGroups& shards = layers_.back().shards;
  const int shard_count = lower_bounds_.get_table().get_shard_count();
  const std::uint64_t random_bits = random.draw_bits();
  auto shard = static_cast<int>(random_bits % shard_count);
  while (shards.size(shard) == 0) shard = (shard + 1) % shard_count;
  const std::size_t index = shards.offsets[shard] + (random_bits >> 8) % shards.size(shard);
  return select_state(&shards.keys[index * layout_.word_count], layout_, random_bits >> 48);
}

void MultiSourceBfs::begin_iteration(std::span<const Source> sources) {
  max_cost_bound_ = std::ranges::max(sources, {}, &Source::cost_bound).cost_bound;
  sources_.assign(max_cost_bound_ + 1, {});
  for (const auto& [key, cost_bound] : sources) {
    sources_[cost_bound].append_range(std::span(key).first(layout_.word_count));
  }
  layers_.clear();
  state_count_ = 0;
  add_layer(max_cost_bound_, {}, nullptr);
}

std::vector<MultiSourceBfs::Edge> MultiSourceBfs::make_edges(const Successors& successors) const {
  std::vector<Edge> edges(successors.count);
  dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    for (std::size_t index = 0; index < edges.size(); ++index) {
      edges[index] = {static_cast<std::uint32_t>(successors.priorities[index]),
                      compute_filter_index<Keys>(&successors.keys[index * Keys::kWords])};
    }
  });
  for (const std::size_t index : successors.traced_goal_parents) {
    edges.push_back({static_cast<std::uint32_t>(index), kGoalFilterIndex});
  }
  return edges;
}

void MultiSourceBfs::expand_layer(const Space& space) {
  const int next_cost = remaining_cost_ - 1;
  Layer& layer = layers_.back();
  const auto batches = make_expansion_batches(layer.shards, layout_.word_count);
  if (!batches.empty()) space.set_remaining_cost(next_cost);
  std::vector<KeyGroups> candidates(batches.size());
  layer.batch_edges.resize(batches.size());
  effort_.parallel_for(batches.size(), [&](std::size_t job, int worker) {
    Successors& successors = buffers_[worker].successors;
    space.expand(batches[job],
                 {.remaining_cost = next_cost, .tracing = ExpandRequest::Tracing::kByBaseState},
                 successors);
    layer.batch_edges[job] = make_edges(successors);
    lower_bounds_.get_table().sort_by_shard(successors.get_keys(layout_.word_count), {},
                                            candidates[job]);
  });
  for (const std::vector<Edge>& edges : layer.batch_edges) {
    layer.memory.set_bytes(layer.memory.get_bytes() + edges.capacity() * sizeof(Edge));
  }
  remaining_cost_ = next_cost;
  if (next_cost > 0)
    add_layer(next_cost, std::move(candidates), batches.empty() ? nullptr : &space);
}

void MultiSourceBfs::add_layer(int remaining_cost, std::vector<KeyGroups> candidates,
                               const Space* space) {
  const StateTable& table = lower_bounds_.get_table();
  table.sort_by_shard(sources_[remaining_cost], {}, candidates.emplace_back());
  MemoryReservation candidate_memory(effort_);
  candidate_memory.set_bytes(2 * count_bytes(candidates));
  std::size_t candidate_count = 0;
  for (const KeyGroups& groups : candidates) candidate_count += groups.offsets.back();
  std::vector<std::vector<Word>> shard_keys(table.get_shard_count());
  table.for_each_shard(candidate_count, StateTable::kMinParallelPruneKeys, [&](int shard, int) {
    std::vector<Word>& keys = shard_keys[shard];
    gather_group(candidates, shard, layout_.word_count, keys);
    if (keys.empty()) return;
    keys.resize(merge_keys(keys, layout_).size());
    if (space != nullptr) keys.resize(space->prune(keys, remaining_cost, nullptr).size());
    remove_decided_states(keys, remaining_cost);
  });
  candidates.clear();
  Layer layer = {.memory = MemoryReservation(effort_)};
  layer.shards.fill_by_concatenation(shard_keys, layout_.word_count);
  const std::uint64_t state_count = count_states(layer.shards.keys, layout_);
  state_count_ += state_count;
  // Storing a key's bounds costs about as much as expanding a state.
  effort_.add_work(state_count + layer.shards.offsets.back());
  layer.memory.set_bytes(layer.shards.keys.size() * sizeof(Word));
  layers_.push_back(std::move(layer));
  remaining_cost_ = remaining_cost;
}

void MultiSourceBfs::remove_decided_states(std::vector<Word>& keys, int remaining_cost) const {
  std::size_t size = 0;
  for (Word* key : KeySpan(keys, layout_.word_count)) {
    Word states = lower_bounds_.get_states(key);
    // Every state with an exact distance also has a lower bound.
    const auto [known_states, bounds] = lower_bounds_.find(key);
    for (Word bits = known_states; bits != 0; bits &= bits - 1) {
      if (bounds[std::countr_zero(bits)] > remaining_cost) states ^= bits & -bits;
    }
    if ((states & known_states) != 0) states &= ~exact_distances_.find(key).states;
    if (states == 0) continue;
    if (layout_.has_set) key[0] = states;
    for (int word = 0; word < layout_.word_count; ++word) keys[size++] = key[word];
  }
  keys.resize(size);
}

std::vector<Word> MultiSourceBfs::find_goal_candidates(ConstKeySpan keys,
                                                       std::span<const Edge> edges) const {
  std::vector<bool> is_candidate(keys.get_key_count());
  for (const auto [parent_index, filter_index] : edges) {
    if (solved_filter_[filter_index]) is_candidate[parent_index] = true;
  }
  std::vector<Word> states;
  const Word* last_candidate = nullptr;
  for (std::size_t index = 0; const Word* key : keys) {
    if (is_candidate[index++]) last_candidate = key;
    if (last_candidate == nullptr || !has_same_base_state(last_candidate, key, layout_)) continue;
    for (Word bits = lower_bounds_.get_states(key); bits != 0; bits &= bits - 1) {
      states.push_back(layout_.has_set ? bits & -bits : key[0]);
      states.append_range(std::span(key + 1, layout_.word_count - 1));
    }
  }
  return states;
}

// A shortest path within a state's remaining cost is not pruned, so its next state is in the next
// layer or was decided earlier. Either way its distance is exact by now.
KeyGroups MultiSourceBfs::find_solved_states(const Space& space, ConstKeySpan states,
                                             int remaining_cost, Successors& successors) const {
  std::vector<int> distances(states.get_key_count(), kForever);
  space.expand(states,
               {.remaining_cost = remaining_cost - 1, .tracing = ExpandRequest::Tracing::kByKey},
               successors);
  for (std::size_t index = 0; const Word* key : successors.get_keys(layout_.word_count)) {
    int& distance = distances[successors.priorities[index++]];
    const auto [exact_states, values] = exact_distances_.find(key);
    for (Word bits = exact_states; bits != 0; bits &= bits - 1) {
      distance = std::min(distance, values[std::countr_zero(bits)] + 1);
    }
  }
  for (const std::size_t index : successors.traced_goal_parents) distances[index] = 1;

  std::vector<Word> keys;
  std::vector<Priority> priorities;
  for (std::size_t index = 0; index < distances.size(); ++index) {
    if (distances[index] > remaining_cost) continue;
    keys.append_range(states.subspan(index, 1).get_words());
    priorities.push_back(distances[index]);
  }
  KeyGroups solved;
  exact_distances_.get_table().sort_by_shard(keys, priorities, solved);
  return solved;
}

void MultiSourceBfs::store_distances(const Layer& layer, std::span<const KeyGroups> solved,
                                     int remaining_cost) {
  const int word_count = layout_.word_count;
  const StateTable& table = lower_bounds_.get_table();
  std::size_t max_key_count = 0;
  std::size_t max_solved_count = 0;
  for (int shard = 0; shard < table.get_shard_count(); ++shard) {
    std::size_t solved_count = 0;
    for (const KeyGroups& groups : solved) solved_count += groups.size(shard);
    const std::size_t key_count = layer.shards.size(shard);
    max_key_count = std::max(max_key_count, key_count);
    max_solved_count = std::max(max_solved_count, std::min(solved_count, key_count));
  }
  dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
    for (const KeyGroups& groups : solved) {
      for (const Word* key : ConstKeySpan(groups.keys, word_count)) {
        solved_filter_[compute_filter_index<Keys>(key)] = true;
      }
    }
  });
  is_valid_ = false;
  exact_distances_.reserve(max_solved_count);
  lower_bounds_.reserve(max_key_count);
  is_valid_ = true;
  const std::size_t key_count = layer.shards.offsets.back();
  table.for_each_shard(key_count, StateTable::kMinParallelPruneKeys, [&](int shard, int) {
    for (const KeyGroups& groups : solved) {
      for (std::size_t index = groups.offsets[shard]; index < groups.offsets[shard + 1]; ++index) {
        exact_distances_.assign(shard, &groups.keys[index * word_count],
                                static_cast<std::uint8_t>(groups.priorities[index]));
      }
    }
    for (const Word* key : ConstKeySpan(layer.shards.get_group(shard, word_count), word_count)) {
      lower_bounds_.assign(shard, key, static_cast<std::uint8_t>(remaining_cost + 1));
    }
  });
}

bool MultiSourceBfs::propagate_layer(const Space& space) {
  if (layers_.empty()) return false;
  const Layer& layer = layers_.back();
  const int remaining_cost = max_cost_bound_ + 1 - static_cast<int>(layers_.size());
  const auto batches = make_expansion_batches(layer.shards, layout_.word_count);
  std::vector<KeyGroups> solved(batches.size());
  effort_.parallel_for(batches.size(), [&](std::size_t job, int worker) {
    const std::vector<Word> states = find_goal_candidates(batches[job], layer.batch_edges[job]);
    solved[job] = find_solved_states(space, {states, layout_.word_count}, remaining_cost,
                                     buffers_[worker].successors);
  });
  store_distances(layer, solved, remaining_cost);
  layers_.pop_back();
  return true;
}

}  // namespace arcsolve
