// Short names for the JSON library's types. Include this file only from source files and from
// headers that need the complete types, because the library is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

namespace arcsolve {

using Json = nlohmann::json;
using OrderedJson = nlohmann::ordered_json;  // keeps the insertion order of an object's keys

}  // namespace arcsolve
