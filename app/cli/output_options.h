// Options that name output files: --html, --gif, --certificate and --output.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/command.h"
#include "solver/core/abseil.h"
#include "solver/core/path_guard.h"

namespace arcsolve::cli {

// Returns, for each input, the path in `directory` with the input's stem and `extension`. If
// different inputs share a stem, or `guard` reserves the path, the name gets a hash of the input's
// path. So the result does not depend on the order of `inputs`.
std::vector<std::filesystem::path> make_entry_paths(const std::filesystem::path& directory,
                                                    std::span<const std::string> inputs,
                                                    std::string_view extension,
                                                    const PathGuard& guard);

// The value is a file, "-" for standard output, or a directory that gets a file for each input.
// With several inputs it is always a directory.
class OutputOption {
 public:
  OutputOption(std::string name, std::string extension, std::string help);

  CLI::Option* add_to(CLI::App& parser);

  // Chooses the path for each of `inputs` and adds it to `guard`. Creates the directory.
  void resolve_paths(std::span<const std::string> inputs, PathGuard& guard);

  [[nodiscard]] bool is_directory() const { return is_directory_; }
  // Empty if the option is not set.
  [[nodiscard]] std::optional<std::filesystem::path> get_path(std::size_t input_index = 0) const;
  // The path for messages: "-" for standard output.
  [[nodiscard]] std::string get_display_path(std::size_t input_index = 0) const;

  // Calls `make_bytes` only if the option is set.
  void write_output(absl::FunctionRef<std::string()> make_bytes, std::size_t input_index = 0) const;
  // Prints `path` to standard error if the option's value is a directory.
  void report_written(const std::filesystem::path& path, std::size_t input_index) const;

 private:
  std::string name_;
  std::string extension_;
  std::string help_;
  std::optional<std::string> value_;
  bool is_directory_ = false;
  std::vector<std::string> inputs_;
  std::vector<std::filesystem::path> paths_;
};

OutputOption make_html_option();
OutputOption make_gif_option();

}  // namespace arcsolve::cli
