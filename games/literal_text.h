// Lexical analysis of text that holds JSON values or printed Python values.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace arcsolve {

// Throws InputError, with the line and column, if a bracket or quote in `text` is not closed, or is
// closed by another kind of bracket. Returns the number of bracketed groups that no other encloses.
int require_closed_delimiters(std::string_view text);

struct ObjectLiteral {
  std::size_t length = 0;  // in the source text; 0 if the object is not closed
  int max_depth = 0;
  std::string json;  // with Python's quotes, None, True and False converted; not validated
};

// Scans the JSON object or Python dict with which `text` starts.
ObjectLiteral scan_object_literal(std::string_view text);

}  // namespace arcsolve
