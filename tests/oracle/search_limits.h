#pragma once

#include "portfolio/search_options.h"
#include "solver/core/random.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {

inline SearchOptions make_limited_options(int threads = 1, double seconds = 60) {
  return {.limits = {.threads = threads, .seconds = seconds}};
}

// Returns options that stop a search at a random point, by an interrupt, a time limit or a memory
// limit.
inline SearchOptions make_early_stop_options(Random& random) {
  SearchOptions options = make_limited_options();
  const int kind = random.draw_int(0, 3);
  if (kind == 0) options.limits.seconds = 1e-5 * random.draw_int(1, 200);
  if (kind == 1) options.limits.memory = std::size_t{1} << random.draw_int(10, 22);
  if (kind > 1) {
    options.limits.interrupted = [remaining_polls = random.draw_int(0, 30)]() mutable {
      return --remaining_polls < 0;
    };
  }
  return options;
}

inline int compute_reference_distance(const Position& position) {
  if (position.outcome() == Outcome::kWon) return 0;
  if (position.remaining() == 0) return kForever;
  return run_reference_bfs(position).get_optimal_cost(position.remaining()).value_or(kForever);
}

}  // namespace arcsolve::testing
