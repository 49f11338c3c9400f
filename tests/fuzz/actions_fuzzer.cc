// The first byte selects a level. The remaining bytes are an action list.
#include "games/action_list.h"
#include "tests/fuzz/fuzzer.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  const Position& level = input.pick_element(get_official_levels());
  const std::vector<Action> actions = parse_actions(level, input.get_remaining_bytes());
  try {
    const std::string action_text = to_words(actions);
    require_property(to_words(parse_actions(level, action_text)) == action_text,
                     "actions can be written and read again");
    require_property(level.after(actions).used() == std::ssize(actions),
                     "each action can be played");
  } catch (const InputError& error) {
    require_property(false, error.what());
  }
}

}  // namespace arcsolve::fuzzing
