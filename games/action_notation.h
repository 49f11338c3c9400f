// The parser for the action notations listed in docs/commands.md.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace arcsolve {

// An action that has been parsed, but not yet resolved against a position.
struct ParsedAction {
  // The values up to kAction7 equal the ARC action ids.
  enum class Kind : std::uint8_t {
    kReset,
    kUp,
    kDown,
    kLeft,
    kRight,
    kAct,
    kPixel,
    kAction7,
    kCell,
    kDeselect,
    kClickWithoutCoordinates,
    kUnknown
  };

  Kind kind = Kind::kUnknown;
  int x = 0;  // pixel x, or cell column
  int y = 0;
  std::string text;  // source text, for error messages
};

// Throws InputError, with the action's one-based index and the cause, if `text` is malformed or
// ambiguous.
std::vector<ParsedAction> parse_action_notation(std::string_view text);

}  // namespace arcsolve
