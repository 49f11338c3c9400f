#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "solver/core/game.h"

namespace arcsolve {

// Bounds on an action count. kForever means "no plan within the budget": as `upper` that none is
// known, as `lower` that none exists.
struct Bounds {
  int lower = 0;
  int upper = kForever;

  [[nodiscard]] bool is_exact() const { return lower == upper; }
  [[nodiscard]] bool is_winnable() const { return upper < kForever; }
  [[nodiscard]] bool is_unwinnable() const { return lower >= kForever; }

  bool operator==(const Bounds&) const = default;
};

// Returns `bound`, or nullopt for kForever.
inline std::optional<int> to_finite_bound(int bound) {
  return bound < kForever ? std::optional(bound) : std::nullopt;
}

// {"lower": 40, "upper": null, "exact": false}
nlohmann::ordered_json to_json(Bounds bounds);

}  // namespace arcsolve
