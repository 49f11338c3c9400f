// --work-dir, and the temporary directory that replaces it under an MPI launcher.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "portfolio/search_options.h"
#include "solver/core/path_guard.h"

namespace arcsolve::cli {

class WorkDirectoryOption {
 public:
  WorkDirectoryOption() = default;
  WorkDirectoryOption(const WorkDirectoryOption&) = delete;
  WorkDirectoryOption& operator=(const WorkDirectoryOption&) = delete;
  ~WorkDirectoryOption();

  void add_to(CLI::App& parser);
  [[nodiscard]] bool is_set() const { return root_.has_value(); }

  // Chooses the directory for each of `inputs` and adds it to `guard`. With several inputs, each
  // gets a subdirectory. If the option is not set and all ranks of `communicator` are on one
  // machine, creates a temporary directory.
  void resolve_paths(std::span<const std::string> inputs, Communicator* communicator,
                     PathGuard& guard);

  // Sets options.work_dir and options.ranks.
  void configure_search(std::size_t input_index, SearchOptions& options) const;

 private:
  std::optional<std::string> root_;
  std::optional<std::filesystem::path> temporary_root_;
  std::vector<std::filesystem::path> paths_;
  Communicator* communicator_ = nullptr;
};

}  // namespace arcsolve::cli
