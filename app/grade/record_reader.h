// Streams the JSON values of an uncompressed or gzipped file. They may be one per line, span
// several lines, or be the objects of one list. The items of an object's `game_runs` are separate
// records, and that object follows them with the list empty.
#pragma once

#include <zlib.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "solver/core/files.h"

namespace arcsolve {

class RecordReader {
 public:
  // "-" is standard input. Throws InputError if the file cannot be opened.
  RecordReader(const std::filesystem::path& path, std::size_t max_record_bytes,
               std::function<bool()> interrupted);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  ~RecordReader();

  // Returns false at the end of the input. Non-JSON text is returned unchanged. An InputError gives
  // only the cause.
  bool read(std::string& record);
  // The one-based line on which the last record that was read or attempted starts.
  [[nodiscard]] int get_line_number() const { return record_line_; }
  // Whether the record last read is an item of `game_runs`.
  [[nodiscard]] bool is_game_run() const { return !enclosing_prefix_.empty(); }

 private:
  static constexpr int kEnd = -1;
  using Block = std::array<unsigned char, 1 << 16>;

  int peek() { return text_.empty() && !refill_buffer() ? kEnd : text_.front(); }
  char consume_byte();
  void skip_separators();
  bool append_value(std::string& record);
  bool read_game_run(std::string& record);
  bool refill_buffer();
  std::size_t read_block();

  std::optional<OpenFile> file_;
  std::size_t max_record_bytes_;
  std::function<bool()> interrupted_;
  Block block_{};
  Block inflated_{};
  std::span<const unsigned char> text_;  // the unread part of block_ or inflated_
  z_stream stream_{};
  std::optional<bool> gzipped_;
  bool in_gzip_member_ = false;  // whether a member is partly inflated
  bool in_list_ = false;
  std::string enclosing_prefix_;  // the object around `game_runs`, up to that list's bracket
  bool after_carriage_return_ = false;
  int line_ = 1;
  int record_line_ = 1;
};

}  // namespace arcsolve
