// The result of checking a claim.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"

namespace arcsolve {

enum class Validity : std::uint8_t { kValid, kInvalid, kUnknown };

constexpr std::string_view to_string(Validity validity) {
  constexpr std::array<std::string_view, 3> kNames = {"valid", "invalid", "unknown"};
  return kNames[static_cast<int>(validity)];
}

// The cells that a verdict's reason refers to, for rendering.
struct Highlights {
  std::vector<Cell> region;         // such as the reachable cells
  std::vector<Cell> witness_cells;  // such as an undeliverable doughnut
};

// A concrete state, and an action from it, that violate a proof obligation.
struct Counterexample {
  std::string obligation;  // "start", "kept" or "no-win"
  Position position;
  std::optional<Action> action;
};

struct Verdict {
  Validity status = Validity::kUnknown;
  std::string claim;   // the statement that was checked
  std::string reason;  // why it is valid, invalid or unknown
  std::optional<Counterexample> counterexample;
  Highlights highlights;
};

// Evidence that a position is unsolvable under any budget, checkable without a search of the
// concrete state space. Certificates store it verbatim, so each kind's `data` is a stable format.
struct Witness {
  std::string kind;
  std::string data;
};

}  // namespace arcsolve
