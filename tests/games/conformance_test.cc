#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "games/action_list.h"
#include "tests/games/traces.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

TEST_CASE("every trace of the real engine agrees state by state") {
  const auto traces = load_engine_traces();
  REQUIRE(traces.size() >= (has_shared_data() ? 980 : 103));
  for (std::size_t line = 0; line < traces.size(); ++line) {
    const nlohmann::json& trace = traces[line];
    Position position = parse_record_level(trace);
    const std::vector<Action> actions = parse_actions(position, trace["actions"].dump());
    for (std::size_t step = 0; step < actions.size(); ++step) {
      CAPTURE(line);
      CAPTURE(step);
      position.apply(actions[step]);
      if (step >= trace["states"].size()) continue;
      REQUIRE(position.outcome() == Outcome::kPlaying);
      REQUIRE(nlohmann::json(position.to_state_json()) == trace["states"][step]);
    }
    REQUIRE(std::string(to_string(position.outcome())) == trace["outcome"].get<std::string>());
  }
}

}  // namespace arcsolve::testing
