// Rejects an operation whose output would overwrite one of its inputs or another of its outputs.
// The command, the Python package and the searches all register their paths here before any work.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/core/files.h"

namespace arcsolve {

// Paths are compared by identity, so symbolic links and hard links are detected. Pipes and devices
// never conflict. Each add_*() throws InputError on a conflict with any earlier call. `option_name`
// is the option or parameter that supplied the path, for error messages.
class PathGuard {
 public:
  // A path that is not a regular file, such as a built-in level's name, is ignored.
  void add_input(const std::filesystem::path& path);

  // Also throws InputError if `path` is not writable, so that no search is wasted.
  void add_output(const std::filesystem::path& path, std::string_view option_name);

  // Creates `directory`, and reserves its entries that match one of the fnmatch(3) `patterns`.
  void add_output_directory(const std::filesystem::path& directory,
                            std::span<const std::string_view> patterns,
                            std::string_view option_name);

  // Whether add_output(path) would find no conflict.
  [[nodiscard]] bool is_available(const std::filesystem::path& path) const;

 private:
  struct Entry {
    std::filesystem::path given_path;
    std::filesystem::path resolved_path;
    std::optional<FileId> file_id;      // empty if the file does not exist
    std::string option_name;            // empty for an input
    std::vector<std::string> patterns;  // non-empty for a directory

    [[nodiscard]] bool covers(const Entry& other) const;
  };

  static Entry make_entry(const std::filesystem::path& path, std::string_view option_name);
  [[nodiscard]] const Entry* find_conflict(const Entry& entry) const;
  void add_entry(Entry entry);

  std::vector<Entry> inputs_;
  std::vector<Entry> outputs_;
};

}  // namespace arcsolve
