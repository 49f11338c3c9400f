#include "app/grade/game_session.h"

#include <string>
#include <utility>

#include "games/common/capabilities.h"
#include "games/levels.h"
#include "games/position_equality.h"
#include "generated/games.h"
#include "solver/core/error.h"

namespace arcsolve {
namespace {

ToolkitTraits find_toolkit_traits(const Position& position) {
  return position.visit(
      []<class Level>(const Level& level, const auto& /*state*/) -> ToolkitTraits {
        if constexpr (HasToolkitTraits<Level>) return toolkit_traits(level);
        return {};
      });
}

std::vector<Position> load_levels(std::string_view game) {
  std::vector<Position> levels;
  for (const std::string& name : get_official_level_names(game)) levels.push_back(load_level(name));
  if (levels.empty() || find_toolkit_traits(levels.front()).versions.empty()) {
    throw InputError("recordings are not supported for the game " + std::string(game));
  }
  return levels;
}

std::shared_ptr<const std::vector<Position>> make_levels_with_rules(RuleSet rules,
                                                                    std::vector<Position> levels) {
  for (Position& level : levels) level = level.with_rules(rules);
  return std::make_shared<std::vector<Position>>(std::move(levels));
}

}  // namespace

GameSession::GameSession(std::string_view game, RuleSet rules)
    : GameSession(load_levels(game), rules) {}

GameSession::GameSession(const std::vector<Position>& levels, RuleSet rules)
    : levels_(make_levels_with_rules(rules, levels)), position_(levels_->front()) {}

ToolkitTraits GameSession::get_toolkit_traits() const { return find_toolkit_traits(position_); }

GradedStep GameSession::play(std::optional<Action> action) {
  at_level_start_ = false;
  if (!action) return {.before = position_, .after = position_, .kind = StepKind::kIgnored};
  GradedStep step = {.before = position_, .after = position_, .action = *action};
  step.fired = step.after.apply(*action);
  position_ = step.after;
  apply_level_outcome();
  return step;
}

void GameSession::apply_level_outcome() {
  outcome_ = position_.outcome();
  if (outcome_ == Outcome::kWon && level_index_ + 1 < std::ssize(get_levels()))
    start_level(level_index_ + 1);
}

GradedStep GameSession::reset_level() {
  GradedStep step = {.before = position_,
                     .after = get_levels()[level_index_],
                     .kind = StepKind::kReset,
                     .fired = position_.traits().fired_by_reset};
  start_level(level_index_);
  return step;
}

void GameSession::start_level(int level) {
  level_index_ = level;
  position_ = get_levels()[level];
  outcome_ = Outcome::kPlaying;
  at_level_start_ = true;
}

void GameSession::jump_to_position(int level, const Position& position, Outcome outcome,
                                   bool at_level_start) {
  level_index_ = level;
  position_ = position.visit([&]<class Level>(const Level& /*level*/, const auto& state) {
    return get_levels()[level].with_state<Level>(state, position.used(),
                                                 position.last_action_won());
  });
  outcome_ = outcome;
  at_level_start_ = at_level_start;
  if (outcome_ == Outcome::kPlaying) apply_level_outcome();
}

bool GameSession::operator==(const GameSession& other) const {
  return level_index_ == other.level_index_ && outcome_ == other.outcome_ &&
         at_level_start_ == other.at_level_start_ && position_.used() == other.position_.used() &&
         is_same_state(position_, other.position_);
}

}  // namespace arcsolve
