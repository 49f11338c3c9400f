#include "app/cli/terminal_keys.h"

#include <charconv>
#include <string_view>
#include <utility>

namespace arcsolve::cli {
namespace {

constexpr char kEscape = '\033';

std::optional<Key> decode_sequence(std::string_view sequence) {
  constexpr std::string_view kArrowFinalBytes = "ABDC";  // in the order of Direction
  constexpr std::string_view kLeftButtonPrefix = "\033[<0;";
  if (const std::size_t arrow = kArrowFinalBytes.find(sequence.back());
      arrow < kArrowFinalBytes.size()) {
    return static_cast<Direction>(arrow);
  }
  if (!sequence.starts_with(kLeftButtonPrefix) || sequence.back() != 'M') return std::nullopt;
  Click click;
  const char* const end = &sequence.back();
  const char* const separator =
      std::from_chars(&sequence[kLeftButtonPrefix.size()], end, click.column).ptr;
  if (*separator == ';') std::from_chars(separator + 1, end, click.line);
  if (click.line < 1 || click.column < 1) return std::nullopt;
  return Click{click.line - 1, click.column - 1};
}

}  // namespace

std::optional<Key> KeyDecoder::decode_byte(char byte) {
  // A control character discards an incomplete sequence and is decoded, as is a key after Esc.
  const bool after_escape_key = sequence_.size() == 1 && byte != '[' && byte != 'O';
  if (byte < ' ' || after_escape_key) sequence_.clear();
  if (sequence_.empty() && byte != kEscape) return byte;
  sequence_ += byte;
  const bool complete = sequence_.size() > 2 && byte >= '@' && sequence_ != "\033[[";
  return complete ? decode_sequence(std::exchange(sequence_, "")) : std::nullopt;
}

}  // namespace arcsolve::cli
