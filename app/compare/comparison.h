// Runs a level under both rule sets, and reports whether and where they diverge.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"
#include "portfolio/search_result.h"

namespace arcsolve {

enum class Agreement : std::uint8_t { kSame, kDifferent, kUnknown };

// `actions` is a shortest sequence on which the rule sets diverge.
struct Comparison : SearchResult {
  // The position after `actions` under each rule set.
  Position official;
  Position model;
  Agreement status = Agreement::kUnknown;
  std::vector<std::string_view> differences;  // of "positions", "holds" and "outcome"
  int agree_within = 0;  // no divergence within this many actions; kForever if there is none
};

namespace compare {

// As compare_rules() in app/api/compare_rules.h.
Comparison run_comparison(const Position& level, const SearchOptions& options,
                          std::span<const Action> after);

}  // namespace compare

}  // namespace arcsolve
