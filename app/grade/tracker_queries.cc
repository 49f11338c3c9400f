// Queries on a tracker's hypotheses.

#include <algorithm>
#include <format>
#include <tuple>

#include "app/grade/tracker.h"
#include "games/position_equality.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

void Tracker::throw_unrecognised_level() const {
  throw InputError(get_custom_game() != nullptr ? "the frames do not show the given levels"
                                                : std::format("this is not an official level of {}",
                                                              get_session().get_position().game()));
}

const Tracker::Hypothesis& Tracker::get_best_hypothesis() const {
  if (!has_started()) throw InputError("the tracker has not seen a game yet");
  return *std::ranges::min_element(hypotheses_, {}, [](const Hypothesis& hypothesis) {
    return std::tuple(!hypothesis.matches, hypothesis.is_improbable,
                      hypothesis.reset_scope == ResetScope::kLevel);
  });
}

std::vector<const Tracker::Hypothesis*> Tracker::get_plausible_hypotheses() const {
  const Hypothesis& best = get_best_hypothesis();
  std::vector<const Hypothesis*> plausible = {&best};
  for (const Hypothesis& hypothesis : hypotheses_) {
    if (&hypothesis != &best && hypothesis.matches == best.matches &&
        hypothesis.is_improbable == best.is_improbable &&
        hypothesis.reinterprets_reset == best.reinterprets_reset) {
      plausible.push_back(&hypothesis);
    }
  }
  return plausible;
}

std::vector<Position> Tracker::get_candidate_positions() const {
  const int level = get_session().get_level_index();
  if (!is_level_recognised(level)) throw_unrecognised_level();
  std::vector<Position> positions;
  for (const Hypothesis* hypothesis : get_plausible_hypotheses()) {
    const Position& position = hypothesis->game.get_position();
    const auto is_duplicate = [&](const Position& other) {
      return other.used() == position.used() && is_same_state(other, position);
    };
    if (hypothesis->game.get_level_index() == level &&
        std::ranges::none_of(positions, is_duplicate)) {
      positions.push_back(position);
    }
  }
  return positions;
}

bool Tracker::is_certain() const {
  return is_level_recognised(get_session().get_level_index()) &&
         std::ranges::all_of(get_plausible_hypotheses(), [&](const Hypothesis* hypothesis) {
           return hypothesis->confidence == Confidence::kCertain &&
                  hypothesis->game.get_level_index() == get_session().get_level_index();
         });
}

void Tracker::require_usable_observations() const {
  if (official_) return official_->require_usable_observations();
  if (matched_levels_.empty() && !unmatched_levels_.empty()) throw_unrecognised_level();
  // An agent may send one redundant RESET and then stop.
  if (!actions_logged_ && frame_count_ == 0 &&
      (ambiguous_reset_count_ > 1 || mismatch_count_ > 0)) {
    throw InputError(
        "every action is logged as RESET and there are no frames, so the actions cannot be "
        "recovered");
  }
}

std::vector<Tracker::Interpretation> Tracker::get_interpretations() const {
  const Hypothesis& best = get_best_hypothesis();
  std::vector<Interpretation> interpretations;
  for (const Hypothesis* hypothesis : get_plausible_hypotheses()) {
    const bool differs_in_reset_mode = hypothesis->reset_scope == ResetScope::kLevel &&
                                       best.reset_scope != hypothesis->reset_scope;
    interpretations.push_back({hypothesis->last_node, History::kAllCertain, differs_in_reset_mode});
    if (!differs_in_reset_mode && !(hypothesis->game == best.game)) {
      interpretations[0].uncertain_after =
          std::min(interpretations[0].uncertain_after,
                   history_.find_common_ancestor(best.last_node, hypothesis->last_node));
    }
  }
  return interpretations;
}

void Tracker::replay(const Interpretation& interpretation,
                     const History::StepVisitor& visit) const {
  const bool all_inferred = get_best_hypothesis().reinterprets_reset && !actions_logged_;
  history_.replay(get_session(), interpretation.last_node, interpretation.uncertain_after,
                  [&](TrackedStep& tracked) {
                    tracked.step.inferred |= all_inferred;
                    tracked.step.certain &= is_level_recognised(tracked.level);
                    visit(tracked);
                  });
}

std::vector<std::string> Tracker::collect_warnings() const {
  // After a mismatch under the model rules, the totals come from the official tracker.
  if (official_ && mismatch_count_ > 0) return official_->collect_warnings();
  std::vector<std::string> warnings;
  for (const int level : unmatched_levels_) {
    if (!is_level_recognised(level)) {
      warnings.push_back(std::format("level {} is not {} level", level + 1,
                                     get_custom_game() != nullptr ? "the given" : "an official"));
    }
  }
  if (get_custom_game() != nullptr) {
    warnings.insert(warnings.end(), get_custom_game()->warnings.begin(),
                    get_custom_game()->warnings.end());
    if (!get_custom_game()->game_id.empty() && !get_custom_game()->game_id.starts_with(game_id_)) {
      warnings.push_back(std::format("the recorded game is {}, not {}", quote_truncated(game_id_),
                                     quote_truncated(get_custom_game()->game_id)));
    }
  }
  if (mismatch_count_ > 0)
    warnings.push_back("the rules do not fit " + format_count(mismatch_count_, "line"));
  if (level_count_differs_) warnings.emplace_back("the recorded game has another number of levels");
  if (plays_interleave_) warnings.emplace_back("lines of several plays (`guid`) are mixed");
  if (get_best_hypothesis().has_mixed_modes)
    warnings.emplace_back("its RESETs do not all fit the mode");
  if (!actions_logged_ && ambiguous_reset_count_ > (frame_count_ == 0 ? 1 : 0)) {
    warnings.push_back(format_count(ambiguous_reset_count_, "RESET") +
                       " without a frame may stand for any action");
  }
  if (ambiguous_frame_count_ > 0) {
    warnings.push_back(format_count(ambiguous_frame_count_, "frame") +
                       " without an action may or may not stand for one");
  }
  return warnings;
}

}  // namespace arcsolve
