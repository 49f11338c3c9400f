#include "solver/core/path_guard.h"

#include <fnmatch.h>

#include <algorithm>
#include <format>
#include <utility>

#include "solver/core/files.h"

namespace arcsolve {

namespace fs = std::filesystem;

bool PathGuard::Entry::covers(const Entry& other) const {
  if (patterns.empty()) {
    return resolved_path == other.resolved_path || (file_id && file_id == other.file_id);
  }
  const fs::path relative = other.resolved_path.lexically_relative(resolved_path);
  return !relative.empty() && std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), relative.begin()->c_str(), FNM_PERIOD) == 0;
  });
}

PathGuard::Entry PathGuard::make_entry(const fs::path& path, std::string_view option_name) {
  return {path, resolve_path(path), get_file_id(path), std::string(option_name)};
}

const PathGuard::Entry* PathGuard::find_conflict(const Entry& entry) const {
  const auto conflicts = [&](const Entry& other) {
    return other.covers(entry) || entry.covers(other);
  };
  if (const auto output = std::ranges::find_if(outputs_, conflicts); output != outputs_.end()) {
    return &*output;
  }
  if (entry.option_name.empty()) return nullptr;
  const auto input = std::ranges::find_if(inputs_, conflicts);
  return input == inputs_.end() ? nullptr : &*input;
}

void PathGuard::add_entry(Entry entry) {
  const Entry* const other = find_conflict(entry);
  if (other == nullptr) {
    (entry.option_name.empty() ? inputs_ : outputs_).push_back(std::move(entry));
    return;
  }
  const Entry& file = entry.patterns.empty() ? entry : *other;
  const std::string path = format_path(file.given_path);
  if (entry.option_name.empty() || other->option_name.empty()) {
    throw InputError(std::format("{}: {} would overwrite this input", path,
                                 std::max(entry.option_name, other->option_name)));
  }
  throw InputError(std::format("{}: {} and {} would write the same file", path, other->option_name,
                               entry.option_name));
}

void PathGuard::add_input(const fs::path& path) {
  if (std::error_code error; fs::is_regular_file(path, error)) add_entry(make_entry(path, ""));
}

void PathGuard::add_output(const fs::path& path, std::string_view option_name) {
  if (path.empty()) throw InputError(std::format("{}: the path is empty", option_name));
  if (std::error_code error; fs::is_other(path, error)) return;
  add_entry(make_entry(path, option_name));
  const AtomicFile write_test(path);
}

void PathGuard::add_output_directory(const fs::path& directory,
                                     std::span<const std::string_view> patterns,
                                     std::string_view option_name) {
  if (directory.empty()) throw InputError(std::format("{}: the path is empty", option_name));
  Entry entry = make_entry(directory, option_name);
  entry.patterns.assign(patterns.begin(), patterns.end());
  add_entry(std::move(entry));
  create_directory_tree(directory);
}

bool PathGuard::is_available(const fs::path& path) const {
  return find_conflict(make_entry(path, "output")) == nullptr;
}

}  // namespace arcsolve
