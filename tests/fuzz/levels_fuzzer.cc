// The input is a level file. If it is accepted, it must serialize, render and play without error.
#include "tests/fuzz/fuzzer.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  const Position level = parse_level(input.get_remaining_bytes());
  try {
    const Position copy = parse_level(level.to_level_toml());
    require_property(copy.to_level_toml() == level.to_level_toml() && copy.frame() == level.frame(),
                     "a level is the same when written and read again");
  } catch (const InputError& error) {
    // Escaping a long name can make the file exceed kMaxLevelFileBytes.
    require_property(level.to_level_toml().size() > kMaxLevelFileBytes, error.what());
  }
  for (const RuleSet rules : {RuleSet::kOfficial, RuleSet::kModel}) {
    Position position = level.with_rules(rules);
    for (int step = 0; step < 20; ++step) play_fuzzed_action(position, input);
    require_property(std::ssize(position.rows()) == level.level().rows, "the board keeps its size");
  }
}

}  // namespace arcsolve::fuzzing
