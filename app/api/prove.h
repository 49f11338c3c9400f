// Proofs that a position cannot be won.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "games/position.h"
#include "portfolio/search_result.h"

namespace arcsolve {

enum class ProofStatus : std::uint8_t { kUnwinnable, kWinnable, kUnknown };

std::string_view to_string(ProofStatus status);

struct Proof : SearchResult {
  ProofStatus status = ProofStatus::kUnknown;
  int scope = 0;  // no plan has `scope` actions or fewer; kForever if unsolvable
};

// Proves that no plan has `within` actions or fewer, or by default that none fits the budget, and
// then briefly attempts an unbounded proof. Throws InputError as solve() does.
Proof prove(const Position& position, const SearchOptions& options = {},
            std::optional<int> within = std::nullopt);

nlohmann::ordered_json to_json(const Position& position, const Proof& proof);

}  // namespace arcsolve
