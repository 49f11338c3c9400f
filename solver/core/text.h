#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace arcsolve {

std::string to_lower_case(std::string_view text);

// Replaces control characters with escape sequences, so that `text` prints on one line.
std::string escape_control_characters(std::string_view text);

// Formats user input for a message: escaped, quoted, and truncated if it is long.
std::string quote_truncated(std::string_view text);

// Eight hexadecimal digits of a hash of `text`, for use in names.
std::string format_short_hash(std::string_view text);

// Formats `number` with a comma between groups of three digits: "1,200".
std::string group_digits(long long number);

// Formats each element of `items` with "{}", and puts `separator` between them.
template <std::ranges::input_range Range>
std::string join_items(Range&& items, std::string_view separator) {
  std::string text;
  std::string_view prefix;
  for (const auto& item : items) {
    text.append(prefix).append(std::format("{}", item));
    prefix = separator;
  }
  return text;
}

// "1 action", "1,200 actions"
std::string format_count(long long count, std::string_view noun);

}  // namespace arcsolve
