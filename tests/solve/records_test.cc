#include <doctest/doctest.h>

#include <fstream>
#include <regex>

#include "games/action_list.h"
#include "games/levels.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

TEST_CASE("the plans in docs/records.md win in their stated number of actions") {
  std::ifstream document(ARCSOLVE_SOURCE_DIR "/docs/records.md");
  const std::regex heading(R"(\*\*(\S+)\*\*, (\d+) actions:)");
  std::vector<std::string> names;
  for (std::string line; std::getline(document, line);) {
    std::smatch match;
    if (!std::regex_match(line, match, heading)) continue;
    std::string action_text;
    for (std::string continuation; std::getline(document, continuation) && !continuation.empty();)
      action_text += continuation + ' ';
    std::erase(action_text, '`');
    const Position level = load_level(names.emplace_back(match[1]));
    const Position final_position = level.after(parse_actions(level, action_text));
    CHECK(final_position.outcome() == Outcome::kWon);
    CHECK(final_position.used() == std::stoi(match[2]));
  }
  CHECK(names == get_official_level_names());
}

}  // namespace arcsolve::testing
