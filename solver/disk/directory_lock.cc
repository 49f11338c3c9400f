#include "solver/disk/directory_lock.h"

#include <fcntl.h>

#include <cerrno>
#include <format>

#include "solver/core/machine.h"

namespace arcsolve {
namespace {

// A `length` of 0 covers every offset from `start` on.
void set_lock(const OpenFile& file, short type, off_t start, off_t length) {
  if (lock_bytes(file.get_descriptor(), type, start, length) == 0) return;
  if (errno != EAGAIN && errno != EACCES) throw_errno_error(file.get_path(), "lock");
  throw InputError(std::format("{}: the work directory is in use by another search",
                               format_path(file.get_path().parent_path())));
}

}  // namespace

// Each rank locks the byte at offset `rank`. Rank 0 first checks that no byte is locked.
DirectoryLock::DirectoryLock(const std::filesystem::path& directory, int rank)
    : file_(directory / kFileName, rank == 0 ? O_RDWR | O_CREAT : O_RDWR) {
  set_lock(file_, F_WRLCK, rank, rank == 0 ? 0 : 1);
  if (rank == 0) set_lock(file_, F_UNLCK, 1, 0);
}

}  // namespace arcsolve
