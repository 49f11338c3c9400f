#include "solver/store/chunk_file.h"

#define XXH_INLINE_ALL
#include <fcntl.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <format>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <utility>

#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

static_assert(std::endian::native == std::endian::little, "files hold little-endian numbers");

constexpr std::string_view kClosingTag = "DONE";
constexpr int kDefaultZstdLevel = 1;
constexpr int kFastZstdLevel = -20;

std::uint64_t compute_chunk_checksum(std::string_view chunk) {
  chunk.remove_prefix(sizeof(ChunkHeader::checksum));
  return XXH3_64bits(chunk.data(), chunk.size());
}

std::string format_file_signature(FileFormat format) {
  return std::format("arcsolve {} ", format.kind);
}

}  // namespace

ChunkHeader ChunkHeader::parse(std::string_view chunk) {
  ChunkHeader header;
  std::memcpy(&header, chunk.data(), sizeof header);
  return header;
}

bool ChunkHeader::has_valid_sizes() const {
  return size <= kMaxChunkBytes && stored_size > 0 && stored_size <= ZSTD_compressBound(size);
}

bool has_valid_checksum(std::string_view chunk) {
  return ChunkHeader::parse(chunk).checksum == compute_chunk_checksum(chunk);
}

bool decode_chunk(std::string_view chunk, std::string& contents) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> kContext(
      ZSTD_createDCtx(), &ZSTD_freeDCtx);
  if (!kContext) throw std::bad_alloc();
  contents.resize(ChunkHeader::parse(chunk).size);
  chunk.remove_prefix(sizeof(ChunkHeader));
  return ZSTD_decompressDCtx(kContext.get(), contents.data(), contents.size(), chunk.data(),
                             chunk.size()) == contents.size();
}

std::string encode_chunk(std::string_view tag, std::uint32_t id, std::string_view contents,
                         Compression compression) {
  if (contents.size() > kMaxChunkBytes) {
    throw std::length_error(std::format("chunk size ({} bytes) exceeds the limit of {} bytes",
                                        contents.size(), kMaxChunkBytes));
  }
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> kContext(
      ZSTD_createCCtx(), &ZSTD_freeCCtx);
  if (!kContext) throw std::bad_alloc();
  std::string chunk(sizeof(ChunkHeader) + ZSTD_compressBound(contents.size()), '\0');
  const std::size_t compressed_size =
      ZSTD_compressCCtx(kContext.get(), &chunk[sizeof(ChunkHeader)],
                        chunk.size() - sizeof(ChunkHeader), contents.data(), contents.size(),
                        compression == Compression::kFast ? kFastZstdLevel : kDefaultZstdLevel);
  if (ZSTD_isError(compressed_size) != 0) throw std::bad_alloc();
  chunk.resize(sizeof(ChunkHeader) + compressed_size);
  ChunkHeader header = {0,
                        {},
                        id,
                        static_cast<std::uint32_t>(contents.size()),
                        static_cast<std::uint32_t>(compressed_size)};
  tag.copy(header.tag.data(), header.tag.size());
  std::memcpy(chunk.data(), &header, sizeof header);
  header.checksum = compute_chunk_checksum(chunk);
  std::memcpy(chunk.data(), &header, sizeof header);
  return chunk;
}

ChunkWriter::ChunkWriter(const std::filesystem::path& path, FileFormat format) : file_(path) {
  file_.write(std::format("{}{}\n", format_file_signature(format), format.version));
}

void ChunkWriter::write(std::string_view encoded_chunk) {
  file_.write(encoded_chunk);
  ++chunk_count_;
}

void ChunkWriter::commit() {
  file_.write(encode_chunk(kClosingTag, chunk_count_, ""));
  file_.commit();
}

ChunkReader::ChunkReader(std::filesystem::path path, FileFormat format, Effort& effort)
    : file_(std::move(path), O_RDONLY), format_(format) {
  list_chunks(effort);
}

void ChunkReader::list_chunks(Effort& effort) {
  const std::string signature = format_file_signature(format_);
  const std::string file_prefix = read_at(0, signature.size() + 12);
  const std::size_t line_end = file_prefix.find('\n');
  if (!file_prefix.starts_with(signature) || line_end == std::string::npos) {
    fail(std::format("not an arcsolve {}", format_.kind));
  }
  const std::string version = file_prefix.substr(signature.size(), line_end - signature.size());
  if (version.ends_with('\r')) fail("its line endings were converted; copy it as a binary file");
  if (version.size() != 1 || version[0] < '1' || version[0] > '0' + format_.version) {
    fail(std::format("its format version is {}, but this arcsolve reads versions up to {}",
                     quote_truncated(version), format_.version));
  }
  for (std::uint64_t offset = line_end + 1;;) {
    effort.check();
    const std::string bytes = read_at(offset, sizeof(ChunkHeader));
    if (bytes.size() < sizeof(ChunkHeader)) fail("it is cut off or damaged: its end is missing");
    const Chunk chunk = {ChunkHeader::parse(bytes), offset};
    if (!chunk.has_valid_sizes()) {
      fail(chunk, std::format("has an invalid size: {} bytes, {} compressed", chunk.size,
                              chunk.stored_size));
    }
    offset += chunk.get_chunk_size();
    if (chunk.has_tag(kClosingTag)) {
      if (!read(chunk).empty() || chunk.id != chunks_.size()) {
        fail(chunk,
             std::format(
                 "is an invalid closing chunk: expected size 0 and chunk count {}, found {} and {}",
                 chunks_.size(), chunk.size, chunk.id));
      }
      if (!read_at(offset, 1).empty()) fail(chunk, "is the closing chunk, but data follows it");
      return;
    }
    chunks_.push_back(chunk);
  }
}

std::vector<ChunkReader::Chunk> ChunkReader::get_chunks(std::string_view tag) const {
  std::vector<Chunk> matches;
  std::ranges::copy_if(chunks_, std::back_inserter(matches),
                       [&](const Chunk& chunk) { return chunk.has_tag(tag); });
  return matches;
}

std::string ChunkReader::read_encoded(const Chunk& chunk) const {
  std::string encoded_chunk = read_at(chunk.offset, chunk.get_chunk_size());
  if (encoded_chunk.size() < chunk.get_chunk_size()) fail(chunk, "is cut off");
  // The header must match the one that list_chunks() read, or a file modified during verification
  // could prove anything.
  if (ChunkHeader::parse(encoded_chunk) != chunk) fail(chunk, "changed while it was being read");
  if (!has_valid_checksum(encoded_chunk)) fail(chunk, "fails its checksum");
  return encoded_chunk;
}

std::string ChunkReader::read(const Chunk& chunk) const {
  std::string contents;
  if (!decode_chunk(read_encoded(chunk), contents)) fail(chunk, "cannot be decompressed");
  return contents;
}

std::string ChunkReader::read_single(std::string_view tag) const {
  const std::vector<Chunk> matches = get_chunks(tag);
  if (matches.size() > 1) fail(matches[1], std::format("has the duplicate tag {}", tag));
  return matches.empty() ? "" : read(matches[0]);
}

std::string ChunkReader::read_at(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(file_.read_at(offset, bytes));
  return bytes;
}

void ChunkReader::fail(std::string_view cause) const {
  throw InputError(std::format("{}: {}", format_path(file_.get_path()), cause));
}

void ChunkReader::fail(const Chunk& chunk, std::string_view cause) const {
  fail(
      std::format("the {} is damaged: the chunk at byte {} {}", format_.kind, chunk.offset, cause));
}

}  // namespace arcsolve
