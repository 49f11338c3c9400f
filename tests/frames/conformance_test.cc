#include <doctest/doctest.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/frames/frame_states.h"
#include "games/action_list.h"
#include "tests/frames/candidate_states.h"
#include "tests/frames/hashes.h"
#include "tests/games/traces.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

TEST_CASE("frames have the real engine's hashes, and read back") {
  std::string pixels;
  std::string hashes;
  for (const nlohmann::json& trace : load_engine_traces()) {
    if (!trace.contains("frames")) continue;
    Position position = parse_record_level(trace);
    const std::vector<Action> actions = parse_actions(position, trace["actions"].dump());
    for (std::size_t step = 0; step < trace["frames"].size(); ++step) {
      position.apply(actions[step]);
      const Frame frame = position.frame();
      for (const auto& row : frame) pixels.append(row.begin(), row.end());
      hashes += trace["frames"][step].get<std::string>() + '\n';
      REQUIRE(
          contains_position(find_official_positions(frame, RuleSet::kOfficial), position, true));
    }
  }
  CHECK(std::ranges::count(hashes, '\n') >= (has_shared_data() ? 11'000 : 2632));
  CHECK((hash_frames(pixels) == hashes));
}

}  // namespace arcsolve::testing
