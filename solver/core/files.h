// Size-limited reads and atomic writes. Both throw InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "solver/core/error.h"

namespace arcsolve {

// The disk is full, or a quota or the file size limit is reached.
class DiskFull : public InputError {
 public:
  using InputError::InputError;
};

// `path` for a message, with control characters escaped.
std::string format_path(const std::filesystem::path& path);

// Throws "PATH: cannot VERB it: CAUSE".
[[noreturn]] void throw_errno_error(const std::filesystem::path& path, std::string_view verb);

// The absolute path without symbolic links. The file need not exist.
std::filesystem::path resolve_path(const std::filesystem::path& path);

// A file's device and inode numbers, which all its hard links share.
using FileId = std::pair<std::uint64_t, std::uint64_t>;
std::optional<FileId> get_file_id(const std::filesystem::path& path);

// Creates `path` and its missing parents.
void create_directory_tree(const std::filesystem::path& path);

// An open file descriptor.
class OpenFile {
 public:
  // `flags` are those of open(2).
  OpenFile(std::filesystem::path path, int flags);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile();

  [[nodiscard]] int get_descriptor() const { return descriptor_; }
  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }

  // Returns the number of bytes read.
  std::size_t read_at(std::uint64_t offset, std::span<char> bytes) const;
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  // Blocks until the file's contents are durable.
  void sync() const;
  // Call it after writing: NFS reports a full disk only here, and the destructor ignores errors.
  void close();

 private:
  std::filesystem::path path_;
  int descriptor_;
};

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// Writes a temporary file in the directory of `path`, and replaces `path` only on commit(). A pipe
// or a device is written directly, and a path such as /dev/stdout is written at that stream's
// current offset. Symbolic links are followed, an existing file's mode and owner are preserved, and
// a read-only file is rejected. If the file system supports it, the temporary file is unnamed until
// commit(), so a killed process leaves no file behind.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

  // Whether `path` has the name of an AtomicFile's temporary file.
  static bool is_temporary_file(const std::filesystem::path& path);

 private:
  [[noreturn]] void throw_write_error() const;
  void close_stream();

  std::filesystem::path path_;
  std::filesystem::path temporary_path_;  // empty when writing directly
  bool is_linked_ = false;                // whether temporary_path_ exists
  std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace arcsolve
