// Memory that counts against an Effort's limit.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "solver/core/effort.h"

namespace arcsolve {

// GCC eliminates calls to a function that only prefetches; the empty asm prevents that.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

// Counts memory that is allocated elsewhere against the limit.
class MemoryReservation {
 public:
  explicit MemoryReservation(Effort& effort) : effort_(&effort) {}
  MemoryReservation(MemoryReservation&& other) noexcept
      : effort_(other.effort_), bytes_(std::exchange(other.bytes_, 0)) {}
  MemoryReservation& operator=(MemoryReservation&&) = delete;
  ~MemoryReservation() { effort_->release_memory(bytes_); }

  [[nodiscard]] std::size_t get_bytes() const { return bytes_; }

  void set_bytes(std::size_t bytes) {
    if (bytes > bytes_) effort_->reserve_memory(bytes - bytes_);
    if (bytes < bytes_) effort_->release_memory(bytes_ - bytes);
    bytes_ = bytes;
  }

 private:
  Effort* effort_;
  std::size_t bytes_ = 0;
};

// A zero-initialized anonymous mapping. Once it is as large as a huge page, it uses huge pages and
// grows without copying.
class MappedBuffer {
 public:
  explicit MappedBuffer(Effort& effort) : reservation_(effort) {}
  MappedBuffer(MappedBuffer&& other) noexcept
      : reservation_(std::move(other.reservation_)), data_(std::exchange(other.data_, nullptr)) {}
  MappedBuffer& operator=(MappedBuffer&&) = delete;
  ~MappedBuffer() { unmap(); }

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return reservation_.get_bytes(); }

  // Preserves the contents, but may move them. On failure, throws LimitReached and changes nothing.
  void grow(std::size_t bytes);
  void release();

 private:
  void unmap() noexcept;

  MemoryReservation reservation_;
  void* data_ = nullptr;
};

template <class T>
class MappedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit MappedArray(Effort& effort, std::size_t size = 0) : buffer_(effort) { grow(size); }

  [[nodiscard]] T* data() const { return static_cast<T*>(buffer_.data()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<T> span() const { return {data(), size_}; }
  T& operator[](std::size_t index) const { return data()[index]; }

  void grow(std::size_t size) {
    if (size <= size_) return;
    buffer_.grow(size * sizeof(T));
    size_ = size;
  }

  void release() {
    buffer_.release();
    size_ = 0;
  }

 private:
  MappedBuffer buffer_;
  std::size_t size_ = 0;
};

}  // namespace arcsolve
