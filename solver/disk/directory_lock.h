// Locks a work directory for as long as any rank of its job is running.
#pragma once

#include <filesystem>
#include <string_view>

#include "solver/core/files.h"

namespace arcsolve {

class DirectoryLock {
 public:
  static constexpr std::string_view kFileName = "lock";

  // Rank 0 must lock first. Throws InputError if any rank of another job holds the lock.
  DirectoryLock(const std::filesystem::path& directory, int rank);

 private:
  OpenFile file_;
};

}  // namespace arcsolve
