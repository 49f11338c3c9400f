#pragma once

#include <array>
#include <cstddef>

namespace arcsolve {

// The weights of a beam evaluator's terms. Each is in [0, 1] and 0.5 is a reasonable default, so
// the planner can vary them without knowledge of the game.
using EvaluatorWeights = std::array<float, 15>;

// The score that corresponds to one action.
inline constexpr int kScoreUnit = 64;

inline constexpr EvaluatorWeights kDefaultWeights = [] {
  EvaluatorWeights weights{};
  weights.fill(0.5F);
  return weights;
}();

struct EvaluatorConfiguration {
  EvaluatorWeights weights = kDefaultWeights;
  std::size_t width = 0;     // beam width; only a wide beam justifies an expensive evaluator
  bool satisficing = false;  // whether finding any plan has priority over minimizing its cost
};

}  // namespace arcsolve
