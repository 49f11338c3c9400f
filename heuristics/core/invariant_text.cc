#include "heuristics/core/invariant_text.h"

#include <format>
#include <utility>

#include "solver/core/text.h"

namespace arcsolve {
namespace {

using IndexRange = std::pair<int, int>;

std::string format_index_range(IndexRange range) {
  return range.first == range.second ? std::to_string(range.first)
                                     : std::format("{}..{}", range.first, range.second);
}

std::vector<IndexRange> find_column_ranges(int row, int cols, const CellPredicate& is_member,
                                           const CellPredicate& is_possible) {
  std::vector<IndexRange> column_ranges;
  bool is_in_range = false;
  for (int col = 0; col < cols; ++col) {
    if (is_member({row, col})) {
      if (!is_in_range) column_ranges.emplace_back(col, col);
      column_ranges.back().second = col;
      is_in_range = true;
    } else if (is_possible({row, col})) {
      is_in_range = false;
    }
  }
  return column_ranges;
}

}  // namespace

std::string format_cell_set(const LevelBase& level, const CellPredicate& is_member,
                            const CellPredicate& is_possible) {
  std::vector<std::string> rectangles;
  std::vector<IndexRange> previous_ranges;
  int top_row = 0;
  for (int row = 0; row <= level.rows; ++row) {
    std::vector<IndexRange> column_ranges =
        find_column_ranges(row, row < level.rows ? level.cols : 0, is_member, is_possible);
    if (column_ranges == previous_ranges) continue;
    for (const IndexRange& range : previous_ranges) {
      rectangles.push_back(std::format("[{},{}]", format_index_range({top_row, row - 1}),
                                       format_index_range(range)));
    }
    previous_ranges = std::move(column_ranges);
    top_row = row;
  }
  return std::format("{{{}}}", join_items(rectangles, ", "));
}

std::string format_conjunction(std::vector<std::string> clauses) {
  std::erase(clauses, "");
  return join_items(clauses, " && ");
}

}  // namespace arcsolve
