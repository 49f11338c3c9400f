#include "app/grade/expectation.h"

#include <algorithm>
#include <format>

#include "solver/core/text.h"

namespace arcsolve {
namespace {

int count_differing_pixels(const Frame& first, const Frame& second) {
  int count = 0;
  for (int y = 0; y < kScreenSide; ++y) {
    for (int x = 0; x < kScreenSide; ++x) count += first[y][x] != second[y][x];
  }
  return count;
}

int count_differing_pixels(const Frame& recorded, const Position& position) {
  return count_differing_pixels(recorded, position.draw_in_style_of(recorded));
}

Mismatch make_pixel_mismatch(const Frame& recorded, const Position& position) {
  const Frame expected = position.draw_in_style_of(recorded);
  const auto [row, expected_row] = std::ranges::mismatch(recorded, expected);
  const auto [pixel, expected_pixel] = std::ranges::mismatch(*row, *expected_row);
  const int count = count_differing_pixels(recorded, expected);
  return {.what = std::format("{} {} at x={}, y={}: recorded {}, expected {}",
                              format_count(count, "pixel"),
                              count == 1 ? "differs," : "differ, the first", pixel - row->begin(),
                              row - recorded.begin(), *pixel, *expected_pixel),
          .recorded = recorded,
          .expected = expected};
}

}  // namespace

// A level transition returns the winning frame, and then the next level's first frame.
bool Expectation::has_winning_frame(const Observation& observation) const {
  return won_position != nullptr && observation.first_frame && observation.frame_count == 2 &&
         game.get_outcome() == Outcome::kPlaying;
}

Expectation::Comparison Expectation::compare_observation(const Observation& observation) const {
  int count = observation.outcome && observation.outcome != game.get_outcome();
  count += !was_game_over && observation.levels_completed &&
           observation.levels_completed != game.count_completed_levels();
  if (!observation.frame) return {count};
  if (has_winning_frame(observation))
    count += count_differing_pixels(*observation.first_frame, *won_position);
  const int pixel_count = count_differing_pixels(*observation.frame, game.get_position());
  if (pixel_count == 0 || ignore_frame) return {count, pixel_count == 0};
  // Some logs keep only each action's first frame.
  const bool may_be_first_frame = won_position != nullptr && observation.frame_count == 1;
  return {count +
          (may_be_first_frame
               ? std::min(pixel_count, count_differing_pixels(*observation.frame, *won_position))
               : pixel_count)};
}

Mismatch Expectation::make_mismatch(const Observation& observation) const {
  Mismatch mismatch = {.recorded = observation.frame, .expected = game.get_position().frame()};
  if (observation.outcome && observation.outcome != game.get_outcome()) {
    mismatch.what = std::format("the game is recorded as {}, expected {}",
                                to_string(*observation.outcome), to_string(game.get_outcome()));
  } else if (!was_game_over && observation.levels_completed &&
             observation.levels_completed != game.count_completed_levels()) {
    mismatch.what = std::format("{} completed, expected {}",
                                format_count(*observation.levels_completed, "level"),
                                game.count_completed_levels());
  } else if (count_differing_pixels(observation.frame.value(), game.get_position()) > 0) {
    return make_pixel_mismatch(*observation.frame, game.get_position());
  } else {
    return make_pixel_mismatch(observation.first_frame.value(), *won_position);
  }
  return mismatch;
}

}  // namespace arcsolve
