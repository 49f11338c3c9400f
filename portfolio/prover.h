// Raises the lower bound by iterative deepening. An iteration is an exhaustive search that either
// finds an optimal plan or proves that no plan is within its cost bound.
#pragma once

#include <cstdint>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "portfolio/certificate_writer.h"
#include "portfolio/incumbent.h"
#include "portfolio/work_directory.h"

namespace arcsolve {

struct IterationOptions {
  int cost_bound = 0;
  SpaceOptions space;
};

class Prover {
 public:
  // With `certificate`, keeps an uncommitted certificate for the highest bound that a finished
  // iteration has proved.
  Prover(const Position& position, Domain& domain, Incumbent& incumbent, Effort& effort,
         std::optional<std::filesystem::path> certificate = std::nullopt,
         std::optional<std::uint64_t> max_table_keys = std::nullopt);

  // Resumes from the checkpoint in `directory`, and stores later iterations there.
  void resume(WorkDirectory& directory);
  // Saves the incumbent and the tables, if there is a directory.
  void save();
  // Call it after LimitReached. Also checkpoints as much of the active iteration as possible.
  void save_iteration();
  // Discards the active iteration and saves. Later iterations stay in memory, and nothing more is
  // saved.
  void detach_work_directory();

  // Discards the active iteration, if any.
  void begin_iteration(IterationOptions options);
  // Advances the active iteration by one layer. If there is none, first begins one that is sized
  // for `time_fraction` of the remaining time.
  void step(double time_fraction = 1);
  void discard_iteration();

  [[nodiscard]] bool is_iteration_active() const { return search_ != nullptr; }
  [[nodiscard]] const IterationOptions& get_iteration_options() const { return iteration_; }
  [[nodiscard]] std::uint64_t get_iteration_state_count() const { return state_count_; }
  [[nodiscard]] std::optional<IterationProgress> get_progress() const;

  // The lower bound from finished iterations. The active iteration may already have exceeded it.
  [[nodiscard]] int get_proven_bound() const { return schedule_.proven_bound; }
  // Of the iteration that proved get_proven_bound(), or the finished layers of the active one if
  // they prove more.
  [[nodiscard]] const std::vector<std::uint64_t>& get_layer_sizes() const {
    return bfs_ != nullptr && std::ssize(layer_sizes_) > get_proven_bound() ? layer_sizes_
                                                                            : schedule_.layer_sizes;
  }
  // Null if no certificate was requested, or there is no proof. Throws InputError if it could not
  // be written.
  [[nodiscard]] std::unique_ptr<CertificateWriter> take_certificate();

 private:
  void begin_next_iteration(double time_fraction);
  void open_search(IterationRecord record);
  void choose_tables();
  void advance();
  void end_iteration(Search::Status status);
  void record_proof(int bound);
  [[nodiscard]] bool is_exact_iteration_smaller();
  [[nodiscard]] bool skips_bounds() const {
    return schedule_.skips_bounds_by_choice && iteration_.cost_bound > get_proven_bound();
  }
  [[nodiscard]] WorkDirectory* get_store() const {
    return is_checkpointing_ ? directory_ : nullptr;
  }

  const Position& position_;
  Domain& domain_;
  Incumbent& incumbent_;
  Effort& effort_;
  std::optional<std::filesystem::path> certificate_;
  std::optional<std::uint64_t> max_table_keys_;
  Random random_{0};
  Schedule schedule_;
  std::unique_ptr<CertificateWriter> pending_certificate_;
  std::exception_ptr write_error_;  // of the latest write of pending_certificate_
  WorkDirectory* directory_ = nullptr;
  bool is_checkpointing_ = false;

  // The active iteration.
  IterationOptions iteration_;
  std::unique_ptr<LevelSpace> space_;
  std::unique_ptr<Search> search_;
  ExternalBfs* bfs_ = nullptr;  // search_, if it is an ExternalBfs
  std::vector<TableChoice> choices_;
  std::vector<std::uint64_t> layer_sizes_;  // by depth
  std::uint64_t state_count_ = 0;
  double elapsed_seconds_ = 0;
};

}  // namespace arcsolve
