// Tracks a game's state from the toolkit's observations.
//
// An observation often has several explanations: a logged RESET may restart the level or the game,
// or stand for an action that the log lost. The tracker keeps one hypothesis for each, the most
// likely first, and later observations eliminate them. If none matches, it records a mismatch and
// also adds hypotheses that are initialized from the observation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "app/frames/observation.h"
#include "app/grade/custom_game.h"
#include "app/grade/expectation.h"
#include "app/grade/game_session.h"
#include "app/grade/history.h"
#include "app/grade/report.h"

namespace arcsolve {

struct TrackerOptions {
  std::string game;  // a name or a `game_id`; if empty, the first observation determines it
  RuleSet rules = RuleSet::kOfficial;
  // If either is set, a RESET at a level's start restarts only the level, and counts as an action.
  // The observations often determine this mode without them.
  bool only_reset_levels = false;
  bool competition = false;
  std::shared_ptr<const CustomGame> custom;  // replaces the official game
};

class Tracker {
 public:
  // One consistent interpretation of the observations so far.
  struct Interpretation {
    int last_node;  // a node ID in the history
    int uncertain_after;
    // Whether it assumes level-only RESETs and the best hypothesis does not.
    bool differs_in_reset_mode;
  };

  explicit Tracker(TrackerOptions options = {});

  // Returns whether the rules reproduce `observation`. An annotation is skipped. Throws InputError,
  // and changes nothing, for an empty observation, another game, or a click without a pixel in an
  // official game. `line` is used in reports, and defaults to the observation count.
  bool observe(Observation observation, std::optional<int> line = std::nullopt);

  // As observe(), with `action` in the syntax of parse_actions() or parse_action_id().
  bool observe_with_action_text(Observation observation, std::string_view action);

  [[nodiscard]] bool has_started() const { return !hypotheses_.empty(); }

  // The functions below require a game, from the options or an observation, and throw InputError
  // without one. This one returns the session of the best hypothesis.
  [[nodiscard]] const GameSession& get_session() const { return get_best_hypothesis().game; }
  // The positions that are consistent with the history, get_session().get_position() first. Throws
  // InputError in a level that is not recognised.
  [[nodiscard]] std::vector<Position> get_candidate_positions() const;
  // Whether the true position is known to be among the candidate positions.
  [[nodiscard]] bool is_certain() const;
  // False if the zero-based `level` had frames and none of them matched it.
  [[nodiscard]] bool is_level_recognised(int level) const {
    return !unmatched_levels_.contains(level) || matched_levels_.contains(level);
  }
  // Throws InputError if no frame matches a level of the game, or the actions cannot be recovered.
  void require_usable_observations() const;

  // The most likely interpretation comes first.
  [[nodiscard]] std::vector<Interpretation> get_interpretations() const;
  void replay(const Interpretation& interpretation, const History::StepVisitor& visit) const;
  // Returns the reasons why the totals may be wrong.
  [[nodiscard]] std::vector<std::string> collect_warnings() const;

  [[nodiscard]] const CustomGame* get_custom_game() const { return options_.custom.get(); }
  [[nodiscard]] const std::string& get_game_id() const { return game_id_; }
  [[nodiscard]] int get_observation_count() const { return observation_count_; }
  [[nodiscard]] int get_frame_count() const { return frame_count_; }
  [[nodiscard]] int get_mismatch_count() const { return mismatch_count_; }
  [[nodiscard]] const std::optional<Mismatch>& get_first_mismatch() const {
    return first_mismatch_;
  }
  [[nodiscard]] std::size_t get_bytes() const {
    return history_.get_bytes() + (official_ ? official_->get_bytes() : 0);
  }

 private:
  // What a RESET restarts when no action was taken since the level started.
  enum class ResetScope : std::uint8_t { kUnknown, kGame, kLevel };

