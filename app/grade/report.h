// The result of grading one recording.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/oracle/bounds.h"
#include "games/position.h"

namespace arcsolve {

enum class StepKind : std::uint8_t {
  kAction,
  kReset,    // restarts the level
  kIgnored,  // counts for the score, but the game does nothing: ACTION6 and ACTION7 in wa30
};

// One action that counts for the score.
struct GradedStep {
  Position before;
  Position after;
  int line = 0;  // in the recording, from 1
  StepKind kind = StepKind::kAction;
  Action action;                     // of a kAction
  bool inferred = false;             // from the frames, as the recording lacks it
  std::vector<Action> alternatives;  // other actions that also match the frames
  std::uint32_t fired = 0;           // bit i is before.get_rule_names()[i]
  bool mismatch = false;             // the recorded frame or progress differs from the replay
  // False if the recording does not determine `before` or `after`. The step is then not graded.
  bool certain = true;

  // The remaining fields keep their defaults unless Report::searched.
  Bounds distance_before;  // the optimal plan length within the remaining budget
  Bounds distance_after;
  // The increase in total plan length: 1 + distance_after - distance_before. It is 0 for an optimal
  // action, and kForever for one that made the attempt unwinnable. A reset can make it negative.
  // Empty if the attempt was already unwinnable. If that is undecided, the bounds are from 0 or
  // less to kForever.
  std::optional<Bounds> cost;
  // Starts a plan of distance_before.upper actions, so it is optimal if that bound is exact.
  std::optional<Action> best;

  // The action's word, "reset" or "ignored".
  [[nodiscard]] std::string format_action() const {
    if (kind == StepKind::kAction) return to_word(action);
    return kind == StepKind::kReset ? "reset" : "ignored";
  }
};

// The range of steps in which an attempt became unwinnable, as indices into GradedLevel::steps.
// `earliest` equals `latest` if the exact step is known.
struct PointOfNoReturn {
  int earliest = 0;
  int latest = 0;
};

struct GradedLevel {
  Position start;
  int number = 0;  // from 1
  bool won = false;
  int actions = 0;  // resets included
  int resets = 0;
  int baseline = 0;                         // the human baseline, in an official game
  double score = 0;                         // 0 to 115
  Bounds shortest;                          // from the level's start, if Report::searched
  std::vector<GradedStep> steps;            // all `actions`, or a prefix at the memory limit
  std::vector<PointOfNoReturn> unwinnable;  // one per attempt known to have become unwinnable
  bool recognised = true;  // false if its frames show a level other than the game's
};

// A line of the recording that the rules do not reproduce.
struct Mismatch {
  int line = 0;
  int level = 0;
  std::string what;  // such as "1 pixel differs, the first at x=3, y=8: recorded 4, expected 1"
  std::optional<Frame> recorded;  // empty if the line has no frame
  Frame expected{};
};

struct RuleCount {
  std::string_view rule;
  int count = 0;  // the steps in which it fired
};

struct Report {
  std::string file;
  std::string game;
  RuleSet rules = RuleSet::kOfficial;
  bool searched = false;            // false with --totals
  double score = 0;                 // of the best run, 0 to 100
  int runs = 0;                     // a restart of the whole game begins a new one
  int best_run = 0;                 // from 1
  std::vector<GradedLevel> levels;  // those that the best run played

  // These cover every run.
  int frames = 0;  // that were compared
  int inferred = 0;
  int mismatches = 0;
  std::optional<Mismatch> first_mismatch;
  std::vector<RuleCount> rule_counts;  // every rule of the game, also those that never fired

  // Why the recording was not read to its end, with the file and line. Empty if it was.
  std::string error;

  // Set if the recording also matches competition mode, and scores differently in it.
  std::optional<double> competition_score;
  std::vector<std::string> warnings;  // reasons why the score may be wrong
  std::string game_id;                // as recorded; may be empty
  std::string baselines;              // the version of the game whose baselines were used
  int level_count = 0;
  bool custom = false;  // whether the levels are user-defined, with optimal lengths as baselines
};

// The sort key of a recording's best run. All fields but the first two require Report::searched.
struct RankingKey {
  double score = 0;
  int levels_won = 0;
  // The minimum goal distance reached in the first level that was not won; 0 if all were won.
  Bounds nearest;
  int best_actions = 0;
  int judged_actions = 0;  // the actions known to be optimal or known to be suboptimal

  [[nodiscard]] bool is_ranked_above(const RankingKey& other) const;
};

RankingKey compute_ranking_key(const Report& report);

// With the fields that docs/grading.md lists.
nlohmann::ordered_json to_json(const Report& report);

}  // namespace arcsolve
