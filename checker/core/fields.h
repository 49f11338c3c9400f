// A witness's data as a list of fields, each a 4-byte length followed by that many bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/core/error.h"

namespace arcsolve {

template <class Number>
std::string_view to_field(std::span<const Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

inline std::string join_fields(std::initializer_list<std::string_view> fields) {
  std::string data;
  for (const std::string_view field : fields) {
    const auto length = static_cast<std::uint32_t>(field.size());
    data += to_field<std::uint32_t>({&length, 1});
    data += field;
  }
  return data;
}

class FieldReader {
 public:
  explicit FieldReader(std::string_view data) : remaining_(data) {}

  [[nodiscard]] bool is_at_end() const { return remaining_.empty(); }

  std::string_view read_field() {
    return read_bytes(decode_numbers<std::uint32_t>(read_bytes(4))[0]);
  }

  std::string_view read_last_field() {
    const std::string_view field = read_field();
    if (!is_at_end()) {
      throw InputError("the witness has " + std::to_string(remaining_.size()) +
                       " bytes after its last field");
    }
    return field;
  }

  template <class Number>
  static std::vector<Number> decode_numbers(std::string_view field) {
    if (field.size() % sizeof(Number) != 0) {
      throw InputError("a witness field has " + std::to_string(field.size()) +
                       " bytes, expected a multiple of " + std::to_string(sizeof(Number)));
    }
    std::vector<Number> numbers(field.size() / sizeof(Number));
    if (!numbers.empty()) std::memcpy(numbers.data(), field.data(), field.size());
    return numbers;
  }

 private:
  std::string_view read_bytes(std::size_t byte_count) {
    if (byte_count > remaining_.size()) {
      throw InputError("the witness is truncated: expected " + std::to_string(byte_count) +
                       " more bytes, found " + std::to_string(remaining_.size()));
    }
    const std::string_view prefix = remaining_.substr(0, byte_count);
    remaining_.remove_prefix(byte_count);
    return prefix;
  }

  std::string_view remaining_;
};

}  // namespace arcsolve
