// The data of `closed-pairs` and `closed-cargo`, which are checked but no longer written.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace arcsolve {

using ShortKey = std::uint32_t;

inline constexpr std::size_t kMaxShortKeys = 1 << 19;

// Reads 4-byte little-endian keys. Throws InputError unless there are 1 to kMaxShortKeys.
std::vector<ShortKey> read_short_keys(std::string_view data);

}  // namespace arcsolve
