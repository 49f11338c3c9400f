#include "games/action_list.h"

#include <algorithm>
#include <format>

#include "games/action_notation.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

Action resolve_parsed_action(const Position& position, const ParsedAction& parsed) {
  const GameTraits& game = position.traits();
  switch (parsed.kind) {
    case ParsedAction::Kind::kReset:
      throw InputError("RESET is not a move");
    case ParsedAction::Kind::kCell:
      return Action::click({parsed.y, parsed.x});
    case ParsedAction::Kind::kPixel:
      if (std::min(parsed.x, parsed.y) < 0 || std::max(parsed.x, parsed.y) >= kScreenSide) {
        throw InputError(std::format("pixel {},{} is off the screen: x and y must be from 0 to {}",
                                     parsed.x, parsed.y, kScreenSide - 1));
      }
      return position.resolve_click({parsed.x, parsed.y});
    case ParsedAction::Kind::kDeselect:
      return Action::deselect();
    case ParsedAction::Kind::kAction7:
      if (game.action7_acts) return Action::act();
      break;
    case ParsedAction::Kind::kClickWithoutCoordinates:
      if (game.has_clicks)
        throw InputError("a click needs coordinates: write click:ROW,COL or pixel:X,Y");
      break;
    case ParsedAction::Kind::kUnknown:
      break;
    default:
      return {static_cast<Action::Kind>(static_cast<int>(parsed.kind) - 1), {}};
  }
  throw InputError(std::format("{} has no such action; it has up, down, left, right{}{}", game.name,
                               game.has_act ? ", act" : "",
                               game.has_clicks ? ", click:ROW,COL, pixel:X,Y, deselect" : ""));
}

[[noreturn]] void throw_action_error(std::string_view source, std::size_t index,
                                     std::string_view action_text, std::string_view cause) {
  throw InputError(
      std::format("{}: action {}, {}: {}", source, index + 1, quote_truncated(action_text), cause));
}

// Calls `visit` on each action of `text`. Prefixes an InputError with `source` and the action's
// one-based index.
void for_each_parsed_action(std::string_view text, std::string_view source,
                            absl::FunctionRef<void(const ParsedAction&)> visit) {
  std::vector<ParsedAction> parsed_actions;
  std::size_t index = 0;
  try {
    for (parsed_actions = parse_action_notation(text); index < parsed_actions.size(); ++index)
      visit(parsed_actions[index]);
  } catch (const InputError& error) {
    if (parsed_actions.empty()) throw InputError(std::format("{}: {}", source, error.what()));
    throw_action_error(source, index, parsed_actions[index].text, error.what());
  }
}

}  // namespace

std::vector<Action> parse_actions(const Position& start, std::string_view text,
                                  std::string_view source) {
  Position position = start;
  std::vector<Action> actions;
  for_each_parsed_action(text, source, [&](const ParsedAction& parsed) {
    position.apply(actions.emplace_back(resolve_parsed_action(position, parsed)));
  });
  return actions;
}

std::vector<ArcAction> parse_arc_actions(const Position& start, std::string_view text,
                                         std::string_view source) {
  Position position = start;
  std::vector<ArcAction> arc_actions;
  for_each_parsed_action(text, source, [&](const ParsedAction& parsed) {
    const Action action = resolve_parsed_action(position, parsed);
    ArcAction& arc_action = arc_actions.emplace_back(position.to_arc(action));
    if (parsed.kind == ParsedAction::Kind::kPixel) arc_action.pixel = {parsed.x, parsed.y};
    position.apply(action);
  });
  return arc_actions;
}

std::vector<std::vector<Action>> parse_game_actions(std::span<const Position> levels,
                                                    std::string_view text,
                                                    std::string_view source) {
  std::vector<std::vector<Action>> level_actions(1);
  Position position = levels[0];
  for_each_parsed_action(text, source, [&](const ParsedAction& parsed) {
    if (position.outcome() == Outcome::kWon && level_actions.size() < levels.size()) {
      position = levels[level_actions.size()];
      level_actions.emplace_back();
    }
    if (parsed.kind != ParsedAction::Kind::kReset || position.outcome() == Outcome::kWon) {
      position.apply(level_actions.back().emplace_back(resolve_parsed_action(position, parsed)));
    } else if (level_actions.back().empty() && level_actions.size() > 1) {
      throw InputError(
          "at a level's start, RESET restarts the game or has no effect, depending on the "
          "toolkit's mode; use `arcsolve grade` on the recording");
    } else {
      position = levels[level_actions.size() - 1];
      level_actions.back().clear();
    }
  });
  return level_actions;
}

void validate_plan(const Position& start, std::span<const Action> plan, std::string_view source) {
  if (plan.empty()) throw InputError(std::format("{}: the plan has no actions", source));
  Position position = start;
  for (std::size_t index = 0; index < plan.size(); ++index) {
    try {
      position.apply(plan[index]);
      if (position.outcome() == Outcome::kLost) {
        throw InputError(std::format("the level is not won within its budget of {}",
                                     format_count(position.budget().value_or(0), "action")));
      }
      if (index + 1 == plan.size() && position.outcome() != Outcome::kWon)
        throw InputError("the plan ends here, but the level is not won");
    } catch (const InputError& error) {
      throw_action_error(source, index, to_word(plan[index]), error.what());
    }
  }
}

bool is_action_list(std::string_view text) {
  try {
    return std::ranges::count(parse_action_notation(text), ParsedAction::Kind::kUnknown,
                              &ParsedAction::kind) == 0;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace arcsolve
