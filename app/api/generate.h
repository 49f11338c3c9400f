// Generates random levels whose optimal plan length is in a requested range.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "games/generate.h"
#include "solver/core/effort.h"

namespace arcsolve {

struct LengthRange {
  int min_length;
  int max_length;
};

struct GenerateOptions {
  std::uint64_t seed = 0;
  // By default small, or with `shortest` in the style of the official levels.
  std::optional<LevelSize> size;
  std::optional<LengthRange> shortest;
  Limits limits;
};

// Both throw InputError. A range is "30..50" or "40".
LevelSize parse_level_size(std::string_view name);
LengthRange parse_length_range(std::string_view text);

// Returns the first of the seed's candidates that is in range. No undecided candidate is skipped,
// so the level depends on neither the machine nor the limits. Throws LimitReached or InputError.
Position generate(std::string_view game, const GenerateOptions& options);

}  // namespace arcsolve
