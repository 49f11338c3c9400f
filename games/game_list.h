// The registry of built-in games, which cmake/games.cmake lists.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "generated/levels.h"

namespace arcsolve {

template <class... Levels>
struct GameList {
  static constexpr std::array kTraits = {&Levels::kTraits...};

  template <class Visitor>
  static void for_each(const Visitor& visit) {
    (visit(GameTag<Levels>{}), ...);
  }
};

// Games::kTraits, and Games::for_each([]<class Level>(GameTag<Level>) {...})
using Games = WithEachLevel<GameList>;

// Looks up `name` case-insensitively. Returns nullptr if it is unknown.
const GameTraits* find_game(std::string_view name);

// For `conjunction` "or", returns "wa30 or m0r0".
std::string format_game_names(std::string_view conjunction);

// Returns the error message for a `name` that find_game() does not find.
std::string format_unknown_game_error(std::string_view name);

}  // namespace arcsolve
