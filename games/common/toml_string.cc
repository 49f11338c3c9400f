#include "games/common/toml_string.h"

#include <bit>
#include <cstdint>
#include <format>
#include <nlohmann/json.hpp>
#include <string_view>

#include "solver/core/text.h"

namespace arcsolve {

std::string quote_toml_string(const std::string& text) {
  // A JSON string is valid UTF-8 with U+0000 to U+001F escaped, and all its escapes are TOML's too.
  const std::string json =
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  std::string quoted;
  for (std::size_t offset = 0; offset < json.size();) {
    const auto lead_byte = static_cast<std::uint8_t>(json[offset]);
    const int leading_ones = std::countl_one(lead_byte);
    const std::string character = json.substr(offset, leading_ones == 0 ? 1 : leading_ones);
    offset += character.size();
    std::uint32_t code_point = lead_byte & (0x7FU >> leading_ones);
    for (const char byte : character.substr(1)) code_point = (code_point << 6) | (byte & 0x3F);
    // After a letter, escape_control_characters() leaves a combining character as it is.
    if (code_point < 0x7F || escape_control_characters('a' + character) == 'a' + character) {
      quoted += character;
    } else {
      quoted += code_point <= 0xFFFF ? std::format("\\u{:04X}", code_point)
                                     : std::format("\\U{:08X}", code_point);
    }
  }
  return quoted;
}

}  // namespace arcsolve
