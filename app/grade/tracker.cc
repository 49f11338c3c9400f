#include "app/grade/tracker.h"

#include <algorithm>
#include <format>
#include <utility>

#include "app/frames/frame_states.h"
#include "app/grade/tracker_explainer.h"
#include "games/action_list.h"
#include "games/game_list.h"
#include "games/position_equality.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

// If no frame matches, hypotheses with equal error would otherwise multiply with each line.
constexpr std::size_t kMaxMismatchedHypotheses = 8;

bool has_version(std::string_view game_id) { return game_id.find('-') != std::string_view::npos; }

bool is_reset(const Observation& observation) {
  return observation.action && observation.action->id == kResetId;
}

std::string detect_game_name(const Observation& observation) {
  if (!observation.game_id.empty()) return parse_game_name(observation.game_id);
  if (!observation.frame) throw InputError("no `game_id` names the game, and no frame shows it");
  const std::vector<Position> matching_positions =
      find_official_positions(*observation.frame, RuleSet::kOfficial);
  if (matching_positions.empty())
    throw InputError("this is not an official level of " + format_game_names("or"));
  return std::string(matching_positions[0].game());
}

}  // namespace

Tracker::Tracker(TrackerOptions options) : options_(std::move(options)), game_id_(options_.game) {
  if (options_.custom) {
    initialize_game(std::string(options_.custom->levels[0].game()));
  } else if (!options_.game.empty()) {
    initialize_game(parse_game_name(options_.game));
  }
}

void Tracker::initialize_game(const std::string& game) {
  const bool resets_level_only = options_.only_reset_levels || options_.competition;
  hypotheses_.push_back({options_.custom ? GameSession(options_.custom->levels, options_.rules)
                                         : GameSession(game, options_.rules),
                         resets_level_only ? ResetScope::kLevel : ResetScope::kUnknown});
  if (options_.rules == RuleSet::kModel) {
    official_ = std::make_unique<Tracker>(
        TrackerOptions{game, RuleSet::kOfficial, resets_level_only, false, options_.custom});
  }
}

void Tracker::validate_observation(const Observation& observation) {
  if (observation.empty()) throw InputError(std::format("it lacks {}", kExpectedFields));
  const std::string name = has_started() ? std::string(get_session().get_position().game())
                                         : detect_game_name(observation);
  const std::string& id = observation.game_id;
  if (!id.empty() && ((!options_.custom && parse_game_name(id) != name) ||
                      (has_version(id) && has_version(game_id_) &&
                       to_lower_case(id) != to_lower_case(game_id_)))) {
    throw InputError(std::format("the game changes from {} to {}",
                                 has_version(game_id_) ? quote_truncated(game_id_) : name,
                                 quote_truncated(id)));
  }
  // An exported game treats a click without a pixel as an off-screen click. An official game raises
  // an error and logs nothing, so in its recording such a line is incomplete.
  if (observation.action && observation.action->id == kClickId && !observation.action->pixel &&
      find_game(name)->has_clicks && !options_.custom) {
    throw InputError("ACTION6 needs the numbers `x` and `y`");
  }
  if (!has_started()) initialize_game(name);
}

// A new `guid` starts a play. Its first RESET is not counted in any mode, and may be missing.
void Tracker::detect_new_play(const Observation& observation) {
  const std::string& guid = observation.guid;
  const bool is_new = !guid.empty() && guids_.insert(guid).second && guids_.size() > 1;
  plays_interleave_ |= !is_new && !guid.empty() && !previous_.guid.empty() &&
                       guid != previous_.guid && !observation.frame;
  const bool has_progress =
      !get_session().is_at_level_start() || get_session().get_level_index() > 0;
  is_play_start_ = observation_count_ == 1 || observation.is_first_event ||
                   (is_new && (has_progress || is_reset(observation)));
  if (!is_play_start_ || observation_count_ == 1) return;
  full_reset_logged_ = false;
  std::vector<Hypothesis> restarted = hypotheses_;
  for (Hypothesis& hypothesis : restarted) {
    hypothesis.game.start_level(0);
    hypothesis.confidence = Confidence::kCertain;
    hypothesis.confirmed_node = hypothesis.last_node = history_.add(
        History::StepNode{.previous = hypothesis.last_node, .kind = History::Kind::kRestart});
  }
  // A frame or `levels_completed` may still show that the previous play continues.
  const bool shows_progress = observation.frame || observation.levels_completed > 0;
  if (is_reset(observation) || !shows_progress) hypotheses_.clear();
  hypotheses_.insert(hypotheses_.begin(), restarted.begin(), restarted.end());
}

