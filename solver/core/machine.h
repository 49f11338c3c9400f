// The system interfaces that arcsolve needs beyond POSIX. A port replaces machine_linux.cc.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace arcsolve {

struct CpuAllocation {
  std::vector<int> core_ids;          // the affinity mask
  std::map<std::string, int> quotas;  // in cores, rounded up, by the control group's directory
};
CpuAllocation get_cpu_allocation(const std::filesystem::path& root = "/");

// The resources available to this process under its affinity mask, control groups and resource
// limits. `root` is the directory that contains proc and sys.
int count_usable_cores(const std::filesystem::path& root = "/");
// In bytes, excluding the memory that is already in use.
std::size_t get_usable_memory(const std::filesystem::path& root = "/");

// Returns an empty string if `name` is not set.
std::string get_environment_variable(const char* name);

std::filesystem::path get_program_path();
// The base name of argv[0].
std::string get_program_name();

// Makes malloc return large freed blocks to the system, so that resident memory follows a memory
// limit. It changes the whole process, so the library never calls it.
void configure_allocator();

void advise_huge_pages(void* mapping, std::size_t bytes);
// Both preserve the pages without copying them, or return false and change nothing.
bool extend_mapping(void* mapping, std::size_t old_bytes, std::size_t bytes);
bool move_mapping(void* mapping, std::size_t old_bytes, void* target, std::size_t bytes);

// Whether the entries of `directory` are this process's file descriptors.
bool is_descriptor_directory(const std::filesystem::path& directory);

// The following functions return -1 on failure and set errno.

// Returns a writable descriptor. Fails if link_unnamed_file() could not name the file later.
int open_unnamed_file(const std::filesystem::path& directory, mode_t mode);
int link_unnamed_file(int descriptor, const std::filesystem::path& name);

// Like fcntl's F_SETLK, but the open file description owns the lock, so it excludes threads too.
int lock_bytes(int descriptor, short type, off_t start, off_t length);
// Waits for an exclusive lock of the same kind on the whole file.
int wait_for_file_lock(int descriptor);

}  // namespace arcsolve
