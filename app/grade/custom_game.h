// A game of user-defined levels, which replaces an official game.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/oracle/oracle_pool.h"
#include "games/position.h"

namespace arcsolve {

struct CustomGame {
  // Throws InputError unless there are levels, all of one game, at their start and without
  // constraints. Each needs a budget if its game's level files always have one.
  explicit CustomGame(std::vector<Position> starts);

  // `sources` is a list of level names or paths, or one directory that export_game() wrote.
  static CustomGame load(const std::vector<std::string>& sources);

  // Makes the length of `plan` an upper bound on the baseline of levels[level_index]. Throws
  // InputError, which names `source`, if it does not win that level.
  void add_plan(std::size_t level_index, std::span<const Action> plan,
                std::string_view source = "plan");

  // Sets each level's baseline to its optimal plan length, unless the game has baselines. The
  // search results are cached in `oracles`, if that is not null.
  void find_baselines(const SearchOptions& options, OraclePool* oracles = nullptr);

  std::vector<Position> levels;
  std::vector<std::vector<Action>> plans;  // the shortest from add_plan() for each level, or empty
  std::vector<int> baselines;              // 0 where no win is known
  std::vector<std::string> warnings;       // one for each baseline that may not be optimal
  std::string game_id;                     // if it was exported
  std::vector<std::filesystem::path> source_paths;  // the files that it was read from
};

}  // namespace arcsolve