void Tracker::update_evidence(const Observation& observation) {
  ++observation_count_;
  frame_count_ += observation.frame.has_value();
  if (!has_version(game_id_) && !observation.game_id.empty()) game_id_ = observation.game_id;
  detect_new_play(observation);
  full_reset_logged_ |= observation.full_reset.value_or(false);
  all_frames_logged_ |= observation.frame_count > 1;
  // The toolkit sends 0 once the game is over.
  const int level_count = observation.level_count.value_or(0);
  level_count_differs_ |= level_count > 0 && level_count != std::ssize(get_session().get_levels());
  ambiguous_reset_count_ += is_reset(observation) && !observation.frame && !is_play_start_ &&
                            !observation.full_reset.value_or(false) &&
                            observation.outcome.value_or(Outcome::kPlaying) == Outcome::kPlaying;
  if (observation.action && !is_reset(observation) && !std::exchange(actions_logged_, true) &&
      std::ranges::count(hypotheses_, false, &Hypothesis::reinterprets_reset) > 0) {
    std::erase_if(hypotheses_,
                  [](const Hypothesis& hypothesis) { return hypothesis.reinterprets_reset; });
  }
}

void Tracker::complete_from_official_tracker(Observation& observation) {
  const bool was_playing = official_->get_session().get_outcome() == Outcome::kPlaying;
  if (!official_->observe(observation) || observation.frame) return;
  const GameSession& official_session = official_->get_session();
  observation.outcome = official_session.get_outcome();
  if (was_playing || official_session.is_at_level_start()) {
    observation.frame = official_session.get_position().frame();
    observation.levels_completed = official_session.count_completed_levels();
  }
}

bool Tracker::observe(Observation observation, std::optional<int> line) {
  if (observation.is_annotation) return true;
  validate_observation(observation);
  update_evidence(observation);
  if (official_) complete_from_official_tracker(observation);

  std::vector<Explanation> closest = find_closest_explanations(observation);
  const bool matches = closest[0].comparison.difference_count == 0;
  if (!matches && mismatch_count_++ == 0) {
    first_mismatch_ = closest[0].make_expectation().make_mismatch(observation);
    first_mismatch_->line = line.value_or(observation_count_);
    first_mismatch_->level = get_session().get_level_index() + 1;
  }
  if (!matches && closest.size() > kMaxMismatchedHypotheses)
    closest.erase(closest.begin() + kMaxMismatchedHypotheses, closest.end());
  record_frame_ambiguity(closest);
  hypotheses_.clear();
  for (Explanation& explanation : closest) {
    Hypothesis& hypothesis = explanation.hypothesis;
    hypothesis.pending_frames = PendingFrames::kNone;
    if (matches && observation.frame && !explanation.comparison.confirms_position) {
      hypothesis.pending_frames =
          explanation.won_position ? PendingFrames::kNextLevel : PendingFrames::kAnimation;
    }
    if (explanation.node) {
      explanation.node->line = line.value_or(observation_count_);
      explanation.node->mismatch = !matches;
      // The error may be in any step since the position was last confirmed.
      if (!matches || hypothesis.confidence != Confidence::kCertain)
        explanation.node->uncertain_after = hypothesis.confirmed_node;
    }
    hypothesis.matches = matches;
    hypothesis.has_mixed_modes |= explanation.inconsistent;
    if (!matches) {
      hypothesis.confidence = std::max(hypothesis.confidence, Confidence::kUnconfirmed);
    } else if (hypothesis.game.is_at_level_start() ||
               (explanation.comparison.confirms_position &&
                hypothesis.confidence == Confidence::kUnconfirmed)) {
      hypothesis.confidence = Confidence::kCertain;
    }
    if (explanation.comparison.confirms_position)
      matched_levels_.insert(hypothesis.game.get_level_index());
    add_hypothesis(explanation, false);
  }
  if (!matches) recover_from_mismatch(observation, closest[0]);
  previous_ = std::move(observation);
  previous_matched_ = matches;
  return matches;
}

