#include "games/levels.h"

#include <array>
#include <filesystem>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

#include "games/game_list.h"
#include "solver/core/error.h"
#include "solver/core/files.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

struct BuiltInLevel {
  std::string_view name;
  std::string_view toml;
};

constexpr auto kOfficialLevels = std::to_array<BuiltInLevel>({
#include "embedded/official_levels.inc"
});

Position read_level(std::string_view toml, const std::string& source, const std::string& path) {
  if (nlohmann::json::accept(toml)) {
    throw InputError(escape_control_characters(source) +
                     ": this is JSON, not a level file in TOML. A frame is read only by `solve`, "
                     "from a file whose name ends in .json, and by Python's read_frame");
  }
  LevelFile file(toml, source);
  const std::string game = file.get_game_name();
  std::optional<Position> start;
  Games::for_each([&]<class Level>(GameTag<Level> /*tag*/) {
    if (game != Level::kTraits.name) return;
    Level level = Level::read(file);
    level.source_path = path;
    start.emplace(std::move(level));
  });
  if (!start) file.throw_file_error("game", format_unknown_game_error(game));
  return *start;
}

// Throws InputError if `path` is a directory, or a file in a format that its first bytes identify.
void reject_other_formats(const std::filesystem::path& path) {
  const auto throw_format_error = [&](std::string_view format_name, std::string_view advice) {
    throw InputError(std::format("{}: this is {}, not a level file in TOML. {}",
                                 escape_control_characters(path.string()), format_name, advice));
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    if (std::filesystem::exists(path / "metadata.json", ignored)) {
      throw_format_error(
          "the directory of an exported game",
          "Only the toolkit, `grade --levels` and Python's Tracker read it; name one of the level "
          "files that it was exported from");
    }
    throw_format_error("a directory", "Name a file in it");
  }
  if (!std::filesystem::is_regular_file(path, ignored)) return;  // a pipe can be read only once
  std::array<char, 12> bytes{};
  std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size());
  const std::string_view prefix(bytes.data(), bytes.size());
  if (prefix.starts_with("\x89PNG") || prefix.starts_with("\xFF\xD8\xFF") ||
      prefix.starts_with("GIF8") || (prefix.starts_with("RIFF") && prefix.ends_with("WEBP"))) {
    throw_format_error(
        "an image",
        "`solve` reads a frame only as 64x64 colour numbers in JSON, from a file whose name ends "
        "in .json");
  }
  if (prefix.starts_with("\x1F\x8B"))
    throw_format_error("a gzip file", "Only `grade` reads those, as recordings");
}

}  // namespace

std::vector<std::string> get_official_level_names(std::string_view game) {
  std::vector<std::string> names;
  for (const BuiltInLevel& level : kOfficialLevels) {
    if (level.name.starts_with(game)) names.emplace_back(level.name);
  }
  return names;
}

Position parse_level(std::string_view toml, const std::string& source) {
  return read_level(toml, source, "");
}

Position load_level(const std::string& name_or_path) {
  for (const BuiltInLevel& level : kOfficialLevels) {
    if (level.name == to_lower_case(name_or_path)) return parse_level(level.toml, name_or_path);
  }
  if (std::error_code error; !std::filesystem::exists(name_or_path, error) && !error) {
    if (const auto levels = get_official_level_names(to_lower_case(name_or_path) + '-');
        !levels.empty()) {
      throw InputError(
          std::format("{} is a game; name one of its levels, such as {}", name_or_path, levels[0]));
    }
    throw InputError(
        std::format("{}: no such file or built-in level; `arcsolve levels` lists those",
                    escape_control_characters(name_or_path)));
  }
  reject_other_formats(name_or_path);
  return read_level(read_file(name_or_path, kMaxLevelFileBytes), name_or_path,
                    resolve_path(name_or_path));
}

}  // namespace arcsolve
