#include "solver/core/mapped_buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>

#include "solver/core/machine.h"

namespace arcsolve {
namespace {

constexpr std::size_t kSmallMappingStepBytes = std::size_t{64} << 10;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

constexpr std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

// Huge pages need an aligned address. Returns null if mmap() fails.
void* map_zeroed_pages(std::size_t bytes) {
  const std::size_t padding_bytes = bytes < kHugePageBytes ? 0 : kHugePageBytes;
  void* const mapped = mmap(nullptr, bytes + padding_bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  if (padding_bytes == 0) return mapped;
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::size_t leading_bytes = round_up(address, kHugePageBytes) - address;
  char* const aligned = static_cast<char*>(mapped) + leading_bytes;
  if (leading_bytes > 0) munmap(mapped, leading_bytes);
  munmap(aligned + bytes, padding_bytes - leading_bytes);
  advise_huge_pages(aligned, bytes);
  return aligned;
}

// Moves the `old_bytes` at `old_mapping` into a mapping of `bytes`. Returns null on failure.
void* grow_mapping(void* old_mapping, std::size_t old_bytes, std::size_t bytes) {
  if (old_bytes >= kHugePageBytes && extend_mapping(old_mapping, old_bytes, bytes))
    return old_mapping;
  void* const new_mapping = map_zeroed_pages(bytes);
  if (new_mapping == nullptr || old_mapping == nullptr) return new_mapping;
  if (old_bytes < kHugePageBytes) {
    std::memcpy(new_mapping, old_mapping, old_bytes);
    munmap(old_mapping, old_bytes);
  } else if (!move_mapping(old_mapping, old_bytes, new_mapping, bytes)) {
    munmap(new_mapping, bytes);
    return nullptr;
  }
  return new_mapping;
}

}  // namespace

void MappedBuffer::grow(std::size_t bytes) {
  const std::size_t old_bytes = size();
  if (bytes <= old_bytes) return;
  bytes = round_up(bytes, bytes < kHugePageBytes / 4 ? kSmallMappingStepBytes : kHugePageBytes);
  reservation_.set_bytes(bytes);
  void* const new_mapping = grow_mapping(data_, old_bytes, bytes);
  if (new_mapping == nullptr) {
    reservation_.set_bytes(old_bytes);
    throw LimitReached(Limit::kMemory);
  }
  data_ = new_mapping;
}

void MappedBuffer::release() {
  unmap();
  reservation_.set_bytes(0);
}

void MappedBuffer::unmap() noexcept {
  if (data_ != nullptr) munmap(std::exchange(data_, nullptr), size());
}

}  // namespace arcsolve
