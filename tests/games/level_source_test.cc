// Level names with unusual bytes, and paths that hold no level.
#include <doctest/doctest.h>

#include <filesystem>
#include <format>

#include "games/levels.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

TEST_CASE("a level file escapes the unprintable characters of its name, and only those") {
  for (const std::string_view name : {R"(a\u009B31m)", R"(\u007F\u0085\u202E\U000E0001)",
                                      R"(\u001b\t\"\\)", "\u00E9 e\u0301 \u4E16 \U0001F369"}) {
    const std::string line = std::format("name = \"{}\"\n", name);
    CAPTURE(line);
    CHECK(contains(make_level_from_map("wa30", "PDH", line).to_level_toml(), line));
  }
}

TEST_CASE("a file name that is not UTF-8 gives a valid level file and a printable message") {
  const Position level = parse_level("game = 'wa30'\nmap = 'PDH'", "caf\xE9.toml");
  CHECK(level.name() == "caf\xE9");
  CHECK(parse_level(level.to_level_toml()).name() == "caf\uFFFD");
  for (const char* toml : {"game = 'wa30'", "game = 1", "="}) {
    CHECK_THROWS_WITH(parse_level(toml, "\xE9\x1B.toml"),
                      doctest::Contains(R"(\x{e9}\u{1b}.toml:)"));
  }
}

TEST_CASE("the error for a path that holds no level says what it holds") {
  const TemporaryDirectory directory;
  const std::string large_png = "\x89PNG\r\n\x1A\n" + std::string(2 * kMaxLevelFileBytes, '\0');
  CHECK_THROWS_WITH(load_level(directory.write("screen.png", large_png)),
                    doctest::Contains("screen.png: this is an image, not a level file"));
  CHECK_THROWS_WITH(load_level(directory.write("screen", "GIF89a")),
                    doctest::Contains("this is an image"));
  CHECK_THROWS_WITH(load_level(directory.write("run.gz", "\x1F\x8B\x08")),
                    doctest::Contains("this is a gzip file"));
  std::filesystem::create_directory(directory / "game");
  CHECK_THROWS_WITH(load_level(directory / "game"), doctest::Contains("this is a directory"));
  static_cast<void>(directory.write("game/metadata.json", "{}"));
  CHECK_THROWS_WITH(load_level(directory / "game"),
                    doctest::Contains("this is the directory of an exported game"));
}

}  // namespace arcsolve::testing
