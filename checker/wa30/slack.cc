#include "checker/wa30/slack.h"

#include <limits>

#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {

SlackContributions::SlackContributions(const Level& level, RuleSet rules)
    : level_(level),
      term_indexer_(level),
      turn_(level, rules),
      prices_(1, kPricePlaneCount, turn_.get_cell_count()),
      values_(2, kValuePlaneCount, turn_.get_cell_count()) {}

void SlackContributions::begin(const PriceTable& table) {
  table_ = &table;
  remaining_turns_ = 0;
  turn_.set_final_values(values_.get_plane(0, 0));
  std::int32_t* const unheld = prices_.get_plane(0, kUnheld);
  std::fill_n(unheld, turn_.get_cell_count(), std::numeric_limits<std::int32_t>::max());
  read_prices();
  max_goal_value_ = 0;
  for (const CellIndex cell_index : find_max_price_containers(level_, unheld))
    max_goal_value_ += unheld[cell_index];
}

void SlackContributions::read_prices() {
  const int cell_count = turn_.get_cell_count();
  const std::int16_t* const slice =
      &(*table_)[std::min(remaining_turns_, get_last_slice(*table_)) * kPriceSlice];
  // A doughnut's price must not decrease as time passes.
  std::int32_t* const unheld = prices_.get_plane(0, kUnheld);
  for (int cell = 0; cell < cell_count; ++cell)
    unheld[cell] = std::min<int>(unheld[cell], slice[cell]);
  for (int plane = kUnheld + 1; plane < kSkip; ++plane) {
    std::copy_n(slice + plane * kCellCount, cell_count, prices_.get_plane(0, plane));
  }
  std::fill_n(prices_.get_plane(0, kSkip), cell_count, get_skip_price(*table_, remaining_turns_));
}

void SlackContributions::advance_to(int remaining_turns) {
  run_vectorized([&] {
    while (remaining_turns_ < remaining_turns) {
      turn_.evaluate(prices_.get_plane(0, 0), values_.get_plane(remaining_turns_ % 2, 0),
                     values_.get_plane(1 - remaining_turns_ % 2, 0));
      ++remaining_turns_;
      read_prices();
    }
  });
}

void SlackContributions::save(Snapshot& snapshot) const {
  const int cell_count = term_indexer_.get_cell_count();
  snapshot.remaining_turns = remaining_turns_;
  snapshot.max_goal_value = max_goal_value_;
  snapshot.term_values.resize(term_indexer_.get_zero_term());
  std::copy_n(prices_.get_plane(0, kUnheld), cell_count, snapshot.term_values.data());
  std::copy_n(values_.get_plane(remaining_turns_ % 2, 0),
              term_indexer_.get_plane_count() * cell_count, &snapshot.term_values[cell_count]);
}

void SlackContributions::resume(const PriceTable& table, const Snapshot& snapshot) {
  const int cell_count = term_indexer_.get_cell_count();
  table_ = &table;
  remaining_turns_ = snapshot.remaining_turns;
  max_goal_value_ = snapshot.max_goal_value;
  std::copy_n(snapshot.term_values.data(), cell_count, prices_.get_plane(0, kUnheld));
  std::copy_n(&snapshot.term_values[cell_count], term_indexer_.get_plane_count() * cell_count,
              values_.get_plane(remaining_turns_ % 2, 0));
  read_prices();
}

void SlackContributions::write(std::int32_t* contributions, int stride) const {
  const int cell_count = term_indexer_.get_cell_count();
  const std::int32_t* const unheld = prices_.get_plane(0, kUnheld);
  const std::int32_t* const values = values_.get_plane(remaining_turns_ % 2, 0);
  const int max_goal_value = max_goal_value_;
  for (int cell = 0; cell < cell_count; ++cell, contributions += stride)
    *contributions = -unheld[cell];
  for (int index = 0, end = term_indexer_.get_plane_count() * cell_count; index < end;
       ++index, contributions += stride) {
    *contributions = values[index] + (index < kPlayerPlaneCount * cell_count ? max_goal_value : 0);
  }
  *contributions = 0;
}

int SlackContributions::compute_slack(const StateTerms& terms) const {
  const int cell_count = term_indexer_.get_cell_count();
  int sum = max_goal_value_;
  for (const TermIndex term : terms.get_terms()) {
    sum += term < cell_count ? -prices_.get_plane(0, kUnheld)[term]
                             : values_.get_plane(remaining_turns_ % 2, 0)[term - cell_count];
  }
  return sum;
}

}  // namespace arcsolve::wa30
