#pragma once

#include <string>

namespace arcsolve {

// Returns `text` as a TOML basic string that is safe to print: control and other unprintable
// characters are escaped, and bytes that are not UTF-8 become U+FFFD.
std::string quote_toml_string(const std::string& text);

}  // namespace arcsolve
