// A library for LD_PRELOAD that acts like a full NFS server: write() succeeds, and the error comes
// from a later call, when the data is lost. FAILING_CALL names that call: close, fclose or fsync.
// It fails for files whose path contains FAILING_PATH, after FAILING_SKIP_COUNT such calls
// succeeded.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

bool should_fail(std::string_view call, int descriptor) {
  static std::atomic<int> skip_count = std::atoi(std::getenv("FAILING_SKIP_COUNT"));
  if (call != std::getenv("FAILING_CALL") || (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_WRONLY) {
    return false;
  }
  std::array<char, 4096> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return readlink(link.c_str(), path.data(), path.size() - 1) > 0 &&
         std::string_view(path.data()).contains(std::getenv("FAILING_PATH")) && skip_count-- <= 0;
}

// Calls the C library's function `name`. On a failure, the file loses its last byte.
template <class Argument>
int forward_call(const char* name, Argument argument, int descriptor) {
  const bool fails = should_fail(name, descriptor);
  if (fails && ftruncate(descriptor, std::max<off_t>(lseek(descriptor, 0, SEEK_END) - 1, 0)) != 0) {
    std::abort();
  }
  const int result = reinterpret_cast<int (*)(Argument)>(dlsym(RTLD_NEXT, name))(argument);
  if (!fails) return result;
  errno = EDQUOT;
  return -1;
}

}  // namespace

extern "C" int close(int descriptor) { return forward_call("close", descriptor, descriptor); }
extern "C" int fsync(int descriptor) { return forward_call("fsync", descriptor, descriptor); }
extern "C" int fclose(FILE* file) { return forward_call("fclose", file, fileno(file)); }
