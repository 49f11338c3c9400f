#include "app/cli/constraint_options.h"

#include <format>
#include <ranges>
#include <set>

#include "app/cli/option_types.h"
#include "checker/constraints.h"
#include "games/game_list.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::cli {

void ConstraintOptionGroup::add_to(CLI::App& parser) {
  std::string help = "Count only the plays without these events. Repeatable";
  for (const GameTraits* game : Games::kTraits) {
    if (!game->events.empty())
      help += std::format("\n{}: {}", game->name, join_items(game->events, ", "));
  }
  add_repeatable_option(parser, "--forbid", values_.forbid, "EVENT,...", help);
  add_text_option(parser, "--constraint", values_.constraint, "EXPR",
                  "Count only the plays in which this holds in every state");
}

Position ConstraintOptionGroup::apply_to(const Position& position) const {
  return constrain(position, values_);
}

std::vector<ConstraintOptions> ConstraintOptionGroup::select_options(
    std::span<const Position> positions) const {
  std::vector options(positions.size(), ConstraintOptions{.constraint = values_.constraint});
  for (const std::string& list : values_.forbid) {
    for (const std::string& event : std::vector<std::string>(absl::StrSplit(list, ','))) {
      std::set<std::string> errors;
      bool is_known = false;
      for (const auto [index, position] : std::views::enumerate(positions)) {
        try {
          static_cast<void>(constrain(position, {.forbid = {event}}));
          options[index].forbid.push_back(event);
          is_known = true;
        } catch (const InputError& error) {
          errors.emplace(error.what());
        }
      }
      if (!is_known) throw InputError(join_items(errors, "\n"));
    }
  }
  return options;
}

std::string append_constraints(std::string_view text, const Position& position) {
  const std::string phrase = format_constraints(position);
  return std::format("{}{}{}", text, phrase.empty() ? "" : " ", phrase);
}

}  // namespace arcsolve::cli
