// --initial-plan, for the commands that take plans for one or more levels.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/cli/command.h"
#include "games/position.h"
#include "solver/core/path_guard.h"

namespace arcsolve::cli {

// Each value is LEVEL=ACTIONS, or the JSON lines of `solve --json`, which name their levels. With
// one level, it may also be ACTIONS alone.
class InitialPlanOption {
 public:
  void add_to(CLI::App& parser, const std::string& help);

  [[nodiscard]] bool is_set() const { return !values_.empty(); }
  // Returns the shortest given plan for each of `positions`, or an empty one. LEVEL is the name of
  // a position, or its entry in `arguments`. Adds the files that it reads to `guard`. Throws
  // InputError for a plan that does not win.
  [[nodiscard]] std::vector<std::vector<Action>> read_plans(std::span<const Position> positions,
                                                            std::span<const std::string> arguments,
                                                            PathGuard& guard) const;

 private:
  std::vector<std::string> values_;
};

}  // namespace arcsolve::cli
