#include "app/api/prove.h"

#include <doctest/doctest.h>

#include "tests/invariants/samples.h"
#include "tests/support/reference_bfs.h"
#include "tests/support/sample_size.h"

namespace arcsolve::testing {

TEST_CASE("prove agrees with the reference BFS on solvability, with and without a budget") {
  int proved_count = 0;
  int budget = 0;
  for_each_generated_level(scale_sample_count(300), [&](const Position& level) {
    const ReferenceGraph graph = run_reference_bfs(level);
    if (!graph.complete) return;
    budget = budget % 17 + 1;
    const Position position = budget > 14 ? level : level.with_budget(budget);
    INFO(position.to_level_toml(), to_string(position.rules()));
    SearchOptions options;
    options.limits.threads = 1;
    const Proof proof = prove(position, options);
    const bool is_solvable = graph.get_optimal_cost(position.remaining()).has_value();
    REQUIRE(proof.status == (is_solvable ? ProofStatus::kWinnable : ProofStatus::kUnwinnable));
    REQUIRE((proof.scope == kForever) == !graph.get_optimal_cost());
    if (is_solvable) REQUIRE(position.after(proof.actions).outcome() == Outcome::kWon);
    proved_count += !is_solvable;
  });
  CHECK_COVERAGE(proved_count > 100);
}

}  // namespace arcsolve::testing