bool Tracker::observe_with_action_text(Observation observation, std::string_view action) {
  observation.is_annotation = false;
  if (const std::optional<int> id = parse_action_id(action)) {
    observation.action = {
        *id, id == kClickId ? observation.action.value_or(ArcAction{}).pixel : std::nullopt};
    return observe(std::move(observation));
  }
  const GameSession session =
      has_started() ? get_session() : GameSession(detect_game_name(observation), options_.rules);
  const Position position = session.get_position().remaining() > 0
                                ? session.get_position()
                                : session.get_position().restarted();
  if (!position.traits().has_clicks && to_lower_case(action).starts_with("pixel:")) {
    return observe_with_action_text(std::move(observation), "ACTION6");  // which the game ignores
  }
  const std::vector<ArcAction> actions = parse_arc_actions(position, action, "action");
  if (actions.size() != 1)
    throw InputError(std::format("{} is not one action", quote_truncated(action)));
  observation.action = actions[0];
  return observe(std::move(observation));
}

std::vector<Tracker::Explanation> Tracker::find_closest_explanations(
    const Observation& observation) const {
  const auto get_error_key = [](const Explanation& explanation) {
    return std::pair(explanation.comparison.difference_count, explanation.inconsistent);
  };
  const auto get_action_bit = [](const Explanation& explanation) {
    return explanation.node && explanation.node->kind == History::Kind::kAction
               ? 1U << explanation.node->code
               : 0;
  };
  std::vector<Explanation> closest;
  for (const Hypothesis& hypothesis : hypotheses_) {
    std::vector<Explanation> explanations = Explainer(*this, hypothesis, observation).run();
    ActionMask matching_actions = 0;
    for (Explanation& explanation : explanations) {
      explanation.comparison = explanation.make_expectation().compare_observation(observation);
      if (explanation.comparison.difference_count == 0)
        matching_actions |= get_action_bit(explanation);
    }
    for (Explanation& explanation : explanations) {
      if (!closest.empty() && get_error_key(explanation) > get_error_key(closest[0])) continue;
      if (!closest.empty() && get_error_key(explanation) < get_error_key(closest[0]))
        closest.clear();
      if (explanation.node && explanation.node->inferred)
        explanation.node->alternatives = matching_actions & ~get_action_bit(explanation);
      closest.push_back(std::move(explanation));
    }
  }
  return closest;
}

// If the line matches both an action and another frame of the last action, the action count is
// ambiguous.
void Tracker::record_frame_ambiguity(std::vector<Explanation>& closest) {
  if (std::ranges::count(closest, true, &Explanation::continues_action) == 0) return;
  bool matches_action = false;
  for (Explanation& explanation : closest) {
    if (!explanation.node) continue;
    matches_action = true;
    explanation.node->uncertain_after = explanation.hypothesis.confirmed_node;
  }
  ambiguous_frame_count_ += matches_action;
}

