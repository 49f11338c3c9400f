// The first byte selects a level. The remaining bytes are state fields, in the format of Python's
// with_state.
#include <nlohmann/json.hpp>

#include "app/frames/state_overrides.h"
#include "checker/core/well_formed.h"
#include "tests/fuzz/fuzzer.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  const Position& level = input.pick_element(get_official_levels());
  const auto fields = nlohmann::json::parse(input.get_remaining_bytes(), nullptr, false);
  if (!fields.is_object()) return;
  Position position = with_state_fields(level, fields, 0);
  for (int step = 0; step < 10 && position.outcome() == Outcome::kPlaying; ++step) {
    require_property(!find_flaw(position), "play from an accepted state stays well-formed");
    const Position copy = with_state_fields(level, position.to_state_json(), step);
    require_property(copy.frame() == position.frame(),
                     "a state is the same when written and read again");
    play_fuzzed_action(position, input);
  }
}

}  // namespace arcsolve::fuzzing
