// A batch passes through four parallel phases: jobs generate their successors and sort them by
// shard; each shard inserts its part; jobs give IDs to the states that they generated first; and
// jobs store their edges.
#include "solver/search/state_graph.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace arcsolve {
namespace {

constexpr std::size_t kStatesPerGraphJob = 512;
constexpr int kLocationPositionBits = 24;

// Grows `array` geometrically, so that batches seldom remap it.
template <class Value>
void reserve_elements(MappedArray<Value>& array, std::size_t size) {
  if (size > array.size()) array.grow(size + size / 8);
}

}  // namespace

// The target state of a transition of kind kState.
struct StateGraph::TransitionTarget {
  std::uint32_t location;  // in the table
  bool is_new;             // whether this transition generates it first
};

struct alignas(64) StateGraph::Job {
  StateId first_parent = 0;
  StateId end_parent = 0;
  std::vector<StateId> parent_ids;  // without the skipped ones
  std::vector<Word> parent_keys;
  Transitions transitions;
  std::vector<GoalTransition> goals;
  std::vector<Priority> transition_indices;  // of the successors that go to the table
  KeyGroups by_shard;                        // those successors, with their indices as priorities
  std::vector<TransitionTarget> targets_by_shard;
  std::vector<Word> new_target_mask;     // a bit for each transition
  std::vector<std::uint32_t> locations;  // by transition; unspecified unless its kind is kState
  StateId new_state_count = 0;
  StateId first_new_id = 0;
  std::size_t first_edge = 0;
};

struct alignas(64) StateGraph::ShardBuffers {
  std::vector<Word> keys;
  std::vector<std::uint32_t> positions;
};

StateGraph::StateGraph(std::unique_ptr<TransitionSystem> system, Edges edges, Effort& effort)
    : system_(std::move(system)),
      effort_(effort),
      stores_edges_(edges == Edges::kStore),
      table_({system_->get_key_word_count()}, effort),
      ids_(effort, table_.count_slots()),
      records_(effort, 1),
      edge_starts_(effort, stores_edges_ ? 1 : 0),
      edges_(effort),
      shard_buffers_(effort.get_thread_count()),
      buffer_memory_(effort) {
  const AnyKey key = system_->get_initial_key();
  KeyGroups by_shard;
  table_.sort_by_shard(std::span(key).first(table_.get_key_word_count()), {}, by_shard);
  table_.insert({&by_shard, 1});
  const auto shard = static_cast<std::uint32_t>(table_.find(key.data()).value().shard);
  records_[0] = {shard << kLocationPositionBits, 0};
}

StateGraph::~StateGraph() = default;

int StateGraph::get_complete_depth() const {
  return is_complete() ? kForever : get_depth(expanded_count_);
}

std::size_t StateGraph::count_frontier_states() const {
  const auto next_depth = std::ranges::upper_bound(depth_starts_, expanded_count_);
  return (next_depth == depth_starts_.end() ? size_ : *next_depth) - expanded_count_;
}

int StateGraph::get_depth(StateId id) const {
  return static_cast<int>(std::ranges::upper_bound(depth_starts_, id) - depth_starts_.begin()) - 1;
}

std::span<const Word> StateGraph::get_key(StateId id) const {
  const std::uint32_t location = records_[id].location;
  return {table_.get_key(static_cast<int>(location >> kLocationPositionBits),
                         location % (1U << kLocationPositionBits)),
          static_cast<std::size_t>(table_.get_key_word_count())};
}

StateId& StateGraph::get_id_slot(std::uint32_t location) const {
  return ids_[table_.get_slot_index(static_cast<int>(location >> kLocationPositionBits),
                                    location % (1U << kLocationPositionBits))];
}

std::vector<Word> StateGraph::copy_keys(StateId first_id, std::size_t count) const {
  std::vector<Word> keys;
  keys.reserve(count * table_.get_key_word_count());
  for (StateId id = first_id; id < first_id + count; ++id) {
    for (const Word word : get_key(id)) keys.push_back(word);
  }
  return keys;
}

std::optional<StateId> StateGraph::find_id(const Word* key) const {
  const std::optional<StateTable::Location> location = table_.find(key);
  if (!location) return std::nullopt;
  return ids_[table_.get_slot_index(location->shard, location->position)];
}

void StateGraph::release_edges() {
  edge_starts_.release();
  edges_.release();
  jobs_ = std::vector<Job>();
  buffer_memory_.set_bytes(0);
}

