// A level's constraints as text: for options, stored files and messages.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "games/position.h"

namespace arcsolve {

struct ConstraintOptions {
  std::vector<std::string> forbid;        // event names; an item may be a comma-separated list
  std::optional<std::string> constraint;  // an expression that must hold in every state

  [[nodiscard]] bool empty() const { return forbid.empty() && !constraint; }
  bool operator==(const ConstraintOptions&) const = default;
};

// Returns the options with which constrain() gives a position the constraints of `position`.
ConstraintOptions get_constraint_options(const Position& position);

// Returns the names in the order of GameTraits::events.
std::vector<std::string_view> get_forbidden_event_names(const Position& position);

// Removes white space and letter case. Valid expressions with equal results have equal tokens.
std::string normalize_expression(std::string_view expression);
ConstraintOptions normalize_constraints(ConstraintOptions options);

// Returns a phrase for claims and reports, on one line, such as
// `without knockout or theft, and while "player.row < 4" holds`. Empty if there are no constraints.
std::string format_constraints(const ConstraintOptions& options);
std::string format_constraints(const Position& position);

// "under the official rules", followed by a comma and the constraints if there are any.
std::string format_rules_and_constraints(const Position& position);

// Returns the command-line options, quoted for a shell: `--forbid theft --constraint 'true'`.
std::string format_constraint_arguments(const ConstraintOptions& options);

// Throws InputError, saying that `feature` does not support constraints, unless `options` is empty.
void require_unconstrained(const ConstraintOptions& options, std::string_view feature);
void require_unconstrained(const Position& position, std::string_view feature);

}  // namespace arcsolve
