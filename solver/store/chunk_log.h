// An append-only file of chunks. A CommittedExtent, stored elsewhere, gives its valid length, so a
// partial write by a killed process past that length is ignored. Failures are InputErrors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "solver/core/mapped_buffer.h"
#include "solver/store/chunk_file.h"

namespace arcsolve {

struct CommittedExtent {
  std::uint64_t bytes = 0;
  std::uint64_t digest = 0;  // of the chunks' checksums, in order

  void add(const ChunkHeader& header);
  bool operator==(const CommittedExtent&) const = default;
};

// The location of a log: a file, or a buffer that it does not own.
struct ChunkLog {
  std::filesystem::path path;
  MappedBuffer* memory = nullptr;

  // Writes `chunk` at offset extent.bytes, and extends `extent`.
  void append(CommittedExtent& extent, std::string_view chunk) const;
  void sync() const;
  void remove() const;
};

// Reads the chunks in [begin_offset, end_offset). If that is empty, the file need not exist.
class LogReader {
 public:
  LogReader(ChunkLog log, std::uint64_t begin_offset, std::uint64_t end_offset);

  // Advances to the next chunk and verifies its checksum. Returns false at the end.
  bool read_next();

  [[nodiscard]] ChunkHeader get_header() const { return ChunkHeader::parse(chunk_); }
  [[nodiscard]] std::string_view get_chunk() const { return chunk_; }
  // Valid until the next call.
  [[nodiscard]] const std::string& decode_contents();
  // Returns the offset of the chunk after the current one.
  [[nodiscard]] std::uint64_t get_next_offset() const { return offset_ + chunk_.size(); }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  [[nodiscard]] std::string_view peek_bytes(std::size_t size);

  ChunkLog log_;
  std::optional<OpenFile> file_;
  std::uint64_t offset_;
  std::uint64_t end_offset_;
  std::string_view chunk_;
  std::string read_buffer_;  // the file's bytes from read_buffer_offset_
  std::uint64_t read_buffer_offset_ = 0;
  std::string contents_;
};

// Throws unless the first extent.bytes of `log` are exactly the chunks that produced `extent`.
void verify_log(const ChunkLog& log, const CommittedExtent& extent, Effort& effort);

}  // namespace arcsolve
