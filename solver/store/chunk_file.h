// The container of certificates and checkpoints: a first line that names the kind of file and its
// format version, then compressed chunks, each with a checksum, then a closing chunk. Chunks are
// written and read one at a time, so a file can be larger than memory. See docs/certificates.md.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/core/abseil.h"
#include "solver/core/effort.h"
#include "solver/core/files.h"

namespace arcsolve {

struct FileFormat {
  std::string_view kind;  // "certificate"
  int version;            // the version to write; every earlier version is a subset of it
};

inline constexpr std::size_t kMaxChunkBytes = std::size_t{64} << 20;

// The start of every chunk. The compressed contents follow it.
struct ChunkHeader {
  std::uint64_t checksum;  // of the rest of the header and the compressed contents
  std::array<char, 4> tag;
  std::uint32_t id;
  std::uint32_t size;  // of the uncompressed contents
  std::uint32_t stored_size;

  static ChunkHeader parse(std::string_view chunk);

  [[nodiscard]] bool has_tag(std::string_view expected_tag) const {
    return expected_tag == std::string_view(tag.data(), tag.size());
  }
  [[nodiscard]] bool has_valid_sizes() const;
  [[nodiscard]] std::size_t get_chunk_size() const { return sizeof(ChunkHeader) + stored_size; }
  bool operator==(const ChunkHeader&) const = default;
};

// kFast compresses little more than runs. It is for short-lived data that is read once.
enum class Compression : std::uint8_t { kDefault, kFast };

// Receives encoded chunks.
using ChunkSink = absl::FunctionRef<void(std::string_view chunk)>;

// Returns the header and the compressed `contents`. `tag` has four characters. This function and
// the next two are thread-safe.
std::string encode_chunk(std::string_view tag, std::uint32_t id, std::string_view contents,
                         Compression compression = Compression::kDefault);
bool has_valid_checksum(std::string_view chunk);
// Returns false if the chunk cannot be decompressed.
bool decode_chunk(std::string_view chunk, std::string& contents);

class ChunkWriter {
 public:
  ChunkWriter(const std::filesystem::path& path, FileFormat format);

  void write(std::string_view encoded_chunk);
  // The file at `path` is unchanged until this call.
  void commit();

 private:
  AtomicFile file_;
  std::uint32_t chunk_count_ = 0;
};

// Every failure is an InputError that names the file and the location.
class ChunkReader {
 public:
  struct Chunk : ChunkHeader {
    std::uint64_t offset;
  };

  ChunkReader(std::filesystem::path path, FileFormat format, Effort& effort);

  [[nodiscard]] const std::vector<Chunk>& get_chunks() const { return chunks_; }
  [[nodiscard]] std::vector<Chunk> get_chunks(std::string_view tag) const;

  // Returns the decompressed contents. Thread-safe.
  [[nodiscard]] std::string read(const Chunk& chunk) const;

  // Returns the encoded chunk, after verifying its checksum.
  [[nodiscard]] std::string read_encoded(const Chunk& chunk) const;
  // Verifies the checksum without decompressing.
  void verify(const Chunk& chunk) const { static_cast<void>(read_encoded(chunk)); }
  // Returns the contents of the only chunk with `tag`, or an empty string if there is none.
  [[nodiscard]] std::string read_single(std::string_view tag) const;

  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail(const Chunk& chunk, std::string_view cause) const;

 private:
  [[nodiscard]] std::string read_at(std::uint64_t offset, std::size_t size) const;
  void list_chunks(Effort& effort);

  OpenFile file_;
  FileFormat format_;
  std::vector<Chunk> chunks_;
};

}  // namespace arcsolve
