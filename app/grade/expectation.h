// The observation that the rules predict.
#pragma once

#include "app/frames/observation.h"
#include "app/grade/game_session.h"
#include "app/grade/report.h"

namespace arcsolve {

struct Expectation {
  const GameSession& game;       // after the action
  const Position* won_position;  // the level's final position, if the action won it
  bool was_game_over;            // whether the game was already over, and so reports no progress
  bool ignore_frame;             // whether the frame may differ from the current position

  struct Comparison {
    int difference_count = 0;        // the pixels and fields that differ
    bool confirms_position = false;  // whether the frame shows the game's position
  };

  [[nodiscard]] Comparison compare_observation(const Observation& observation) const;
  // Requires difference_count > 0. Leaves Mismatch::line and Mismatch::level unset.
  [[nodiscard]] Mismatch make_mismatch(const Observation& observation) const;

 private:
  [[nodiscard]] bool has_winning_frame(const Observation& observation) const;
};

}  // namespace arcsolve
