// The input generates well-formed observations with level jumps, wrong fields and mutated frames.
#include "app/api/grade.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/mutate_frame.h"
#include "tests/support/fixtures.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  Position position = input.pick_element(get_official_levels());
  Tracker tracker({std::string(position.game()), input.pick_element(testing::kRuleSets)});
  const std::vector<std::string> names = get_official_level_names(position.game());
  for (int line = 0; line < 40 && !input.empty(); ++line) {
    Observation observation;
    const int anomaly_mask = input.consume_index(256);
    const auto has_anomaly = [&](int bit) { return (anomaly_mask >> bit & 1) != 0; };
    if (has_anomaly(0) && has_anomaly(1)) position = load_level(input.pick_element(names));
    if (has_anomaly(2) || position.outcome() != Outcome::kPlaying) {
      observation.action = {input.consume_index(kLastActionId + 1),
                            Pixel{input.consume_index(64), input.consume_index(64)}};
    } else {
      const std::vector<Action> actions = position.actions();
      const Action action = input.pick_element(actions);
      observation.action = position.to_arc(action);
      position.apply(action);
    }
    if (has_anomaly(3)) observation.levels_completed = input.consume_index(names.size() + 1);
    if (has_anomaly(4)) observation.outcome = static_cast<Outcome>(input.consume_index(3));
    if (!has_anomaly(5)) {
      observation.frame = position.frame();
      if (has_anomaly(6)) mutate_frame(*observation.frame, position, input);
      if (has_anomaly(7)) observation.first_frame = position.frame();
      observation.frame_count = has_anomaly(7) ? 2 : 1;
    } else if (has_anomaly(6)) {
      observation.action.reset();
    }
    if (has_anomaly(0) && has_anomaly(2)) observation.guid = std::to_string(input.consume_index(3));
    if (has_anomaly(1) && has_anomaly(2)) observation.full_reset = input.consume_index(2) == 1;
    if (!observation.empty()) tracker.observe(observation);
  }
  require_property(!tracker.is_level_recognised(tracker.get_session().get_level_index()) ||
                       !tracker.get_candidate_positions().empty(),
                   "some position is always open");
  const Report report = make_report(tracker);
  require_property(report.score >= 0 && report.score <= 100, "a score is a percentage");
}

}  // namespace arcsolve::fuzzing
