#include "app/grade/tracker_explainer.h"

#include <tuple>
#include <utility>

#include "games/action_code.h"

namespace arcsolve {

std::vector<Tracker::Explanation> Tracker::Explainer::run() && {
  const std::optional<Explanation> continuation = find_continuation();
  const bool completes_action = continuation && continuation->comparison.confirms_position &&
                                hypothesis_.pending_frames != PendingFrames::kNone;
  if (completes_action) explanations_.push_back(*continuation);
  // A log that records actions would have recorded one here.
  if (!completes_action || !tracker_.actions_logged_) add_events();
  if (continuation && !completes_action) explanations_.push_back(*continuation);
  return std::move(explanations_);
}

// Explains a line without an action as another frame of the last action, if it matches. In a log
// without any actions, a repeated frame stands for a no-op action.
std::optional<Tracker::Explanation> Tracker::Explainer::find_continuation() const {
  if (observation_.action || !observation_.frame || tracker_.is_play_start_ ||
      reports_full_reset() ||
      (hypothesis_.pending_frames == PendingFrames::kNone && !tracker_.actions_logged_)) {
    return std::nullopt;
  }
  Explanation continuation = {
      .hypothesis = hypothesis_,
      .level = hypothesis_.game.get_level_index(),
      .ignore_frame = hypothesis_.pending_frames == PendingFrames::kAnimation,
      .continues_action = true};
  continuation.comparison = continuation.make_expectation().compare_observation(observation_);
  return continuation.comparison.difference_count == 0 ? std::optional(continuation) : std::nullopt;
}

// Adds the actions and RESETs that the line may stand for.
void Tracker::Explainer::add_events() {
  const std::optional<ArcAction>& action = observation_.action;
  const bool may_be_reset = !action || action->id == kResetId;
  // The stock agents log every action as RESET.
  const bool may_be_unlogged_action = may_be_reset && !reports_full_reset() &&
                                      !observation_.is_first_event &&
                                      (!action || !tracker_.actions_logged_);
  const bool at_start = hypothesis_.game.is_at_level_start() && !tracker_.is_play_start_;

  if (hypothesis_.game.get_outcome() != Outcome::kPlaying) {
    if (!may_be_reset ||
        (may_be_unlogged_action && observation_.outcome == hypothesis_.game.get_outcome())) {
      explanations_.push_back(
          {.hypothesis = hypothesis_, .level = hypothesis_.game.get_level_index()});
    } else {
      add_reset();
    }
  } else if (at_start && observation_.frame_count > 1 && repeats_previous_observation()) {
    // Competition mode logs a RESET here as a copy of the previous line, with both frames of its
    // level transition.
    add_level_reset_at_start();
  } else {
    if (may_be_reset) {
      add_reset();
    } else {
      add_action(hypothesis_.game.get_position().from_arc(*action), false);
    }
    if (may_be_unlogged_action && observation_.frame) add_inferred_actions();
    if (at_start && ((may_be_reset && !reports_full_reset()) || repeats_previous_observation())) {
      add_level_reset_at_start();
    }
  }
}

bool Tracker::Explainer::repeats_previous_observation() const {
  const auto get_fields = [](const Observation& line) {
    const ArcAction action = line.action.value_or(ArcAction{});
    const Pixel pixel = action.pixel.value_or(Pixel{});
    return std::tuple(action.id, pixel.x, pixel.y, line.levels_completed, line.frame_count,
                      line.full_reset);
  };
  // Without progress or a frame, two equal lines are only a repeated action.
  return (observation_.levels_completed || observation_.frame || reports_full_reset()) &&
         get_fields(observation_) == get_fields(tracker_.previous_) &&
         observation_.frame == tracker_.previous_.frame;
}

Tracker::Explanation& Tracker::Explainer::add_explanation(History::Kind kind) {
  explanations_.push_back({hypothesis_,
                           History::StepNode{.previous = hypothesis_.last_node, .kind = kind},
                           hypothesis_.game.get_level_index()});
  return explanations_.back();
}

void Tracker::Explainer::set_reset_scope(Explanation& explanation, ResetScope reset_scope) {
  const ResetScope previous_scope = std::exchange(explanation.hypothesis.reset_scope, reset_scope);
  explanation.inconsistent =
      previous_scope != ResetScope::kUnknown && previous_scope != reset_scope;
}

void Tracker::Explainer::add_inferred_actions() {
  const Position& position = hypothesis_.game.get_position();
  for (const Action action : position.actions()) add_action(action, true);
  // A no-op click, or one that the game ignores.
  add_action(position.traits().has_clicks ? std::optional(position.get_clicks().get_noop_action())
                                          : std::nullopt,
             true);
}

// Applies a RESET as the toolkit's normal mode does.
void Tracker::Explainer::add_reset() {
  const GameSession& game = hypothesis_.game;
  if (game.get_outcome() != Outcome::kWon && !game.is_at_level_start() && !reports_full_reset()) {
    add_explanation(History::Kind::kReset).hypothesis.game.reset_level();
    return;
  }
  const bool determines_mode = game.is_at_level_start() && !tracker_.is_play_start_;
  if (determines_mode && tracker_.full_reset_logged_ && observation_.full_reset == false) return;
  Explanation& next = add_explanation(History::Kind::kRestart);
  next.hypothesis.game.start_level(0);
  next.level = 0;
  if (determines_mode) set_reset_scope(next, ResetScope::kGame);
}

void Tracker::Explainer::add_level_reset_at_start() {
  const bool is_logged_reset =
      !reports_full_reset() && observation_.action.value_or(ArcAction{}).id == kResetId;
  Explanation& next = add_explanation(History::Kind::kReset);
  next.hypothesis.game.reset_level();
  next.hypothesis.is_improbable |= tracker_.full_reset_logged_ && !is_logged_reset &&
                                   hypothesis_.reset_scope != ResetScope::kLevel;
  next.ignore_frame = tracker_.previous_matched_ && repeats_previous_observation();
  set_reset_scope(next, ResetScope::kLevel);
}

// An empty `action` stands for one that the game ignores.
void Tracker::Explainer::add_action(std::optional<Action> action, bool inferred) {
  Explanation& next = add_explanation(action ? History::Kind::kAction : History::Kind::kIgnored);
  const GradedStep step = next.hypothesis.game.play(action);
  if (step.after.outcome() == Outcome::kWon) next.won_position = step.after;
  next.node->code = action ? encode_action(step.before, *action) : 0;
  next.node->won = next.won_position.has_value();
  next.node->inferred = inferred;
  next.hypothesis.reinterprets_reset |= inferred && observation_.action.has_value();
  // Some logs keep only each action's first frame.
  next.ignore_frame = !inferred && observation_.frame_count == 1 && !tracker_.all_frames_logged_ &&
                      (step.fired & hypothesis_.game.get_toolkit_traits().animated_rules) != 0;
}

}  // namespace arcsolve
