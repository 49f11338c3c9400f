// The strategies for one batch of oracle queries, cheapest first: narrow beam searches, the table
// of all states, multi-source iterations, and then the portfolio for each remaining position.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "app/oracle/oracle.h"
#include "portfolio/batch_prover.h"

namespace arcsolve {

class Oracle::BatchSearch {
 public:
  // Takes the oracle's prover if that suits `options` and `effort`.
  BatchSearch(Oracle& oracle, std::span<const Position> positions, const SearchOptions& options,
              QueryKind query_kind, Effort& effort);
  BatchSearch(const BatchSearch&) = delete;
  BatchSearch& operator=(const BatchSearch&) = delete;
  // Returns the prover to the oracle.
  ~BatchSearch();

  Steps run();

 private:
  // Also removes the resolved positions from unresolved_.
  std::vector<DistanceQuery> collect_queries();
  // Runs `steps`, which use prover_, for at most `time_fraction` of the remaining time. The memory
  // limit ends them, and discards the prover.
  Steps run_with_prover(Steps steps, double time_fraction);
  Steps run_searches(bool is_small);
  Steps find_plans();
  Steps run_iterations(bool is_small);

  Oracle& oracle_;
  const SearchOptions& options_;
  QueryKind query_kind_;
  Effort& effort_;
  BoundsCallback on_bounds_;
  std::vector<const Position*> unresolved_;
  std::unique_ptr<BatchProver> prover_;
};

}  // namespace arcsolve