void Tracker::add_hypothesis(const Explanation& explanation, bool adds_jump) {
  Hypothesis hypothesis = explanation.hypothesis;
  for (Hypothesis& other : hypotheses_) {
    if (!other.is_equivalent_to(hypothesis)) continue;
    other.matches |= hypothesis.matches;
    other.is_improbable &= hypothesis.is_improbable;
    if (hypothesis.matches) other.confidence = std::min(other.confidence, hypothesis.confidence);
    // No later observation can distinguish the two paths to this state.
    if (other.parent_node != hypothesis.last_node) {
      history_.mark_uncertain(
          other.last_node, history_.find_common_ancestor(other.parent_node, hypothesis.last_node));
    }
    return;
  }
  hypothesis.parent_node = hypothesis.last_node;
  if (explanation.node) hypothesis.last_node = history_.add(*explanation.node);
  if (adds_jump) hypothesis.last_node = history_.add_jump(hypothesis.last_node, hypothesis.game);
  if (hypothesis.confidence == Confidence::kCertain &&
      (adds_jump || explanation.comparison.confirms_position ||
       hypothesis.game.is_at_level_start())) {
    hypothesis.confirmed_node = hypothesis.last_node;
  }
  hypotheses_.push_back(std::move(hypothesis));
}

// The mismatched hypotheses are kept, in case `observation` itself is wrong.
void Tracker::recover_from_mismatch(const Observation& observation, const Explanation& closest) {
  const GameSession& expected = closest.hypothesis.game;
  const auto add_recovered_hypothesis = [&](int level, const Position& position, Outcome outcome,
                                            Confidence confidence) {
    Explanation next = closest;
    const bool is_at_level_start = confidence == Confidence::kCertain &&
                                   outcome == Outcome::kPlaying && position.used() == 0 &&
                                   is_same_state(position, expected.get_levels()[level]);
    next.hypothesis.game.jump_to_position(level, position, outcome, is_at_level_start);
    next.hypothesis.matches = true;
    next.hypothesis.confidence = confidence;
    if (next.node)
      next.node->won = next.hypothesis.game.count_completed_levels() == closest.level + 1;
    // A recording that starts in a later level has no step in the first.
    if (is_play_start_ && level > 0) next.node.reset();
    add_hypothesis(next, true);
  };

  if (official_ && official_->get_best_hypothesis().matches) {
    const GameSession& official_session = official_->get_session();
    return add_recovered_hypothesis(official_session.get_level_index(),
                                    official_session.get_position(), official_session.get_outcome(),
                                    official_->get_best_hypothesis().confidence);
  }
  const Outcome outcome = observation.outcome.value_or(Outcome::kPlaying);
  const int level_count = static_cast<int>(expected.get_levels().size());
  for (int level = 0; observation.frame && level < level_count; ++level) {
    const Position& start = expected.get_levels()[level];
    const std::vector<Position> matching_positions = find_matching_positions(
        level == expected.get_level_index() ? expected.get_position() : start, *observation.frame);
    if (matching_positions.empty()) continue;
    // With a full budget bar and entities away from their initial cells, it may be another level
    // with the same map.
    const bool may_be_other_level =
        matching_positions[0].used() == 0 && !is_same_state(matching_positions[0], start);
    for (const Position& position : matching_positions) {
      const bool starts_level = position.used() == 0 && is_same_state(position, start);
      const bool is_exact =
          starts_level || !(may_be_other_level || depends_on_entity_ids(position));
      add_recovered_hypothesis(level, position, outcome,
                               is_exact ? Confidence::kCertain : Confidence::kAssumed);
    }
    matched_levels_.insert(level);
    return;
  }

  // The observation's progress fields still determine which levels were won.
  int level = outcome == Outcome::kWon ? level_count - 1 : closest.level;
  if (outcome == Outcome::kPlaying)
    level = observation.levels_completed.value_or(expected.get_level_index());
  if (level < 0 || level >= level_count) level = expected.get_level_index();
  if (observation.frame) unmatched_levels_.insert(level);
  if (level != expected.get_level_index() ||
      (observation.outcome && outcome != expected.get_outcome())) {
    const bool starts_level =
        outcome == Outcome::kPlaying && !observation.frame && !is_play_start_ &&
        (level == closest.level + 1 || (is_reset(observation) && actions_logged_));
    add_recovered_hypothesis(level, expected.get_levels()[level], outcome,
                             starts_level ? Confidence::kCertain : Confidence::kAssumed);
  }
}

}  // namespace arcsolve
