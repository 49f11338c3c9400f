#include "app/api/solve.h"

#include <ranges>

#include "games/action_list.h"
#include "portfolio/search_task.h"

namespace arcsolve {

Solution solve(const Position& position, const SearchOptions& options, Algorithm algorithm,
               std::span<const Action> initial_plan) {
  if (!initial_plan.empty()) validate_plan(position, initial_plan, "initial_plan");
  const SearchTask task = {.algorithm = algorithm, .initial_plan = {std::from_range, initial_plan}};
  return throw_on_certificate_error(make_solution(run_task(position, task, options)));
}

}  // namespace arcsolve
