// Breadth-first search that can exceed the capacity of a StateTable. It starts as a Bfs, which is
// much faster on small layers, and then migrates its layers to compressed logs: in memory, or on
// disk with an IterationStore, where the search can be resumed and distributed across ranks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solver/disk/communicator.h"
#include "solver/disk/iteration_files.h"
#include "solver/search/bfs.h"

namespace arcsolve {

class IterationStore {
 public:
  virtual ~IterationStore() = default;

  // Creates an empty directory for an iteration, and returns the iteration's ID.
  virtual int add_iteration() = 0;
  [[nodiscard]] virtual IterationFiles get_files(int iteration_id) const = 0;
  // Requests that every other rank start a LayerBuilder for `iteration`.
  virtual Communicator& dispatch_to_ranks(const IterationRecord& iteration) = 0;
  // Called once all the data that `iteration` references is durable.
  virtual void save_iteration(const IterationRecord& iteration) = 0;
};

class ExternalBfs final : public Search {
 public:
  // `iteration` is a record that `store` saved, or a new one with only its settings. The layers
  // migrate to logs once the table has more than `max_table_keys` keys or memory is low.
  ExternalBfs(const Space& space, IterationRecord iteration, IterationStore* store,
              std::uint64_t max_table_keys, Effort& effort, SearchMonitor monitor);

  Status advance() override;
  [[nodiscard]] int lower_bound() const override;
  [[nodiscard]] std::vector<AnyKey> winning_path() override;
  [[nodiscard]] std::vector<std::uint64_t> get_layer_sizes() const override;
  [[nodiscard]] std::uint64_t count_frontier_keys() const override;
  [[nodiscard]] std::vector<AnyKey> sample_frontier(std::size_t sample_count,
                                                    Random& random) const override;
  void export_states(int depth, ChunkSink write) const override;

  // False for a resumed search that has a partial layer or has terminated.
  [[nodiscard]] bool is_at_new_layer() const;

  // Saves the finished layers that no checkpoint contains. Requires a store; call it after a limit.
  void save_checkpoint();

  struct PersistedStates {
    int iteration_id;
    std::vector<CommittedExtent> extents;  // by partition
  };
  // Makes the states of depths below `depth` durable. Requires a store and a terminated search.
  PersistedStates persist_states(int depth);

 private:
  [[nodiscard]] Status get_status() const;
  [[nodiscard]] bool has_table_capacity() const;
  void migrate_to_logs();
  void build_layer();
  [[nodiscard]] bool is_checkpoint_due();
  void commit_checkpoint();

  const Space& space_;
  IterationRecord iteration_;
  IterationStore* store_;
  std::uint64_t max_table_keys_;
  Effort& effort_;
  SearchMonitor monitor_;
  MappedArray<Word> successors_;
  std::optional<Bfs> bfs_;               // before migrate_to_logs()
  std::optional<IterationFiles> files_;  // after migrate_to_logs()
  bool has_unsaved_layers_ = false;
  double next_checkpoint_seconds_ = 0;
  std::optional<double> checkpoint_start_seconds_;
};

}  // namespace arcsolve
