// --forbid and --constraint
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/cli/command.h"
#include "games/constraint_text.h"
#include "games/position.h"

namespace arcsolve::cli {

class ConstraintOptionGroup {
 public:
  void add_to(CLI::App& parser);

  [[nodiscard]] bool is_set() const { return !values_.empty(); }
  [[nodiscard]] Position apply_to(const Position& position) const;
  // Returns the options for each of `positions`, with only the events of its own game. Throws
  // InputError for an event that none of their games has.
  [[nodiscard]] std::vector<ConstraintOptions> select_options(
      std::span<const Position> positions) const;

 private:
  ConstraintOptions values_;
};

// Returns `text`, followed by the constraints of `position` if it has any: "optimal without theft".
std::string append_constraints(std::string_view text, const Position& position);

}  // namespace arcsolve::cli
