#include "solver/store/chunk_log.h"

#include <fcntl.h>

#include <algorithm>
#include <format>

#include "solver/core/key.h"

namespace arcsolve {
namespace {

// The chunks of small layers are short, so one read fetches many.
constexpr std::size_t kReadAheadBytes = std::size_t{16} << 10;

}  // namespace

void CommittedExtent::add(const ChunkHeader& header) {
  bytes += header.get_chunk_size();
  digest = XXH3_64bits_withSeed(&header.checksum, sizeof header.checksum, digest);
}

void ChunkLog::append(CommittedExtent& extent, std::string_view chunk) const {
  if (memory != nullptr) {
    memory->grow(extent.bytes + chunk.size());
    chunk.copy(static_cast<char*>(memory->data()) + extent.bytes, chunk.size());
  } else {
    OpenFile file(path, O_WRONLY | O_CREAT);
    file.write_at(extent.bytes, chunk);
    file.close();
  }
  extent.add(ChunkHeader::parse(chunk));
}

void ChunkLog::sync() const {
  if (memory != nullptr) return;
  OpenFile file(path, O_WRONLY);
  file.sync();
  file.close();
}

void ChunkLog::remove() const {
  if (memory != nullptr) return memory->release();
  std::error_code ignored_error;
  std::filesystem::remove(path, ignored_error);
}

LogReader::LogReader(ChunkLog log, std::uint64_t begin_offset, std::uint64_t end_offset)
    : log_(std::move(log)), offset_(begin_offset), end_offset_(end_offset) {
  if (begin_offset < end_offset && log_.memory == nullptr) file_.emplace(log_.path, O_RDONLY);
}

bool LogReader::read_next() {
  offset_ = get_next_offset();
  chunk_ = {};
  if (offset_ >= end_offset_) return false;
  const ChunkHeader header = ChunkHeader::parse(peek_bytes(sizeof(ChunkHeader)));
  if (!header.has_valid_sizes()) {
    fail(std::format("has an invalid size: {} bytes, {} compressed", header.size,
                     header.stored_size));
  }
  chunk_ = peek_bytes(header.get_chunk_size());
  if (!has_valid_checksum(chunk_)) fail("fails its checksum");
  return true;
}

std::string_view LogReader::peek_bytes(std::size_t size) {
  if (!file_) return {static_cast<const char*>(log_.memory->data()) + offset_, size};
  if (offset_ + size > read_buffer_offset_ + read_buffer_.size()) {
    read_buffer_offset_ = offset_;
    read_buffer_.resize(std::min<std::uint64_t>(size + kReadAheadBytes, end_offset_ - offset_));
    read_buffer_.resize(file_->read_at(offset_, read_buffer_));
    if (read_buffer_.size() < size) fail("is cut off");
  }
  return std::string_view(read_buffer_).substr(offset_ - read_buffer_offset_, size);
}

const std::string& LogReader::decode_contents() {
  if (!decode_chunk(chunk_, contents_)) fail("cannot be decompressed");
  return contents_;
}

void LogReader::fail(std::string_view cause) const {
  throw InputError(std::format("{}: the checkpoint is damaged: the chunk at byte {} {}",
                               format_path(log_.path), offset_, cause));
}

void verify_log(const ChunkLog& log, const CommittedExtent& extent, Effort& effort) {
  CommittedExtent actual_extent;
  for (LogReader reader(log, 0, extent.bytes); reader.read_next(); effort.check()) {
    actual_extent.add(reader.get_header());
  }
  if (actual_extent != extent) {
    throw InputError(std::format(
        "{}: the checkpoint is damaged: the file's size or digest differs from the manifest",
        format_path(log.path)));
  }
}

}  // namespace arcsolve
