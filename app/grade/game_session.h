// A game across its levels, as the toolkit runs it. Copies are cheap.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "app/grade/report.h"
#include "games/common/toolkit.h"
#include "games/position.h"

namespace arcsolve {

class GameSession {
 public:
  // Throws InputError for a game that is not in the toolkit.
  GameSession(std::string_view game, RuleSet rules);
  GameSession(const std::vector<Position>& levels, RuleSet rules);

  [[nodiscard]] ToolkitTraits get_toolkit_traits() const;
  // The initial position of each level.
  [[nodiscard]] const std::vector<Position>& get_levels() const { return *levels_; }
  [[nodiscard]] int get_level_index() const { return level_index_; }  // from 0
  [[nodiscard]] const Position& get_position() const { return position_; }
  // kWon only after the last level.
  [[nodiscard]] Outcome get_outcome() const { return outcome_; }
  [[nodiscard]] int count_completed_levels() const {
    return level_index_ + (outcome_ == Outcome::kWon);
  }
  // Whether no action was taken since the level last started.
  [[nodiscard]] bool is_at_level_start() const { return at_level_start_; }

  // Requires get_outcome() == kPlaying. An empty `action` stands for one that the game ignores. A
  // win starts the next level.
  GradedStep play(std::optional<Action> action);
  GradedStep reset_level();

  void start_level(int level);
  // Takes the state and step count of `position`, which may be under other rules. An `outcome` of
  // kPlaying is overridden if that position is won or lost.
  void jump_to_position(int level, const Position& position, Outcome outcome, bool at_level_start);

  bool operator==(const GameSession& other) const;

 private:
  // Sets outcome_ from position_, and starts the next level after a win.
  void apply_level_outcome();

  std::shared_ptr<const std::vector<Position>> levels_;
  Position position_;
  int level_index_ = 0;
  Outcome outcome_ = Outcome::kPlaying;
  bool at_level_start_ = true;
};

}  // namespace arcsolve
