#include "app/cli/output_options.h"

#include <unistd.h>

#include <format>
#include <map>
#include <print>
#include <set>
#include <utility>

#include "app/cli/option_types.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

namespace fs = std::filesystem;

// Redirects standard output to standard error, and returns a path to the original standard output.
fs::path redirect_standard_output() {
  static bool is_redirected = false;
  if (std::exchange(is_redirected, true)) throw InputError("only one output can be -");
  const int descriptor = dup(STDOUT_FILENO);
  if (descriptor < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) throw_errno_error("-", "write");
  return std::format("/dev/fd/{}", descriptor);
}

std::string get_input_stem(const std::string& input) {
  const fs::path name = fs::path(input).filename();
  return (name.extension() == ".gz" ? name.stem() : name).stem();
}

}  // namespace

std::vector<fs::path> make_entry_paths(const fs::path& directory,
                                       std::span<const std::string> inputs,
                                       std::string_view extension, const PathGuard& guard) {
  std::map<std::string, std::set<fs::path>> inputs_by_stem;
  for (const std::string& input : inputs) {
    inputs_by_stem[get_input_stem(input)].insert(resolve_path(input));
  }
  std::vector<fs::path> paths;
  for (const std::string& input : inputs) {
    const std::string stem = get_input_stem(input);
    const std::string resolved = resolve_path(input);
    const fs::path short_path = directory / std::format("{}{}", stem, extension);
    const fs::path hashed_path =
        directory / std::format("{}-{}{}", stem, format_short_hash(resolved), extension);
    std::error_code error;
    const bool needs_hash = inputs_by_stem[stem].size() > 1 || !guard.is_available(short_path) ||
                            fs::exists(hashed_path, error);
    paths.push_back(needs_hash ? hashed_path : short_path);
  }
  return paths;
}

OutputOption::OutputOption(std::string name, std::string extension, std::string help)
    : name_(std::move(name)), extension_(std::move(extension)), help_(std::move(help)) {}

CLI::Option* OutputOption::add_to(CLI::App& parser) {
  return add_path_option(parser, name_, value_, "FILE", help_);
}

void OutputOption::resolve_paths(std::span<const std::string> inputs, PathGuard& guard) {
  if (!value_) return;
  inputs_.assign(inputs.begin(), inputs.end());
  const fs::path path = value_ == "-" ? redirect_standard_output() : fs::path(*value_);
  std::error_code error;
  if ((inputs.size() > 1 || !path.has_filename()) && !fs::create_directories(path, error) &&
      error) {
    throw InputError(std::format(
        "{}: cannot make it a directory{}: {}", escape_control_characters(*value_),
        inputs.size() > 1 ? std::format(", which {} needs for several inputs", name_) : "",
        error.message()));
  }
  is_directory_ = fs::is_directory(path, error);
  paths_ = is_directory_ ? make_entry_paths(path, inputs, extension_, guard) : std::vector{path};
  // An input may be repeated.
  for (const fs::path& file : std::set(paths_.begin(), paths_.end())) guard.add_output(file, name_);
}

std::optional<fs::path> OutputOption::get_path(std::size_t input_index) const {
  return value_ ? std::optional(paths_.at(input_index)) : std::nullopt;
}

std::string OutputOption::get_display_path(std::size_t input_index) const {
  return value_ == "-" ? "-" : paths_.at(input_index).string();
}

void OutputOption::write_output(absl::FunctionRef<std::string()> make_bytes,
                                std::size_t input_index) const {
  if (!value_) return;
  write_file(paths_.at(input_index), make_bytes());
  report_written(paths_[input_index], input_index);
}

void OutputOption::report_written(const fs::path& path, std::size_t input_index) const {
  if (!is_directory_) return;
  std::println(stderr, "{}: wrote {}", escape_control_characters(inputs_.at(input_index)),
               format_path(path));
}

OutputOption make_html_option() {
  return {"--html", ".html", "Write a page that shows the result"};
}

OutputOption make_gif_option() { return {"--gif", ".gif", "Write an animation of the actions"}; }

}  // namespace arcsolve::cli
