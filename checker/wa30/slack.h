// The slack of a state under a table of prices.
//
// A stationary doughnut's price never decreases, and a price changes otherwise only by an agent's
// reward or cost. The slack is the sum of the agents' values, plus the maximum price of a goal
// state, minus the prices of the unheld doughnuts. No step increases it, and in a goal state it is
// not negative. This holds for any prices: the agents' values are computed here, not trusted.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "checker/wa30/relaxed_agents.h"

namespace arcsolve::wa30 {

// Indexed by remaining turns from 0, then PricePlane before kSkip, then cell index. The last slice
// also applies to all larger turn counts. After the last whole slice come the kSkip prices by
// remaining turns; missing ones are 0.
using PriceTable = std::vector<std::int16_t>;
inline constexpr std::size_t kPriceSlice = std::size_t{kSkip} * kCellCount;

inline int get_last_slice(const PriceTable& table) {
  return static_cast<int>(table.size() / kPriceSlice) - 1;
}

inline int get_skip_price(const PriceTable& table, int remaining_turns) {
  const std::size_t index = (get_last_slice(table) + 1) * kPriceSlice + remaining_turns;
  return index < table.size() ? std::max<int>(table[index], 0) : 0;
}

// Keeps all sums within 32 bits.
inline constexpr int kMaxHorizon = 1000;

// A slack is a sum of terms, one for each agent and each unheld doughnut. The terms are indexed in
// this order: the doughnuts' by cell index, then each plane of values, then one that is always 0.
using TermIndex = std::uint16_t;

class TermIndexer {
 public:
  static constexpr int kMaxTermCount = 1 + kMaxMoles + kMaxDoughnuts;  // in a state

  explicit TermIndexer(const Level& level)
      : cell_count_(count_plane_cells(level)),
        plane_count_(count_agent_planes(level)),
        mole_count_(level.start.mole_count) {}

  [[nodiscard]] int get_cell_count() const { return cell_count_; }
  [[nodiscard]] int get_plane_count() const { return plane_count_; }
  [[nodiscard]] TermIndex get_agent_term(int plane, CellIndex cell_index) const {
    return (1 + plane) * cell_count_ + cell_index;
  }
  [[nodiscard]] TermIndex get_zero_term() const { return get_agent_term(plane_count_, 0); }
  [[nodiscard]] int get_term_count() const { return get_zero_term() + 1; }

  // Writes the terms of the moles and the unheld doughnuts, and returns their count.
  int write_environment_terms(const State& state, TermIndex* terms) const {
    int count = 0;
    Board unheld = state.doughnut_board - Board::from_cell(state.get_load_cell());
    for (int mole_id = 0; mole_id < mole_count_; ++mole_id) {
      const Mole& mole = state.mole_slots[mole_id];
      if (!mole.is_present()) continue;
      terms[count++] = get_agent_term(get_mole_plane(get_role(state, mole_id), mole.carry_state),
                                      mole.cell_index);
      unheld = unheld - Board::from_cell(mole.get_load_cell());
    }
    for (const CellIndex cell_index : state.get_doughnuts()) {
      terms[count] = static_cast<TermIndex>(cell_index);
      count += unheld.count(cell_index);
    }
    return count;
  }

  // The same, preceded by the player's term.
  int write_state_terms(const State& state, TermIndex* terms) const {
    terms[0] = get_agent_term(get_player_plane(state.facing, state.holding), state.player);
    return 1 + write_environment_terms(state, terms + 1);
  }

 private:
  int cell_count_;
  int plane_count_;
  int mole_count_;
};

// The terms of one state.
class StateTerms {
 public:
  StateTerms(const TermIndexer& term_indexer, const State& state)
      : count_(term_indexer.write_state_terms(state, terms_.data())) {}

  [[nodiscard]] std::span<const TermIndex> get_terms() const {
    return std::span(terms_).first(count_);
  }

 private:
  std::array<TermIndex, TermIndexer::kMaxTermCount> terms_;
  int count_;
};

// One table's slack contributions, for an increasing number of remaining turns.
class SlackContributions {
 public:
  // The data needed to resume from `remaining_turns`.
  struct Snapshot {
    int remaining_turns = 0;
    int max_goal_value = 0;
    std::vector<std::int32_t> term_values;  // by term: the unheld prices, then the values
  };

  SlackContributions(const Level& level, RuleSet rules);

  // Starts at 0 remaining turns. Keeps a pointer to `table`.
  void begin(const PriceTable& table);
  // `remaining_turns` must not decrease, and is at most kMaxHorizon.
  void advance_to(int remaining_turns);

  void save(Snapshot& snapshot) const;
  // Replaces begin(), with a snapshot of the same table.
  void resume(const PriceTable& table, const Snapshot& snapshot);

  // Writes each term's contribution, `stride` apart. The player's include the maximum goal value.
  void write(std::int32_t* contributions, int stride) const;
  [[nodiscard]] int compute_slack(const StateTerms& terms) const;

 private:
  void read_prices();

  const Level& level_;
  TermIndexer term_indexer_;
  RelaxedTurn<std::int32_t> turn_;
  Slices<std::int32_t> prices_;
  Slices<std::int32_t> values_;  // for even and for odd remaining turn counts
  const PriceTable* table_ = nullptr;
  int remaining_turns_ = 0;
  int max_goal_value_ = 0;
};

}  // namespace arcsolve::wa30
