// Whether an expression holds in every state that can be reached.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "games/position.h"
#include "portfolio/search_result.h"

namespace arcsolve {

enum class AlwaysStatus : std::uint8_t { kHolds, kBroken, kUnknown };

std::string_view to_string(AlwaysStatus status);

// For kBroken, `actions` is a shortest counterexample, possibly empty.
struct AlwaysProof : SearchResult {
  AlwaysStatus status = AlwaysStatus::kUnknown;
  std::string expression;
  // The expression holds after every sequence of at most `scope` actions: kForever for any length,
  // and -1 for none.
  int scope = -1;
};

// Covers action sequences of at most `within` actions, and by default those within the budget. Goal
// states are included. Throws InputError if `expression` is malformed or `position` is won.
AlwaysProof prove_always(const Position& position, std::string_view expression,
                         const SearchOptions& options = {},
                         std::optional<int> within = std::nullopt);

nlohmann::ordered_json to_json(const Position& position, const AlwaysProof& proof);

}  // namespace arcsolve
