// Serializes a certificate's states for the checker in lean/Verify. Nothing here is trusted: a bug
// can only make that checker reject. docs/verify.md has the format.
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/level_space.h"
#include "solver/core/abseil.h"

namespace arcsolve::lean {

// The encoding of kForever as an action count.
inline constexpr int kEncodedForever = 65535;

// The type of each section that follows the records.
enum class SectionTag : std::uint8_t { kEnd, kBatch, kBound };

// Writes little-endian integers and length-prefixed byte strings.
class EvidenceWriter {
 public:
  explicit EvidenceWriter(std::FILE* file) : file_(file) {}

  void write_uint(std::uint64_t value);
  void begin_section(SectionTag tag) { write_uint(static_cast<int>(tag)); }
  void write_blob(std::string_view contents);
  void write_bytes(std::string_view contents);

 private:
  std::FILE* file_;
};

inline void append_uint16(std::string& bytes, int value) {
  bytes += static_cast<char>(value);
  bytes += static_cast<char>(value >> 8);
}

// The states of a certificate, deepest layer first, since Lean reads the prices in that order.
class ListedStates {
 public:
  // Throws InputError for a state that is not well-formed.
  ListedStates(const Certificate& certificate, const LevelSpace& space, Effort& effort);

  [[nodiscard]] const Certificate::KeyLayers& get_layers() const { return layers_; }
  [[nodiscard]] std::uint64_t get_key_count() const { return key_count_; }
  [[nodiscard]] std::uint64_t get_state_count() const { return state_count_; }

  // Calls `visit` with a single-state key for each state of `chunk`.
  void for_each(const Certificate::Chunk& chunk,
                absl::FunctionRef<void(const AnyKey&)> visit) const;

  // `append` writes a state's node, whose size must be the same for all states. Throws InputError
  // if Lean's checker would exceed the memory limit.
  void write_records(EvidenceWriter& out,
                     absl::FunctionRef<void(const AnyKey&, std::string&)> append) const;

 private:
  const Certificate& certificate_;
  KeyLayout layout_;
  AnyKey start_;
  std::size_t memory_limit_;
  Certificate::KeyLayers layers_;
  std::uint64_t key_count_ = 0;
  std::uint64_t state_count_ = 0;
};

// Consecutive records that one thread checks. `hints` has two bytes for each of their successors.
struct Job {
  static constexpr std::uint64_t kMaxStates = 2048;

  std::uint64_t state_count = 0;
  std::string hints;
};

void write_batch(EvidenceWriter& out, std::span<const Job> jobs);
// For all the records of a proof that needs no hints.
void write_batch_without_hints(EvidenceWriter& out, std::uint64_t state_count);

}  // namespace arcsolve::lean
