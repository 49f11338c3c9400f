#include "checker/core/short_keys.h"

#include <cstring>
#include <format>

#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

std::vector<ShortKey> read_short_keys(std::string_view data) {
  const std::size_t count = data.size() / sizeof(ShortKey);
  if (count == 0 || count > kMaxShortKeys || data.size() % sizeof(ShortKey) != 0) {
    throw InputError(std::format("the closed set has {}, not 4 each for 1 to {}",
                                 format_count(std::ssize(data), "byte"),
                                 format_count(kMaxShortKeys, "state")));
  }
  std::vector<ShortKey> keys(count);
  std::memcpy(keys.data(), data.data(), data.size());  // little-endian, as chunk files require
  return keys;
}

}  // namespace arcsolve