std::vector<int> StateGraph::extract_plan(StateId id) const {
  std::vector<int> action_indices;
  Transitions transitions;
  const int word_count = table_.get_key_word_count();
  for (; id != 0; id = records_[id].parent) {
    system_->expand(get_key(records_[id].parent), transitions);
    int index = 0;
    while (transitions.kinds.at(index) != TransitionKind::kState ||
           !is_same_state(&transitions.keys[index * get_key(id).size()], get_key(id).data(),
                          word_count)) {
      ++index;
    }
    action_indices.push_back(index);
  }
  std::ranges::reverse(action_indices);
  return action_indices;
}

bool StateGraph::expand_to_depth(int depth, std::size_t max_states) {
  while (get_complete_depth() < depth) {
    if (size_ > max_states) return false;
    // Limits the batch size, so that size_ does not exceed a small `max_states` by a full batch.
    expand_batch(std::clamp<std::size_t>(max_states - size_, 1, kMaxBatchStates));
  }
  return true;
}

std::vector<StateGraph::GoalTransition> StateGraph::expand_batch(
    std::size_t max_count, absl::FunctionRef<bool(StateId)> should_skip) {
  const std::size_t parent_count = std::min(max_count, count_frontier_states());
  const auto end_parent = static_cast<StateId>(expanded_count_ + parent_count);
  const std::size_t job_count = (parent_count + kStatesPerGraphJob - 1) / kStatesPerGraphJob;
  jobs_.resize(std::max(jobs_.size(), job_count));
  const std::span<Job> jobs = std::span(jobs_).first(job_count);
  effort_.parallel_for(job_count, [&](std::size_t index, int /*worker*/) {
    Job& job = jobs[index];
    job.first_parent = static_cast<StateId>(expanded_count_ + index * kStatesPerGraphJob);
    job.end_parent = std::min<StateId>(job.first_parent + kStatesPerGraphJob, end_parent);
    generate_successors(job, should_skip);
  });
  insert_successors(jobs);
  effort_.add_work(parent_count);

  std::vector<GoalTransition> goals;
  std::size_t state_count = size_;
  std::size_t edge_count = stores_edges_ ? edge_starts_[expanded_count_] : 0;
  for (Job& job : jobs) {
    job.first_new_id =
        static_cast<StateId>(std::exchange(state_count, state_count + job.new_state_count));
    job.first_edge = std::exchange(edge_count, edge_count + job.transitions.kinds.size());
    goals.append_range(job.goals);
  }
  if (std::max(state_count, edge_count) >= kGoalId) throw LimitReached(Limit::kMemory);
  reserve_elements(records_, state_count);
  if (stores_edges_) {
    reserve_elements(edge_starts_, end_parent + 1);
    reserve_elements(edges_, edge_count);
  }
  effort_.parallel_for_uninterruptible(job_count,
                                       [&](std::size_t index, int) { assign_ids(jobs[index]); });
  if (stores_edges_) {
    effort_.parallel_for_uninterruptible(job_count,
                                         [&](std::size_t index, int) { store_edges(jobs[index]); });
  }
  if (state_count > size_ && depth_starts_.back() <= expanded_count_)
    depth_starts_.push_back(size_);
  size_ = static_cast<StateId>(state_count);
  expanded_count_ = end_parent;
  return goals;
}

void StateGraph::generate_successors(Job& job, absl::FunctionRef<bool(StateId)> should_skip) const {
  job.parent_ids.clear();
  job.parent_keys.clear();
  for (StateId id = job.first_parent; id < job.end_parent; ++id) {
    if (should_skip(id)) continue;
    job.parent_ids.push_back(id);
    for (const Word word : get_key(id)) job.parent_keys.push_back(word);
  }
  system_->expand(job.parent_keys, job.transitions);

  auto& [keys, kinds, parent_ends] = job.transitions;
  const std::size_t word_count = table_.get_key_word_count();
  job.goals.clear();
  job.transition_indices.resize(kinds.size());
  const std::size_t successor_count = dispatch_key_width(
      table_.get_key_word_count(), [&]<int kWords>(std::integral_constant<int, kWords>) {
        Word* const words = keys.data();
        Priority* const indices = job.transition_indices.data();
        std::size_t count = 0;
        for (std::size_t index = 0; const TransitionKind kind : kinds) {
          if (kind == TransitionKind::kGoal) [[unlikely]] {
            const auto parent = std::ranges::upper_bound(parent_ends, index) - parent_ends.begin();
            const std::size_t first_index = parent == 0 ? 0 : parent_ends[parent - 1];
            job.goals.push_back({job.parent_ids[parent], static_cast<int>(index - first_index)});
            std::copy_n(&words[index * kWords], kWords, job.goals.back().key.begin());
          }
          for (int word = 0; word < kWords; ++word) {
            words[count * kWords + word] = words[index * kWords + word];
          }
          indices[count] = static_cast<Priority>(index++);
          count += kind == TransitionKind::kState ? 1 : 0;
        }
        return count;
      });
  table_.sort_by_shard(std::span(keys).first(successor_count * word_count),
                       std::span(job.transition_indices).first(successor_count), job.by_shard);
  job.targets_by_shard.resize(successor_count);
  job.new_state_count = 0;
}

