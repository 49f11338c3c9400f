#include "solver/core/text.h"

#include <format>

#include "solver/core/abseil.h"
#include "solver/core/key.h"

namespace arcsolve {

std::string to_lower_case(std::string_view text) {
  return absl::AsciiStrToLower(absl::string_view(text.data(), text.size()));
}

std::string escape_control_characters(std::string_view text) {
  const std::string escaped = std::format("{:?}", text);
  return escaped.substr(1, escaped.size() - 2);
}

std::string quote_truncated(std::string_view text) {
  constexpr std::size_t kMaxLength = 40;
  return std::format("'{}{}'", escape_control_characters(text.substr(0, kMaxLength)),
                     text.size() > kMaxLength ? "..." : "");
}

std::string format_short_hash(std::string_view text) {
  return std::format("{:08x}", XXH3_64bits(text.data(), text.size()) >> 32);
}

std::string group_digits(long long number) {
  std::string digits = std::to_string(number);
  const int sign_length = number < 0 ? 1 : 0;
  for (auto index = std::ssize(digits) - 3; index > sign_length; index -= 3) {
    digits.insert(index, 1, ',');
  }
  return digits;
}

std::string format_count(long long count, std::string_view noun) {
  return std::format("{} {}{}", group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace arcsolve
