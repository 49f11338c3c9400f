#include "app/grade/step_costs.h"

#include <doctest/doctest.h>

#include "app/grade/level_grader.h"
#include "games/generate.h"
#include "solver/core/random.h"
#include "tests/grade/recorder.h"
#include "tests/support/reference_bfs.h"

namespace arcsolve::testing {
namespace {

bool is_within_bounds(Bounds bounds, int value) {
  return bounds.lower <= value && value <= bounds.upper;
}

// Plays random actions, with a reset after each loss and at random.
Report make_random_report(const Position& start, std::uint64_t seed) {
  Random random(seed);
  GradedLevel level = {.start = start};
  for (Position position = start; level.steps.size() < 30 && position.outcome() != Outcome::kWon;
       position = level.steps.back().after) {
    GradedStep step = {.before = position, .after = start, .kind = StepKind::kReset};
    if (position.outcome() == Outcome::kPlaying && random.draw_bool(5)) {
      step = {.before = position, .after = position, .kind = StepKind::kIgnored};
    } else if (position.outcome() == Outcome::kPlaying && !random.draw_bool(5)) {
      const std::vector<Action> actions = position.actions();
      step = {.before = position,
              .after = position,
              .action = actions[random.draw_int(0, static_cast<int>(actions.size()) - 1)]};
      step.after.apply(step.action);
    }
    level.steps.push_back(step);
  }
  return {.levels = {level}};
}

void compute_step_costs(Report& report, OraclePool& oracles, const SearchOptions& options) {
  Effort effort(options.limits);
  add_step_costs(report, oracles, options, effort);
}

void run_level_grader(LevelGrader& grader, const SearchOptions& options) {
  Effort effort(options.limits);
  std::optional<Limit> stopped_by;
  run_steps(catch_limit(grader.make_strategy(options, effort).steps, stopped_by), effort);
  grader.update_bounds();
}

// Checks that the bounds in `level` contain the values in `exact`. Returns the number of inexact
// costs.
int check_claims(const GradedLevel& level, const GradedLevel& exact) {
  int inexact_count = 0;
  CHECK(is_within_bounds(level.shortest, exact.shortest.lower));
  for (std::size_t index = 0; index < level.steps.size(); ++index) {
    const GradedStep& step = level.steps[index];
    const GradedStep& expected = exact.steps[index];
    CHECK(is_within_bounds(step.distance_before, expected.distance_before.lower));
    CHECK(is_within_bounds(step.distance_after, expected.distance_after.lower));
    inexact_count += step.cost && !step.cost->is_exact();
    if (expected.cost) {
      CHECK(is_within_bounds(step.cost.value(), expected.cost->lower));
    } else if (step.cost) {  // neither a mistake nor a best action
      CHECK(step.cost->lower <= 0);
      CHECK(step.cost->upper == kForever);
    }
    if (step.best && step.distance_before.is_exact()) {
      CHECK(compute_reference_distance(step.before.after({&*step.best, 1})) ==
            step.distance_before.upper - 1);
    }
  }
  for (const PointOfNoReturn range : level.unwinnable) {
    CHECK(std::ranges::count_if(exact.unwinnable, [&](PointOfNoReturn point) {
            return range.earliest <= point.earliest && point.latest <= range.latest;
          }) == 1);
  }
  return inexact_count;
}

}  // namespace

TEST_CASE(
    "costs agree with the reference BFS, and stay sound wherever the searches are interrupted") {
  int dead_end_count = 0;
  int inexact_count = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Position start = generate_level(kGames[seed % 2], seed, LevelSize::kTiny).with_budget(12);
    if (!run_reference_bfs(start, 1500).complete) continue;
    CAPTURE(seed);
    Report full = make_random_report(start, seed);
    const Report unsearched = full;
    OraclePool oracles;
    compute_step_costs(full, oracles, make_limited_options());
    std::vector<int> dead_end_steps;
    for (std::size_t index = 0; index < full.levels[0].steps.size(); ++index) {
      const GradedStep& step = full.levels[0].steps[index];
      const int before = compute_reference_distance(step.before);
      const int after = compute_reference_distance(step.after);
      CHECK(step.distance_before == Bounds{before, before});
      REQUIRE(step.cost.has_value() == (before < kForever));
      if (before == kForever) continue;
      const int cost = after == kForever ? kForever : 1 + after - before;
      CHECK(step.cost == Bounds{cost, cost});
      CHECK(compute_reference_distance(step.before.after({&step.best.value(), 1})) == before - 1);
      if (after == kForever) dead_end_steps.push_back(static_cast<int>(index));
    }
    REQUIRE(full.levels[0].unwinnable.size() == dead_end_steps.size());
    for (std::size_t index = 0; index < dead_end_steps.size(); ++index, ++dead_end_count) {
      CHECK(full.levels[0].unwinnable[index].earliest == dead_end_steps[index]);
      CHECK(full.levels[0].unwinnable[index].latest == dead_end_steps[index]);
    }

    Random random(seed);
    Report interrupted = unsearched;
    OraclePool new_oracles;
    compute_step_costs(interrupted, new_oracles, make_early_stop_options(random));
    inexact_count += check_claims(interrupted.levels[0], full.levels[0]);
    GradedLevel level = unsearched.levels[0];
    Oracle search_oracle(level.start, false);
    LevelGrader without_table(level, search_oracle);
    for (int iteration = 0; iteration < 6; ++iteration) {
      inexact_count += check_claims(level, full.levels[0]);
      run_level_grader(without_table, make_early_stop_options(random));
    }
  }
  CHECK(inexact_count > 100);
  CHECK(dead_end_count > 10);
}

TEST_CASE("nothing is claimed of steps whose positions the recording does not determine") {
  const auto has_claims = [](const GradedStep& step) {
    return step.best || step.cost->lower > 0 || step.cost->is_winnable() ||
           step.distance_after != Bounds{};
  };
  // Without frames, a level that ends early may have diverged from the rules at any step.
  Recorder recorder("m0r0");
  recorder.restart_game().win_level().play("act").win_level();
  Recorder with_gap = recorder;
  with_gap.lines.erase(with_gap.lines.begin() + 3, with_gap.lines.begin() + 6);
  const Report without_frames = grade_text(with_gap.format_recording(RecordingFormat::kNoFrames),
                                           {.search = make_limited_options()});
  CHECK(format_level_totals(without_frames) == "1:won:12:0 2:won:24:0");
  CHECK(std::ranges::none_of(without_frames.levels[0].steps, has_claims));
  CHECK(without_frames.levels[0].unwinnable.empty());
  CHECK(without_frames.levels[1].steps[0].cost == Bounds{1, 1});

  const Report with_frames =
      grade_text(with_gap.format_recording(), {.search = make_limited_options()});
  CHECK(with_frames.levels[0].steps[1].cost == Bounds{0, 0});
  CHECK_FALSE(has_claims(with_frames.levels[0].steps[2]));
  CHECK(with_frames.levels[0].steps[11].cost == Bounds{0, 0});
}

TEST_CASE("a level without a table is graded by searches") {
  Recorder recorder("wa30");
  recorder.play("act").send_action({7}).win_level();
  const GradedLevel level =
      grade_text(recorder.format_recording(), {.search = make_limited_options()}).levels[0];
  CHECK(level.shortest == Bounds{26, 26});
  for (std::size_t index = 0; index < level.steps.size(); ++index) {
    const int cost = index < 2 ? 1 : 0;
    CHECK(level.steps[index].cost == Bounds{cost, cost});
  }
}

}  // namespace arcsolve::testing
