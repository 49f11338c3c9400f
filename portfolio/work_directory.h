// A search's checkpoints. Every file but the manifest is append-only. The manifest is replaced
// atomically and holds each file's committed length, so the process may be killed at any time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "heuristics/core/domain.h"
#include "portfolio/coordinator.h"
#include "portfolio/search_options.h"
#include "solver/core/mapped_buffer.h"
#include "solver/disk/directory_lock.h"
#include "solver/disk/external_bfs.h"

namespace arcsolve {

class WorkDirectory final : public IterationStore {
 public:
  // Creates options.work_dir if it is missing. `task_description` is human-readable, and an
  // unfinished iteration is resumed only for an equal one. Throws InputError, and changes nothing,
  // if the directory belongs to another search or is in use.
  WorkDirectory(const SearchOptions& options, std::string task_description,
                const Position& position, Domain& domain, Effort& effort);

  // The manifest that the next save() writes. It may refer only to data that is on disk.
  [[nodiscard]] Manifest& get_manifest() { return manifest_; }
  // The shortest stored plan, regardless of the budget.
  [[nodiscard]] const std::vector<Action>& get_plan() const { return plan_; }
  void update_best_plan(const std::vector<Action>& plan);

  // Verifies every file, and imports the tables into the domain. Nothing is written before this.
  void load();
  // Writes the domain's new tables and the manifest, and removes unreferenced files.
  void save();

  // Stores pointers to `space` and `choices`, which must outlive the active iteration.
  void set_active_iteration(const SpaceOptions& space, const std::vector<TableChoice>& choices) {
    space_ = &space;
    choices_ = &choices;
  }

  int add_iteration() override;
  [[nodiscard]] IterationFiles get_files(int iteration_id) const override {
    return {path_, iteration_id};
  }
  Communicator& dispatch_to_ranks(const IterationRecord& record) override;
  void save_iteration(const IterationRecord& record) override;

  // Must bring the rest of the manifest up to date and save it.
  std::function<void()> on_iteration_saved;

 private:
  [[noreturn]] void throw_input_error(std::string_view cause) const;
  void require_own_or_empty() const;
  void read_and_validate_manifest(const Position& position, const std::string& heuristic);
  void remove_unreferenced_files();

  std::filesystem::path path_;
  std::string task_description_;
  Domain& domain_;
  Effort& effort_;
  std::optional<DirectoryLock> lock_;
  Coordinator coordinator_;
  Manifest manifest_;
  std::vector<Action> plan_;
  std::size_t saved_table_count_ = 0;
  MemoryReservation untracked_memory_;
  const SpaceOptions* space_ = nullptr;
  const std::vector<TableChoice>* choices_ = nullptr;
};

}  // namespace arcsolve
