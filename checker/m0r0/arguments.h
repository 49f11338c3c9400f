// The unsolvability witnesses of m0r0.
#pragma once

#include <optional>
#include <string_view>

#include "checker/core/verdict.h"
#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::m0r0 {

// The values of Witness::kind.
inline constexpr std::string_view kMirrorKey = "mirror-key";
inline constexpr std::string_view kOddRows = "odd-rows";
inline constexpr std::string_view kOddColumns = "odd-columns";
inline constexpr std::string_view kSquaresApart = "squares-apart";
inline constexpr std::string_view kClosedPairs = "closed-pairs";

// The state must be well-formed. Returns nullopt if m0r0 has no such kind of witness.
std::optional<Verdict> judge(const LevelState<Level>& level_state, RuleSet rules,
                             const Witness& witness, Effort& effort);

}  // namespace arcsolve::m0r0
