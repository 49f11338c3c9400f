#include "games/game_list.h"

#include <format>

#include "solver/core/text.h"

namespace arcsolve {

const GameTraits* find_game(std::string_view name) {
  for (const GameTraits* game : Games::kTraits) {
    if (game->name == to_lower_case(name)) return game;
  }
  return nullptr;
}

std::string format_game_names(std::string_view conjunction) {
  std::string names;
  for (const GameTraits* game : Games::kTraits) {
    if (!names.empty()) {
      names += game == Games::kTraits.back() ? std::format(" {} ", conjunction) : ", ";
    }
    names += game->name;
  }
  return names;
}

std::string format_unknown_game_error(std::string_view name) {
  return std::format("unknown game {}; the games are {}", quote_truncated(name),
                     format_game_names("and"));
}

}  // namespace arcsolve
