// The input plays an official or a generated level, and then mutates its frame.
#include "app/frames/frames.h"
#include "games/generate.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/mutate_frame.h"
#include "tests/support/fixtures.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  Position position = input.pick_element(get_official_levels());
  if (const int seed = input.consume_index(256); seed >= 128) {
    position =
        generate_level(position.game(), seed, static_cast<LevelSize>(input.consume_index(4)));
  }
  for (int steps = input.consume_index(16); steps > 0; --steps) play_fuzzed_action(position, input);
  Frame frame = position.frame();
  const RuleSet rules = input.pick_element(testing::kRuleSets);
  while (!input.empty()) mutate_frame(frame, position, input);

  Limits limits = make_fuzz_limits();
  limits.seconds = 0.01;
  const FrameReading reading = read_frame(frame, rules, limits);
  require_property(!reading.positions.empty(), "a frame that is accepted has a reading");
  Position assumed = reading.get_assumed_position();
  play_fuzzed_action(assumed, input);
}

}  // namespace arcsolve::fuzzing
