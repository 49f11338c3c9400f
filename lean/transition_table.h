// The states reachable from a position, indexed and linked as theory/Table.lean reads them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "games/position.h"
#include "lean/core/terms.h"

namespace arcsolve::lean {

// The maximum state counts of a file and of a lemma, derived from the kernel's time per state.
std::size_t get_max_states(const Position& position);
std::size_t get_states_per_lemma(const Position& position);

struct TransitionTable {
  enum class Extent : std::uint8_t {
    kClosed,             // all reachable states; none has a winning action
    kLayers,             // all states at depths below cost_bound; none has a winning action
    kWinFound,           // no table: one of those states has a winning action
    kStateLimitReached,  // no table: there are more than get_max_states()
  };

  struct Row {
    Numeral key;
    int depth = 0;
    std::vector<std::uint32_t> links;  // by action: the next row, or 0 past the last layer
  };

  Extent extent = Extent::kClosed;
  std::vector<Row> rows;
};

// Explores the first `cost_bound` actions of every play, regardless of the budget.
TransitionTable list_states(const Position& position, int cost_bound = kForever);

// Lean's `Table game`.
std::string format_table_term(const Position& position, const TransitionTable& table);

}  // namespace arcsolve::lean
