// The search for a shortest action sequence on which the official rules and the model diverge.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "games/position.h"
#include "solver/core/effort.h"

namespace arcsolve::compare {

// Those of "positions", "holds" and "outcome" that differ between two positions of one level.
std::vector<std::string_view> find_differences(const Position& official, const Position& model);

// Returns why the rule sets can never differ, if that follows from the level alone.
std::optional<std::string_view> find_equivalence_reason(const Position& position);

struct DivergenceResult {
  int agree_within = 0;         // no divergence within this many actions; or kForever
  std::vector<Action> actions;  // a shortest diverging sequence, if one was found
  std::optional<Limit> stopped_by;
  bool key_overflow = false;  // stopped by more reordered doughnuts than a key holds
  std::uint64_t stored = 0;
  std::uint64_t expanded = 0;
};

// Both positions must have the outcome kPlaying and no differences. The budget of `official`
// applies.
DivergenceResult find_divergence(const Position& official, const Position& model, Effort& effort,
                                 bool use_bound,
                                 const std::function<void(const DivergenceResult&)>& on_progress);

}  // namespace arcsolve::compare
