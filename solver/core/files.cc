#include "solver/core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <format>
#include <memory>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "solver/core/abseil.h"
#include "solver/core/machine.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTemporaryFilePrefix = ".arcsolve-";
constexpr std::string_view kTemporaryFileExtension = ".part";
constexpr mode_t kFileMode = 0666;

// Returns the descriptor of this process that a path such as /dev/fd/1 refers to.
std::optional<int> parse_descriptor_path(const fs::path& path) {
  int descriptor = 0;
  const bool is_descriptor = absl::SimpleAtoi(path.filename().string(), &descriptor) &&
                             is_descriptor_directory(path.parent_path());
  return is_descriptor ? std::optional(descriptor) : std::nullopt;
}

// Follows symbolic links until `path` names a descriptor or a file, which need not exist.
fs::path follow_links(fs::path path, std::string_view verb) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int link_count = 0; !parse_descriptor_path(path) && fs::is_symlink(path, error);
       ++link_count) {
    errno = ELOOP;
    if (link_count == kMaxLinks) throw_errno_error(path, verb);
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

// Returns a stream that owns `descriptor`, or null on failure.
std::FILE* adopt_descriptor(int descriptor, const char* mode) {
  if (descriptor < 0) return nullptr;
  std::FILE* const file = fdopen(descriptor, mode);
  if (file == nullptr) close(descriptor);
  return file;
}

// Duplicates a descriptor: reopening /dev/stdout would lose the file offset, and fail for a socket.
std::FILE* open_stream(const fs::path& target, const char* mode) {
  const std::optional<int> descriptor = parse_descriptor_path(target);
  return descriptor ? adopt_descriptor(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0), mode)
                    : std::fopen(target.c_str(), mode);
}

// O_NONBLOCK keeps open() from waiting for the other end of a FIFO. On a regular file it would make
// open() fail while a file server holds a lease.
int get_nonblocking_flag(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error) ? O_NONBLOCK : 0;
}

// Best effort: the user's privileges or the file system may not allow it.
void copy_owner_and_mode(const struct stat& old_status, int descriptor) {
  const bool is_same_group = fchown(descriptor, old_status.st_uid, old_status.st_gid) == 0 ||
                             fchown(descriptor, static_cast<uid_t>(-1), old_status.st_gid) == 0;
  fchmod(descriptor, old_status.st_mode & (is_same_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

}  // namespace

std::string format_path(const fs::path& path) { return escape_control_characters(path.native()); }

void throw_errno_error(const std::filesystem::path& path, std::string_view verb) {
  const int error_number = errno;
  const std::string message = std::format("{}: cannot {} it: {}", format_path(path), verb,
                                          std::generic_category().message(error_number));
  if (error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG)
    throw DiskFull(message);
  throw InputError(message);
}

fs::path resolve_path(const fs::path& path) {
  std::error_code error;
  // weakly_canonical() does not follow a dangling link.
  const fs::path target = fs::absolute(follow_links(path, "open"), error);
  const fs::path resolved = fs::weakly_canonical(target, error);
  return error ? target : resolved;
}

std::optional<FileId> get_file_id(const fs::path& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId(status.st_dev, status.st_ino);
}

void create_directory_tree(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  errno = error.value();
  if (error) throw_errno_error(path, "create");
}

OpenFile::OpenFile(std::filesystem::path path, int flags)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), flags | O_CLOEXEC | get_nonblocking_flag(path_), kFileMode)) {
  if (descriptor_ < 0) throw_errno_error(path_, (flags & O_ACCMODE) == O_RDONLY ? "read" : "write");
}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OpenFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw_errno_error(path_, "write");
}

std::size_t OpenFile::read_at(std::uint64_t offset, std::span<char> bytes) const {
  const ssize_t byte_count =
      pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (byte_count < 0) throw_errno_error(path_, "read");
  return byte_count;
}

void OpenFile::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t byte_count =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (byte_count < 0) throw_errno_error(path_, "write");
    bytes.remove_prefix(byte_count);
    offset += byte_count;
  }
}

void OpenFile::sync() const {
  if (fsync(descriptor_) != 0) throw_errno_error(path_, "write");
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      open_stream(follow_links(path, "read"), "rb"), &std::fclose);
  if (!file) throw_errno_error(path, "read");
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (std::feof(file.get()) == 0) {
    const std::size_t byte_count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw_errno_error(path, "read");
    bytes.append(block.data(), byte_count);
    if (bytes.size() > max_bytes) {
      throw InputError(std::format("{}: the file is over the limit of {} KB", format_path(path),
                                   max_bytes / 1024));
    }
  }
  return bytes;
}

AtomicFile::AtomicFile(std::filesystem::path path) : path_(std::move(path)) {
  const fs::path target = follow_links(path_, "write");
  struct stat old_status = {};
  const bool exists = stat(target.c_str(), &old_status) == 0;
  if (parse_descriptor_path(target) || (exists && !S_ISREG(old_status.st_mode))) {
    static_cast<void>(std::fflush(stdout));  // `target` may be the same file
    file_ = open_stream(target, "wb");
  } else if (!exists || access(target.c_str(), W_OK) == 0) {
    path_ = target;
    temporary_path_ =
        path_.parent_path() / std::format("{}{:08x}{}", kTemporaryFilePrefix,
                                          std::random_device()(), kTemporaryFileExtension);
    file_ = adopt_descriptor(open_unnamed_file(path_.parent_path(), kFileMode), "wb");
    is_linked_ = file_ == nullptr;
    if (is_linked_) file_ = std::fopen(temporary_path_.c_str(), "wbx");
    if (exists && file_ != nullptr) copy_owner_and_mode(old_status, fileno(file_));
  }
  if (file_ == nullptr) throw_write_error();
}

AtomicFile::~AtomicFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (is_linked_) static_cast<void>(std::remove(temporary_path_.c_str()));
}

void AtomicFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) throw_write_error();
}

void AtomicFile::commit() {
  if (std::fflush(file_) != 0) throw_write_error();
  if (temporary_path_.empty()) return close_stream();
  if (fsync(fileno(file_)) != 0) throw_write_error();
  if (!is_linked_ && link_unnamed_file(fileno(file_), temporary_path_) != 0) throw_write_error();
  is_linked_ = true;
  close_stream();
  if (std::rename(temporary_path_.c_str(), path_.c_str()) != 0) throw_write_error();
  is_linked_ = false;
}

void AtomicFile::close_stream() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) throw_write_error();
}

bool AtomicFile::is_temporary_file(const std::filesystem::path& path) {
  return path.filename().string().starts_with(kTemporaryFilePrefix) &&
         path.extension() == kTemporaryFileExtension;
}

void AtomicFile::throw_write_error() const { throw_errno_error(path_, "write"); }

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace arcsolve
