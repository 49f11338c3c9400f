// A game's metadata in the ARC-AGI-3 toolkit. Games in the toolkit define `toolkit_traits(level)`.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace arcsolve {

// The versions of a game have the same levels, and differ in their human baselines.
struct GameVersion {
  std::string_view game_id;
  std::span<const int> baselines;
};

struct ToolkitTraits {
  std::span<const GameVersion> versions;  // the newest first
  // The rules that play an animation, whose frames show no state. Bit i is Level::kRuleNames[i].
  std::uint32_t animated_rules = 0;
};

}  // namespace arcsolve
