#include "app/grade/game_export.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "games/game_list.h"
#include "games/levels.h"
#include "solver/core/abseil.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxExportFileBytes = std::size_t{64} << 20;
constexpr std::size_t kMaxExportedLevels = 254;  // the toolkit's limit for `win_levels`
constexpr const char* kMetadataName = "metadata.json";
constexpr const char* kLevelsKey = "arcsolve_levels";  // which the toolkit ignores

// The toolkit loads the class from a file of the same name, and caches it by path. So the name ends
// in the game's hash, and replacing metadata.json switches between two games atomically.
constexpr std::string_view kClassNamePrefix = "ExportedGame";
constexpr std::string_view kSourceBanner = "# Written by `arcsolve export`.";

// JSON strings and lists are valid Python literals.
constexpr std::string_view kSourceFormat = R"({} It needs the Python package arcsolve.
from arcsolve.toolkit import Game

LEVELS = {}

class {}(Game):
    def __init__(self):
        super().__init__({}, LEVELS)
)";

// The files in `directory` that are named like an export's Python file.
std::vector<fs::path> list_game_sources(const fs::path& directory) {
  std::vector<fs::path> paths;
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(directory, ignored)) {
    if (path.filename().string().starts_with(to_lower_case(kClassNamePrefix)) &&
        path.extension() == ".py") {
      paths.push_back(path);
    }
  }
  return paths;
}

nlohmann::json make_metadata(const CustomGame& game, const std::string& name) {
  if (game.baselines.empty()) throw InputError("interrupted before the baselines were found");
  std::vector<std::string> level_texts;
  for (const Position& level : game.levels) {
    if (game.baselines[level_texts.size()] == 0) {
      throw InputError(std::format("{}: no win was found, so it has no baseline",
                                   escape_control_characters(level.name())));
    }
    level_texts.push_back(level.to_level_toml());
  }
  nlohmann::json metadata = {{"title", name},
                             {"class_name", kClassNamePrefix},
                             {"baseline_actions", game.baselines},
                             {kLevelsKey, level_texts}};
  const std::string version = format_short_hash(metadata.dump());
  metadata["game_id"] = std::format("{}-{}", name, version);
  metadata["class_name"] = std::format("{}_{}", kClassNamePrefix, version);
  return metadata;
}

}  // namespace

std::optional<CustomGame> read_exported_game(const fs::path& directory) {
  const fs::path path = directory / kMetadataName;
  if (std::error_code ignored; !fs::exists(path, ignored)) return std::nullopt;
  try {
    const auto metadata = nlohmann::json::parse(read_file(path, kMaxExportFileBytes));
    std::vector<Position> levels;
    for (const nlohmann::json& toml : metadata.at(kLevelsKey)) {
      levels.push_back(parse_level(toml.get<std::string>(), path.string()));
    }
    CustomGame game(std::move(levels));
    metadata.at("game_id").get_to(game.game_id);
    metadata.at("baseline_actions").get_to(game.baselines);
    if (game.baselines.size() != game.levels.size() || std::ranges::min(game.baselines) < 1) {
      throw InputError(std::format("{}: `baseline_actions` must list {}, one for each level",
                                   format_path(path),
                                   format_count(std::ssize(game.levels), "positive integer")));
    }
    game.source_paths = list_game_sources(directory);
    game.source_paths.push_back(path);
    return game;
  } catch (const nlohmann::json::exception&) {
    throw InputError(format_path(path) + ": this is not a game that `arcsolve export` wrote");
  }
}

void validate_export(const CustomGame& game, const std::string& name, const fs::path& directory) {
  if (name.empty() || !std::ranges::all_of(name, absl::ascii_isalnum)) {
    throw InputError(
        std::format("the name {} must contain only letters and digits", quote_truncated(name)));
  }
  if (find_game(name) != nullptr) {
    throw InputError(std::format("the name {} is that of an official game", quote_truncated(name)));
  }
  if (game.levels.size() > kMaxExportedLevels) {
    throw InputError(std::format("the game has {} levels, but the toolkit allows at most {}",
                                 game.levels.size(), kMaxExportedLevels));
  }
  if (const std::optional<CustomGame> stored = read_exported_game(directory);
      stored && !stored->game_id.starts_with(name + '-')) {
    throw InputError(std::format("{}: it holds the game {}, which an export named {} would replace",
                                 format_path(directory), quote_truncated(stored->game_id),
                                 quote_truncated(name)));
  }
  for (const fs::path& path : list_game_sources(directory)) {
    if (!read_file(path, kMaxExportFileBytes).starts_with(kSourceBanner)) {
      throw InputError(format_path(path) +
                       ": `arcsolve export` did not write it, and would remove it");
    }
  }
}

std::string export_game(const CustomGame& game, const std::string& name,
                        const fs::path& directory) {
  validate_export(game, name, directory);
  const nlohmann::json metadata = make_metadata(game, name);
  const std::string class_name = metadata["class_name"];
  const fs::path source_path = directory / (to_lower_case(class_name) + ".py");

  create_directory_tree(directory);
  std::vector<fs::path> old_sources = list_game_sources(directory);
  const bool is_same_game = std::erase(old_sources, source_path) > 0;
  write_file(source_path, std::format(kSourceFormat, kSourceBanner, metadata[kLevelsKey].dump(4),
                                      class_name, metadata["game_id"].dump()));
  std::error_code ignored;
  try {
    write_file(directory / kMetadataName, metadata.dump(2) + '\n');
  } catch (const InputError&) {
    if (!is_same_game) fs::remove(source_path, ignored);
    throw;
  }
  for (const fs::path& path : old_sources) fs::remove(path, ignored);
  return metadata["game_id"];
}

}  // namespace arcsolve
