#include "checker/invariant/tokenizer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

#include "checker/invariant/parser.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::invariant {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kWordCharacters = "abcdefghijklmnopqrstuvwxyz_0123456789";
constexpr std::string_view kWhitespaceCharacters = " \t\r\n";
constexpr std::array<std::string_view, 7> kTwoCharacterOperators = {
    "&&", "||", "==", "!=", "<=", ">=", ".."};
constexpr std::string_view kOneCharacterOperators = "!<>+-%().,:[]{}";

}  // namespace

Tokenizer::Tokenizer(std::string_view text, std::string_view role)
    : text_(to_lower_case(text)), role_(role) {
  scan_from(0);
}

void Tokenizer::scan_from(std::size_t offset) {
  offset = std::min(text_.find_first_not_of(kWhitespaceCharacters, offset), text_.size());
  const std::string_view remaining = std::string_view(text_).substr(offset);
  const auto set_next_token = [&](Token::Type type, std::size_t length) {
    next_ = {type, std::string(remaining.substr(0, length)), offset};
  };
  if (remaining.empty()) {
    set_next_token(Token::kEnd, 0);
  } else if (const std::size_t digit_count = remaining.find_first_not_of(kDigits);
             digit_count != 0) {
    set_next_token(Token::kNumber, digit_count);
  } else if (const std::size_t word_length = remaining.find_first_not_of(kWordCharacters);
             word_length != 0) {
    set_next_token(Token::kWord, word_length);
  } else if (std::ranges::count(kTwoCharacterOperators, remaining.substr(0, 2)) != 0) {
    set_next_token(Token::kOperator, 2);
  } else if (kOneCharacterOperators.find(remaining[0]) != std::string_view::npos) {
    set_next_token(Token::kOperator, 1);
  } else if (remaining[0] == '=' || remaining[0] == '&' || remaining[0] == '|') {
    fail(offset, std::format("write `{0}{0}`, not `{0}`", remaining[0]));
  } else {
    fail(offset,
         std::format("unknown symbol {}", quote_truncated(remaining.substr(
                                              0, remaining.find_first_of(kWhitespaceCharacters)))));
  }
}

Token Tokenizer::consume() {
  Token token = next_;
  scan_from(token.offset + token.text.size());
  return token;
}

bool Tokenizer::accept(std::string_view text) {
  if (next_.text != text) return false;
  consume();
  return true;
}

void Tokenizer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(std::format("`{}`", text));
}

Token Tokenizer::expect_word(std::string_view expected) {
  if (next_.type != Token::kWord) fail_expecting(expected);
  return consume();
}

int Tokenizer::expect_number() {
  if (next_.type != Token::kNumber) fail_expecting("a number");
  int number = kMaxNumber + 1;  // unchanged if from_chars() overflows
  std::from_chars(next_.text.data(), next_.text.data() + next_.text.size(), number);
  if (number > kMaxNumber) {
    fail(next_.offset, std::format("the number {} exceeds the maximum of {}",
                                   quote_truncated(next_.text), kMaxNumber));
  }
  consume();
  return number;
}

bool Tokenizer::accept_name(std::string_view name) {
  const std::string_view remaining = std::string_view(text_).substr(next_.offset);
  if (!remaining.starts_with(name) ||
      remaining.substr(name.size(), 1).find_first_of(kWordCharacters) == 0) {
    return false;
  }
  scan_from(next_.offset + name.size());
  return true;
}

void Tokenizer::fail_expecting(std::string_view expected) const {
  fail(next_.offset,
       std::format("expected {}, but found {}", expected,
                   next_.type == Token::kEnd ? "the end" : quote_truncated(next_.text)));
}

void Tokenizer::fail(std::size_t offset, std::string_view cause) const {
  throw InputError(std::format("the {}, at character {}: {}", role_, offset + 1, cause));
}

}  // namespace arcsolve::invariant
