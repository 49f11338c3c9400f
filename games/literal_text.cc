#include "games/literal_text.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>
#include <vector>

#include "solver/core/error.h"

namespace arcsolve {
namespace {

constexpr std::string_view kOpeningBrackets = "[(<";
constexpr std::string_view kClosingBrackets = "])>";
constexpr std::string_view kQuoteCharacters = "'\"`";

// "the [ at line 1, column 5"
std::string describe_delimiter(std::string_view text, std::size_t offset) {
  const std::string_view prefix = text.substr(0, offset);
  return std::format("the {} at line {}, column {}", text[offset],
                     1 + std::ranges::count(prefix, '\n'), offset - prefix.rfind('\n'));
}

[[noreturn]] void throw_unclosed_delimiter(std::string_view text, std::size_t offset) {
  throw InputError(
      std::format("the list is cut off: {} is not closed", describe_delimiter(text, offset)));
}

// Appends the string literal at `offset` in JSON's quotes. Returns the offset of its closing quote.
std::size_t append_string_literal(std::string_view text, std::size_t offset, std::string& json) {
  const char quote = text[offset];
  json += '"';
  for (++offset; offset < text.size() && text[offset] != quote; ++offset) {
    const bool is_escape = text[offset] == '\\' && offset + 1 < text.size();
    offset += is_escape;
    if (is_escape ? text[offset] != '\'' : text[offset] == '"') json += '\\';
    json += text[offset];
  }
  json += '"';
  return offset;
}

void convert_trailing_constant(std::string& json) {
  constexpr auto kConstants = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"None", "null"}, {"True", "true"}, {"False", "false"}});
  for (const auto& [python_name, json_name] : kConstants) {
    if (json.ends_with(python_name)) {
      json.replace(json.size() - python_name.size(), python_name.size(), json_name);
    }
  }
}

}  // namespace

int require_closed_delimiters(std::string_view text) {
  constexpr std::size_t kNone = std::string_view::npos;
  std::vector<std::size_t> open_brackets;
  // Quotes do not hide brackets, as a shell may leave its quotes around a whole list.
  std::array<std::size_t, kQuoteCharacters.size()> open_quotes = {kNone, kNone, kNone};
  int group_count = 0;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const char character = text[offset];
    if (character == '{') {
      const std::size_t length = scan_object_literal(text.substr(offset)).length;
      if (length == 0) throw_unclosed_delimiter(text, offset);
      offset += length - 1;
    } else if (kQuoteCharacters.contains(character)) {
      std::size_t& open_quote = open_quotes[kQuoteCharacters.find(character)];
      open_quote = open_quote == kNone ? offset : kNone;
    } else if (kOpeningBrackets.contains(character)) {
      group_count += open_brackets.empty();
      open_brackets.push_back(offset);
    } else if (kClosingBrackets.contains(character) && !open_brackets.empty()) {
      if (kClosingBrackets.find(character) != kOpeningBrackets.find(text[open_brackets.back()])) {
        throw InputError(std::format("{} does not match {}", describe_delimiter(text, offset),
                                     describe_delimiter(text, open_brackets.back())));
      }
      open_brackets.pop_back();
    }
  }
  const std::size_t unclosed =
      open_brackets.empty() ? std::ranges::min(open_quotes) : open_brackets.front();
  if (unclosed != kNone) throw_unclosed_delimiter(text, unclosed);
  return group_count;
}

ObjectLiteral scan_object_literal(std::string_view text) {
  ObjectLiteral object;
  int depth = 0;
  for (std::size_t offset = 0; offset < text.size() && object.length == 0; ++offset) {
    const char character = text[offset];
    if (character == '"' || character == '\'') {
      offset = append_string_literal(text, offset, object.json);
      continue;
    }
    object.json += character;
    convert_trailing_constant(object.json);
    if (character == '{' || character == '[')
      object.max_depth = std::max(object.max_depth, ++depth);
    if ((character == '}' || character == ']') && --depth == 0) object.length = offset + 1;
  }
  return object;
}

}  // namespace arcsolve
