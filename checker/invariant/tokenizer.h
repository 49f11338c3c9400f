// Splits an invariant into words, numbers and operators.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace arcsolve::invariant {

struct Token {
  enum Type : unsigned char { kEnd, kWord, kNumber, kOperator };

  Type type = kEnd;
  std::string text;  // in lower case
  std::size_t offset = 0;
};

// Every error is an InputError that includes `role`, such as "invariant", and the character offset.
class Tokenizer {
 public:
  Tokenizer(std::string_view text, std::string_view role);

  [[nodiscard]] const Token& peek() const { return next_; }
  Token consume();
  // Consumes the next token if it equals `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  Token expect_word(std::string_view expected);
  int expect_number();
  // Like accept(), but `name` may contain hyphens.
  bool accept_name(std::string_view name);
  void scan_from(std::size_t offset);

  [[noreturn]] void fail_expecting(std::string_view expected) const;
  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;

 private:
  std::string text_;
  std::string role_;
  Token next_;
};

}  // namespace arcsolve::invariant
