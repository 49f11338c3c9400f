#include "games/generate.h"

#include <format>
#include <string>

#include "games/common/capabilities.h"
#include "games/game_list.h"
#include "games/levels.h"
#include "generated/games.h"
#include "solver/core/error.h"

namespace arcsolve {
namespace {

// `generate_lines(tag)` returns the level file's lines, or "" if the game has no such generator.
template <class Generator>
Position run_level_generator(std::string_view game, std::uint64_t seed,
                             const Generator& generate_lines) {
  const GameTraits* traits = find_game(game);
  if (traits == nullptr) throw InputError(format_unknown_game_error(game));
  std::string lines;
  Games::for_each([&]<class Level>(GameTag<Level> tag) {
    if (traits == &Level::kTraits) lines = generate_lines(tag);
  });
  if (lines.empty()) throw InputError(std::format("{} has no level generator", traits->name));
  return parse_level(
      std::format("game = '{0}'\nname = '{0}-seed-{1}'\n{2}", traits->name, seed, lines));
}

}  // namespace

Position generate_level(std::string_view game, std::uint64_t seed, LevelSize size) {
  return run_level_generator(game, seed, [&]<class Level>(GameTag<Level> tag) -> std::string {
    if constexpr (HasRandomLevel<Level>) return random_level(tag, seed, size);
    return {};
  });
}

Position generate_styled_level(std::string_view game, std::uint64_t seed, int length) {
  return run_level_generator(game, seed, [&]<class Level>(GameTag<Level> tag) -> std::string {
    if constexpr (HasMakeStyledLevel<Level>) return make_styled_level(tag, seed, length);
    return {};
  });
}

}  // namespace arcsolve
