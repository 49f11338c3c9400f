// Decodes terminal input into key presses and clicks.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "games/common/grid.h"

namespace arcsolve::cli {

// A press of the left mouse button. `line` and `column` are zero-based.
struct Click {
  int line = 0;
  int column = 0;
};

using Key = std::variant<char, Direction, Click>;

class KeyDecoder {
 public:
  // Returns the key that `byte` completes, if any. Discards unrecognized escape sequences.
  std::optional<Key> decode_byte(char byte);

 private:
  std::string sequence_;
};

}  // namespace arcsolve::cli
