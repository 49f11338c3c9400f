#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "solver/core/machine.h"

namespace arcsolve {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDescriptorDirectory = "/proc/self/fd";

// Reads the number after `label`, as in "MemAvailable: 123 kB", or at the start of `file`.
std::optional<std::size_t> read_labeled_number(const fs::path& file, std::string_view label = "") {
  std::ifstream stream(file);
  for (std::string word; word != label;) {
    if (!(stream >> word)) return std::nullopt;
  }
  std::size_t number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

// Returns the bytes that `group` uses, excluding the reclaimable page cache.
std::size_t get_cgroup_memory_usage(const fs::path& group) {
  const std::optional<std::size_t> v2_usage = read_labeled_number(group / "memory.current");
  std::size_t used_bytes =
      v2_usage ? *v2_usage : read_labeled_number(group / "memory.usage_in_bytes").value_or(0);
  for (const std::string cache : {"active_file", "inactive_file"}) {
    const std::string label = v2_usage ? cache : "total_" + cache;
    used_bytes -=
        std::min(used_bytes, read_labeled_number(group / "memory.stat", label).value_or(0));
  }
  return used_bytes;
}

// Lists the directories of this process's control groups and their ancestors, for cgroup v1 and v2.
std::vector<fs::path> list_cgroup_directories(const fs::path& root) {
  std::vector<fs::path> directories;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (!controllers.empty() && controllers != "memory" && !controllers.starts_with("cpu"))
      continue;
    directories.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) {
      directories.push_back(directories.back() / part);
    }
  }
  return directories;
}

}  // namespace

CpuAllocation get_cpu_allocation(const fs::path& root) {
  CpuAllocation allocation;
  cpu_set_t affinity_mask;
  const bool has_mask = sched_getaffinity(0, sizeof affinity_mask, &affinity_mask) == 0;
  const long id_count = has_mask ? CPU_SETSIZE : sysconf(_SC_NPROCESSORS_ONLN);
  for (int id = 0; id < id_count; ++id) {
    if (!has_mask || CPU_ISSET(id, &affinity_mask)) allocation.core_ids.push_back(id);
  }
  for (const fs::path& group : list_cgroup_directories(root)) {
    long quota = 0;
    long period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      std::ifstream(group / "cpu.cfs_quota_us") >> quota;
      std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) {
      allocation.quotas[group] = static_cast<int>((quota + period - 1) / period);
    }
  }
  return allocation;
}

int count_usable_cores(const fs::path& root) {
  const CpuAllocation allocation = get_cpu_allocation(root);
  int core_count = static_cast<int>(allocation.core_ids.size());
  for (const auto& [group, quota] : allocation.quotas) core_count = std::min(core_count, quota);
  return std::max(core_count, 1);
}

std::size_t get_usable_memory(const fs::path& root) {
  const std::optional<std::size_t> available =
      read_labeled_number(root / "proc/meminfo", "MemAvailable:");
  std::size_t bytes =
      available ? *available * 1024 : sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const auto apply_limit = [&](std::size_t limit, std::size_t used_bytes) {
    constexpr std::size_t kMinBytes = std::size_t{16} << 20;  // enough to solve small levels
    bytes = std::min({bytes, limit, std::max(limit - std::min(used_bytes, limit), kMinBytes)});
  };
  for (const fs::path& group : list_cgroup_directories(root)) {
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (const auto limit = read_labeled_number(group / file))
        apply_limit(*limit, get_cgroup_memory_usage(group));
    }
  }
  for (const auto& [resource, label] :
       {std::pair(RLIMIT_AS, "VmSize:"), std::pair(RLIMIT_DATA, "VmData:")}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      apply_limit(limit.rlim_cur,
                  read_labeled_number(root / "proc/self/status", label).value_or(0) * 1024);
    }
  }
  return bytes;
}

std::string get_environment_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path get_program_path() { return fs::read_symlink("/proc/self/exe"); }

std::string get_program_name() { return program_invocation_short_name; }

// By default glibc raises both thresholds as large blocks are freed.
void configure_allocator() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

void advise_huge_pages(void* mapping, std::size_t bytes) { madvise(mapping, bytes, MADV_HUGEPAGE); }

bool extend_mapping(void* mapping, std::size_t old_bytes, std::size_t bytes) {
  return mremap(mapping, old_bytes, bytes, 0) != MAP_FAILED;
}

bool move_mapping(void* mapping, std::size_t old_bytes, void* target, std::size_t bytes) {
  return mremap(mapping, old_bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, target) != MAP_FAILED;
}

bool is_descriptor_directory(const fs::path& directory) {
  std::error_code error;
  return fs::equivalent(directory, kDescriptorDirectory, error);
}

int open_unnamed_file(const fs::path& directory, mode_t mode) {
  if (access(kDescriptorDirectory, F_OK) != 0) return -1;
  return open((directory / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
}

int link_unnamed_file(int descriptor, const fs::path& name) {
  const fs::path link = fs::path(kDescriptorDirectory) / std::to_string(descriptor);
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
}

int lock_bytes(int descriptor, short type, off_t start, off_t length) {
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return fcntl(descriptor, F_OFD_SETLK, &range);
}

int wait_for_file_lock(int descriptor) {
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  return TEMP_FAILURE_RETRY(fcntl(descriptor, F_OFD_SETLKW, &range));
}

}  // namespace arcsolve
