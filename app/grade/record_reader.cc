#include "app/grade/record_reader.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>

#include "solver/core/error.h"

namespace arcsolve {
namespace {

constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr unsigned char kGzipFirstByte = 0x1F;
constexpr int kPollMilliseconds = 10;

constexpr auto kIsNumberListByte = [] {
  std::array<bool, 256> table{};
  for (const unsigned char byte : std::string_view("0123456789, ")) table[byte] = true;
  return table;
}();

// Whether `prefix` ends with the key `game_runs` and a colon.
bool ends_with_game_runs_key(std::string_view prefix) {
  return prefix.substr(0, prefix.find_last_not_of(" \t\r\n:") + 1).ends_with("\"game_runs\"");
}

}  // namespace

RecordReader::RecordReader(const std::filesystem::path& path, std::size_t max_record_bytes,
                           std::function<bool()> interrupted)
    : max_record_bytes_(max_record_bytes), interrupted_(std::move(interrupted)) {
  if (path != "-" && path != "/dev/stdin") file_.emplace(path, O_RDONLY);
  if (inflateInit2(&stream_, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
}

RecordReader::~RecordReader() { inflateEnd(&stream_); }

// gzread is not used, because its wait on a pipe cannot be interrupted.
std::size_t RecordReader::read_block() {
  pollfd input = {file_ ? file_->get_descriptor() : STDIN_FILENO, POLLIN, 0};
  while (!interrupted_ || !interrupted_()) {
    if (poll(&input, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t count = ::read(input.fd, block_.data(), block_.size());
    if (count >= 0) return count;
    if (errno != EAGAIN && errno != EINTR) {
      throw InputError("cannot read it: " + std::generic_category().message(errno));
    }
  }
  throw InputError("interrupted");
}

bool RecordReader::refill_buffer() {
  while (text_.empty()) {
    // If the output block is full, zlib may have more output without further input.
    const bool has_pending_output = in_gzip_member_ && stream_.avail_out == 0;
    if (stream_.avail_in == 0 && !has_pending_output) {
      const std::size_t count = read_block();
      if (count == 0 && !in_gzip_member_) return false;
      if (!gzipped_) gzipped_ = block_[0] == kGzipFirstByte;
      if (!*gzipped_) {
        text_ = std::span(block_).first(count);
        return true;
      }
      stream_.next_in = block_.data();
      stream_.avail_in = count;
    }
    // gzip accepts zero bytes after a member, with which tar and dd fill their last block.
    for (; !in_gzip_member_ && stream_.avail_in > 0 && *stream_.next_in == 0; --stream_.avail_in) {
      ++stream_.next_in;
    }
    if (!in_gzip_member_ && stream_.avail_in == 0) continue;
    stream_.next_out = inflated_.data();
    stream_.avail_out = inflated_.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    text_ = std::span(inflated_).first(inflated_.size() - stream_.avail_out);
    in_gzip_member_ = status != Z_STREAM_END;
    if (!in_gzip_member_) inflateReset(&stream_);
    if (text_.empty() && in_gzip_member_ && status != Z_OK &&
        !(has_pending_output && status == Z_BUF_ERROR)) {
      throw InputError("the compressed data is corrupt or cut off");
    }
  }
  return true;
}

char RecordReader::consume_byte() {
  const auto byte = static_cast<char>(text_.front());
  text_ = text_.subspan(1);
  line_ += byte == '\r' || (byte == '\n' && !after_carriage_return_);
  after_carriage_return_ = byte == '\r';
  return byte;
}

// Skips whitespace, commas and byte-order marks, of which concatenated files have several.
void RecordReader::skip_separators() {
  constexpr std::string_view kRecordSeparators = " \t\r\n,\xEF\xBB\xBF";
  record_line_ = line_;
  while (peek() != kEnd &&
         kRecordSeparators.find(static_cast<char>(peek())) != std::string_view::npos) {
    consume_byte();
    record_line_ = line_;
  }
}

// Appends to `record` until the brackets balance, or until a line break inside a string or in
// non-JSON text. A non-empty `record` has one open bracket. Returns false if it stops at the start
// of `game_runs` instead.
bool RecordReader::append_value(std::string& record) {
  const bool is_json = !record.empty() || peek() == '{';
  int depth = record.empty() ? 0 : 1;
  bool in_string = false;
  bool escaped = false;
  while (peek() != kEnd) {
    // Most of a recording is lists of numbers, which are copied in bulk.
    const auto numbers = text_.first(std::min(text_.size() - 1, max_record_bytes_ - record.size()));
    const auto end =
        std::ranges::find_if(numbers, [](unsigned char byte) { return !kIsNumberListByte[byte]; });
    if (!escaped && end != numbers.begin()) {
      record.append(reinterpret_cast<const char*>(numbers.data()), end - numbers.begin());
      text_ = text_.subspan(end - numbers.begin());
      after_carriage_return_ = false;
    }
    const char byte = consume_byte();
    if ((byte == '\n' || byte == '\r') && (in_string || !is_json)) break;
    if (record.size() == max_record_bytes_) {
      throw InputError(std::format("the JSON value is cut off, or over the limit of {} KB",
                                   max_record_bytes_ >> 10));
    }
    if (byte == '[' && depth == 1 && !in_string && !is_game_run() &&
        ends_with_game_runs_key(record)) {
      enclosing_prefix_ = std::exchange(record, "");
      return false;
    }
    record.push_back(byte);
    if (in_string) {
      in_string = escaped || byte != '"';
      escaped = !escaped && byte == '\\';
    } else if (byte == '"') {
      in_string = true;
    } else if (byte == '{' || byte == '[') {
      ++depth;
    } else if ((byte == '}' || byte == ']') && --depth == 0 && is_json) {
      break;
    }
  }
  return true;
}

// Reads the next item of `game_runs`, or after the last one the enclosing object. Returns as
// append_value() does.
bool RecordReader::read_game_run(std::string& record) {
  skip_separators();
  if (peek() == kEnd) throw InputError("`game_runs` is cut off");
  if (peek() == ']') {
    consume_byte();
    record = std::exchange(enclosing_prefix_, "") + "[]";
  }
  return append_value(record);
}

bool RecordReader::read(std::string& record) {
  record.clear();
  while (is_game_run()) {
    if (read_game_run(record)) return true;
  }
  for (skip_separators(); peek() == (in_list_ ? ']' : '['); skip_separators()) {
    const int list_start_line = line_;
    in_list_ = consume_byte() == '[';
    skip_separators();
    if (in_list_ && peek() != '{' && peek() != ']') {  // a bare frame
      in_list_ = false;
      record_line_ = list_start_line;
      record = "[";
      break;
    }
  }
  if (record.empty() && peek() == kEnd) {
    if (in_list_) throw InputError("the list is cut off");
    return false;
  }
  return append_value(record) || read(record);
}

}  // namespace arcsolve