void StateGraph::insert_successors(std::span<Job> jobs) {
  const int shard_count = table_.get_shard_count();
  std::vector<std::size_t> key_counts(shard_count);
  std::size_t transition_count = 0;
  for (const Job& job : jobs) {
    for (int shard = 0; shard < shard_count; ++shard) key_counts[shard] += job.by_shard.size(shard);
    transition_count += job.transitions.kinds.size();
  }
  const std::size_t bytes_per_transition = 3 * sizeof(Word) * table_.get_key_word_count() + 32;
  buffer_memory_.set_bytes(
      std::max(buffer_memory_.get_bytes(), transition_count * bytes_per_transition));
  table_.reserve(std::ranges::max(key_counts));
  ids_.grow(table_.count_slots());
  table_.for_each_shard(transition_count, StateTable::kMinParallelInsertKeys,
                        [&](int shard, int worker) {
                          if (key_counts[shard] > 0)
                            insert_shard(shard, jobs, shard_buffers_[worker]);
                        });
}

void StateGraph::insert_shard(int shard, std::span<Job> jobs, ShardBuffers& buffers) {
  const int word_count = table_.get_key_word_count();
  buffers.keys.clear();
  for (const Job& job : jobs) buffers.keys.append_range(job.by_shard.get_group(shard, word_count));
  const std::uint32_t old_size = table_.size(shard);
  buffers.positions.resize(buffers.keys.size() / word_count);
  table_.insert(shard, buffers.keys, buffers.positions);

  // The table appends new keys in the order in which they first occur.
  std::uint32_t next_new_position = old_size;
  const std::uint32_t* position = buffers.positions.data();
  for (Job& job : jobs) {
    const std::uint32_t first_new_position = next_new_position;
    for (TransitionTarget& target :
         std::span(job.targets_by_shard)
             .subspan(job.by_shard.offsets[shard], job.by_shard.size(shard))) {
      const bool is_new = *position == next_new_position;
      target = {static_cast<std::uint32_t>(shard) << kLocationPositionBits | *position++, is_new};
      next_new_position += is_new ? 1 : 0;
    }
    if (next_new_position > first_new_position) {
      std::atomic_ref(job.new_state_count) += next_new_position - first_new_position;
    }
  }
}

// Whether a transition is new is unpredictable, so this iterates over a mask instead of branching.
void StateGraph::assign_ids(Job& job) {
  const std::vector<std::uint32_t>& parent_ends = job.transitions.parent_ends;
  job.locations.resize(job.transitions.kinds.size());
  job.new_target_mask.assign(job.locations.size() / kWordBits + 1, 0);
  for (std::size_t index = 0; const auto [location, is_new] : job.targets_by_shard) {
    const auto transition = static_cast<std::size_t>(job.by_shard.priorities[index++]);
    job.locations[transition] = location;
    job.new_target_mask[transition / kWordBits] |= Word{is_new} << (transition % kWordBits);
  }
  StateId id = job.first_new_id;
  for (std::size_t word = 0, parent = 0; word < job.new_target_mask.size(); ++word) {
    for (Word bits = job.new_target_mask[word]; bits != 0; bits &= bits - 1) {
      const std::size_t transition = word * kWordBits + std::countr_zero(bits);
      while (parent_ends[parent] <= transition) ++parent;
      records_[id] = {job.locations[transition], job.parent_ids[parent]};
      get_id_slot(job.locations[transition]) = id++;
    }
  }
}

void StateGraph::store_edges(const Job& job) {
  StateId* const edges = edges_.data() + job.first_edge;
  for (std::size_t parent = 0, index = 0; parent < job.parent_ids.size(); ++parent) {
    for (; index < job.transitions.parent_ends[parent]; ++index) {
      const bool is_goal = job.transitions.kinds[index] == TransitionKind::kGoal;
      edges[index] = is_goal ? kGoalId : job.parent_ids[parent];
    }
  }
  // In shard order, the look-ups have no branch and better locality.
  for (std::size_t index = 0; const TransitionTarget target : job.targets_by_shard) {
    edges[job.by_shard.priorities[index++]] = get_id_slot(target.location);
  }
  std::size_t end = job.first_edge;
  for (StateId id = job.first_parent, parent = 0; id < job.end_parent; ++id) {
    if (parent < job.parent_ids.size() && job.parent_ids[parent] == id) {
      end = job.first_edge + job.transitions.parent_ends[parent++];
    }
    edge_starts_[id + 1] = static_cast<std::uint32_t>(end);
  }
}

}  // namespace arcsolve