  // After a mismatch, a position is kUnconfirmed until a frame matches it. If it has state that no
  // frame shows, it is kAssumed until a level starts.
  enum class Confidence : std::uint8_t { kCertain, kUnconfirmed, kAssumed };

  // The frames of the last action that may still follow on separate lines.
  enum class PendingFrames : std::uint8_t { kNone, kNextLevel, kAnimation };

  struct Hypothesis {
    GameSession game;
    ResetScope reset_scope = ResetScope::kUnknown;
    Confidence confidence = Confidence::kCertain;
    bool reinterprets_reset = false;  // whether it treats a logged RESET as another action
    // Whether it assumes competition mode, which requires a server, for a local game.
    bool is_improbable = false;
    bool has_mixed_modes = false;  // whether `reset_scope` had to change
    bool matches = true;           // whether it matches the last observation
    PendingFrames pending_frames = PendingFrames::kNone;
    // History node IDs: the last node, the last before the latest observation, and the last after
    // which the position was known.
    int last_node = History::kRoot;
    int parent_node = History::kRoot;
    int confirmed_node = History::kRoot;

    [[nodiscard]] bool is_equivalent_to(const Hypothesis& other) const {
      return reset_scope == other.reset_scope && reinterprets_reset == other.reinterprets_reset &&
             game == other.game;
    }
  };

  struct Explanation {
    Hypothesis hypothesis;  // after the observation, except for its node IDs
    std::optional<History::StepNode> node;
    int level = 0;                         // in which the action was taken
    std::optional<Position> won_position;  // that level's final position, if the action won it
    bool inconsistent = false;             // with the hypothesis's earlier RESETs
    bool ignore_frame = false;
    bool continues_action = false;  // whether the line is only another frame of the last action
    Expectation::Comparison comparison;

    [[nodiscard]] Expectation make_expectation() const {
      return {hypothesis.game, won_position ? &*won_position : nullptr, !node, ignore_frame};
    }
  };

  class Explainer;

  [[nodiscard]] const Hypothesis& get_best_hypothesis() const;
  [[nodiscard]] std::vector<const Hypothesis*> get_plausible_hypotheses() const;
  [[noreturn]] void throw_unrecognised_level() const;
  void initialize_game(const std::string& game);
  void validate_observation(const Observation& observation);
  void update_evidence(const Observation& observation);
  void detect_new_play(const Observation& observation);
  void complete_from_official_tracker(Observation& observation);
  [[nodiscard]] std::vector<Explanation> find_closest_explanations(
      const Observation& observation) const;
  void record_frame_ambiguity(std::vector<Explanation>& closest);
  void add_hypothesis(const Explanation& explanation, bool adds_jump);
  void recover_from_mismatch(const Observation& observation, const Explanation& closest);

  TrackerOptions options_;
  std::vector<Hypothesis> hypotheses_;
  History history_;
  // Under the model rules, a tracker with the official rules. It supplies missing frames, and the
  // position to recover to after a mismatch.
  std::unique_ptr<Tracker> official_;
  Observation previous_;
  bool previous_matched_ = false;

  // Evidence accumulated from the observations.
  std::string game_id_;
  std::set<std::string> guids_;
  std::set<int> matched_levels_;
  std::set<int> unmatched_levels_;
  bool is_play_start_ = true;       // whether this observation is the first of its play
  bool actions_logged_ = false;     // whether any action other than RESET was logged
  bool full_reset_logged_ = false;  // whether this play's `full_reset` has been true
  bool all_frames_logged_ = false;  // whether any action had several frames
  bool plays_interleave_ = false;
  bool level_count_differs_ = false;
  int ambiguous_reset_count_ = 0;  // RESETs that no frame distinguishes from another action
  int ambiguous_frame_count_ = 0;  // lines without an action that match both an action and none
  int observation_count_ = 0;
  int frame_count_ = 0;
  int mismatch_count_ = 0;
  std::optional<Mismatch> first_mismatch_;
};

}  // namespace arcsolve
