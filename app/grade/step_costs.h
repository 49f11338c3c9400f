// Computes the cost of each step of a report.
#pragma once

#include <functional>

#include "app/grade/report.h"
#include "app/oracle/oracle_pool.h"
#include "portfolio/search_options.h"

namespace arcsolve {

struct GradeProgress {
  int settled = 0;  // the steps whose cost is exact, or whose attempt was already unwinnable
  int steps = 0;
  double seconds = 0;
};

using GradeListener = std::function<void(const GradeProgress&)>;

// Runs under `effort` instead of options.limits. A cost that is unresolved at the limit is given as
// bounds.
void add_step_costs(Report& report, OraclePool& oracles, const SearchOptions& options,
                    Effort& effort, const GradeListener& listener = {});

}  // namespace arcsolve
