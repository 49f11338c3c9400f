#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "games/action_list.h"
#include "games/generate.h"
#include "games/levels.h"
#include "solver/core/error.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {
namespace {

template <class Read>
std::string get_error_message(const Read& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace

TEST_CASE("an invalid level is rejected with its location and cause") {
  struct Case {
    std::string_view game, rows, extra_toml, message;
  };
  const std::string wide = "PDH" + std::string(14, '.');
  for (const Case& test_case : std::initializer_list<Case>{
           {"wa30", "PD. H.", "", "level:5: the map is ragged: row 1 has 2 cells, but row 0 has 3"},
           {"wa30", "PD. .?H", "", "level:5: unknown glyph '?' at 1,1"},
           {"wa30", "PDH", "budgit = 3", "level:2: unknown key 'budgit'"},
           {"wa30", "P.H", "doughnuts = [[0, 0]]", "level:2: two entities on cell 0,0"},
           {"wa30", "+DH", "player = [0, 0]", "level:2: the player at 0,0 is on '+'"},
           {"wa30", "PD#", "helpers = [[0, 2]]", "the helper at 0,2 is on '#'"},
           {"wa30", ".DH", "", "no player"},
           {"wa30", "PPD", "", "the player at 0,1 is one too many"},
           {"wa30", "P.H", "", "no doughnut"},
           {"wa30", "PDH", "doughnuts = [[0, 2]]", "is listed, but 'D' is also drawn"},
           {"wa30", "P.H", "doughnuts = [[0, 3]]", "the doughnut at 0,3 is off the map"},
           {"wa30", "P.H", "doughnuts = [0, 1]", "must be a list of cells"},
           {"wa30", "PDH", "facing = 'north'", "`facing` is 'north'"},
           {"wa30", "PDH", "budget = 0", "`budget` takes integers from 1 to 10000"},
           {"wa30", "PDH", "budget = 1.5", "`budget` takes integers"},
           {"wa30", wide, "", "the map is 1x17, over the limit of 16x16"},
           {"wa30", "PDHhhhhhtttt", "", "the limit is 8 moles"},
           {"wa30", "PDH", "budget = = 3", "level:2:10: not valid TOML"},
           {"m0r0", "A.B", "colours = [0, 3]", "`colours` takes integers from 1 to 15"},
           {"m0r0", "ABMMMMMMMMM", "", "the limit is 8"},
           {"m0r0", "AgB", "marks = [[0, 1]]", "the mark at 0,1 is on 'g'"},
           {"m0r0", "A..", "", "no mirror square"},
           {"ls20", "A.B", "", "level:1: unknown game 'ls20'"}}) {
    const std::string error = get_error_message([&] {
      make_level_from_map(test_case.game, std::string(test_case.rows), test_case.extra_toml);
    });
    CHECK_MESSAGE(contains(error, test_case.message), error);
  }
  CHECK(
      contains(get_error_message([] { parse_level(std::string(40'000, '#')); }), "limit of 32 KB"));
}

TEST_CASE("a level reads the same however it was saved") {
  const std::string expected =
      parse_level("game='wa30'\nfacing='left'\nmap='''\nPD.\n..H\n'''").to_level_toml();
  CHECK(parse_level("\xEF\xBB\xBFgame = 'WA30'\r\n\r\nfacing = \"Left\"\r\n"
                    "map = '''\r\n\r\n  PD. \r\n\t\r\n\t..H\r\n'''\r\n")
            .to_level_toml() == expected);
}

TEST_CASE("every level round-trips through TOML") {
  std::vector<Position> levels = {make_level_from_map("m0r0", "A.B", R"(name = "a\"b\n'''\\ é")")};
  for (const std::string& name : get_official_level_names()) levels.push_back(load_level(name));
  REQUIRE(levels.size() == 16);
  for (int seed = 0; seed < 400; ++seed) {
    levels.push_back(generate_level(kGames[seed % 2], seed, static_cast<LevelSize>(seed / 2 % 4)));
  }
  for (const Position& level : levels) {
    const Position reparsed = parse_level(level.to_level_toml());
    CHECK(reparsed.name() == level.name());
    CHECK(reparsed.budget() == level.budget());
    CHECK(reparsed.to_state_json() == level.to_state_json());
    CHECK(reparsed.frame() == level.frame());
  }
}

TEST_CASE("actions are parsed regardless of case and separators") {
  const Position level = load_level("m0r0-3");
  const std::string expected = "up act click:2,6 left deselect click:3,1";
  for (const char* typed :
       {"1 5 pixel:30,14 3 X pixel:10,18", "UP,Act,Click:2, 6,ACTION3,deselect,click:3,1",
        "\xEF\xBB\xBF[\"up\", \"action7\", \"click:2,6\"];\r\nleft|deselect\tclick: 3,1\n"}) {
    CHECK(to_words(parse_actions(level, typed)) == expected);
  }
}

TEST_CASE("an invalid action is rejected with its index and cause") {
  const auto get_parse_error = [](const Position& level, std::string_view action_text) {
    return get_error_message([&] { parse_actions(level, action_text); });
  };
  const Position m0r0 = make_level_from_map("m0r0", "A..B");
  CHECK(contains(get_parse_error(m0r0, "up jump"), "action 2, 'jump': m0r0 has no such action"));
  CHECK(contains(get_parse_error(m0r0, "click:0,4"), "off the map"));
  CHECK(contains(get_parse_error(m0r0, "click:0 1"), "write it as click:ROW,COL"));
  CHECK(contains(get_parse_error(m0r0, "pixel:64,0"), "off the screen"));
  CHECK(contains(get_parse_error(m0r0, "ACTION6"), "a click needs coordinates"));
  CHECK(contains(get_parse_error(m0r0, "reset"), "RESET is not a move"));
  CHECK(contains(get_parse_error(m0r0, "right right up"),
                 "action 3, 'up': the level was already won"));
  CHECK(contains(get_parse_error(load_level("wa30-1"), "click:1,1"), "wa30 has no clicks"));
}

}  // namespace arcsolve::testing
