#include "games/common/action.h"

#include <format>

namespace arcsolve {

std::string to_word(Action action) {
  switch (action.kind) {
    case Action::Kind::kAct:
      return "act";
    case Action::Kind::kClick:
      return std::format("click:{},{}", action.cell.row, action.cell.col);
    case Action::Kind::kDeselect:
      return "deselect";
    default:
      return std::string(kDirectionNames[action.direction()]);
  }
}

std::string to_words(std::span<const Action> actions) {
  std::string words;
  for (const Action action : actions)
    words.append(words.empty() ? "" : " ").append(to_word(action));
  return words;
}

}  // namespace arcsolve
