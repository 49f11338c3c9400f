// The base class of BFS, A* and beam search: a table whose states are grouped in layers, parallel
// expansion of a layer, and path reconstruction. Each key stores its parent's shard instead of a
// pointer, so finding the parent means re-expanding one shard of one depth.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "solver/core/abseil.h"
#include "solver/search/search.h"
#include "solver/search/state_table.h"

namespace arcsolve {

// States that were all reached in `depth` actions.
struct Layer {
  int depth = 0;
  std::uint64_t state_count = 0;
  std::vector<std::uint64_t> offsets;  // the index of each shard's first key, then the key count
  // For each shard, the position in the table of the layer's first key. A set key recurs in many
  // layers, so a layer has its own copies in `set_keys` instead.
  std::vector<std::uint32_t> first_positions;
  std::vector<std::vector<Word>> set_keys;

  // Returns the key count.
  [[nodiscard]] std::uint64_t size() const { return offsets.back(); }
};

class TableSearch : public Search {
 public:
  [[nodiscard]] std::vector<AnyKey> winning_path() override;
  [[nodiscard]] std::vector<std::uint64_t> get_layer_sizes() const override;
  [[nodiscard]] std::uint64_t count_frontier_keys() const override { return layers_.back().size(); }
  [[nodiscard]] std::vector<AnyKey> sample_frontier(std::size_t sample_count,
                                                    Random& random) const override;
  void export_states(int depth, ChunkSink write) const override;

  // Whether the cost bound pruned any state. If not, kExhausted means that no plan exists.
  [[nodiscard]] bool has_cutoff() const { return cutoff_occurred_; }
  [[nodiscard]] const StateTable& table() const { return table_; }
  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }

  // Copies `key_count` keys of `layer`, and sets the parent shard bits of each to its own shard.
  // Returns a view of `keys`.
  KeySpan copy_layer_keys(const Layer& layer, std::uint64_t first_index, std::uint64_t key_count,
                          std::vector<Word>& keys) const;

 protected:
  // Searches for plans that cost at most `cost_bound`.
  TableSearch(const Space& space, int cost_bound, Effort& effort, SearchMonitor monitor);

  // Returns cost_bound_ - depth, or kForever if the cost is unbounded.
  [[nodiscard]] int get_remaining_cost(int depth) const {
    return cost_bound_ == kForever ? kForever : cost_bound_ - depth;
  }

  // Expands the last layer. `group_successors(job, successors)` runs on any thread, with job below
  // get_batch_job_count(). `consume_batch(job_count)` runs on the calling thread after each batch.
  // Returns whether a state of the layer has a goal successor.
  bool expand(ExpandRequest request,
              absl::FunctionRef<void(std::size_t, const Successors&)> group_successors,
              absl::FunctionRef<void(std::size_t)> consume_batch);
  [[nodiscard]] std::size_t get_batch_job_count() const;

  // Adds a layer of the keys inserted since the last layer. Returns false if there are none.
  bool close_layer(int depth);

  // Adds a layer of the `candidates` that are new and not pruned at `remaining_cost`. Returns false
  // if there are none. Pruned states are appended to `pruned_keys` by shard, unless it is empty.
  static constexpr int kUnpruned = -1;
  bool add_layer(int depth, std::span<const KeyGroups> candidates, int remaining_cost,
                 std::span<std::vector<Word>> pruned_keys = {});

  // Returns the value of lower_bound() after kExhausted.
  [[nodiscard]] int get_exhausted_bound() const {
    return cutoff_occurred_ ? cost_bound_ + 1 : kForever;
  }

  const Space& space_;
  Effort& effort_;
  StateTable table_;
  bool cutoff_occurred_ = false;

 private:
  [[nodiscard]] std::optional<AnyKey> find_parent_in_layer(const Layer& layer, const AnyKey& child);
  [[nodiscard]] const Word* get_layer_key(const Layer& layer, std::uint64_t index) const;
  // Returns `state` with the parent shard of the key at `index` in `layer`.
  [[nodiscard]] AnyKey attach_parent_shard(AnyKey state, const Layer& layer,
                                           std::uint64_t index) const;
  bool push_layer(Layer layer);

  struct alignas(64) Scratch {
    std::vector<Word> parents;
    Successors successors;
  };

  int cost_bound_;
  SearchMonitor monitor_;
  std::vector<Layer> layers_;
  MemoryReservation layer_memory_;
  std::uint64_t state_count_ = 0;
  std::vector<Scratch> scratch_;  // for each worker
  AnyKey goal_parent_{};
  int goal_parent_depth_ = 0;
};

}  // namespace arcsolve
