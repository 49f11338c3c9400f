#include "lean/core/terms.h"

#include <format>

#include "solver/core/text.h"

namespace arcsolve::lean {

std::string format_map_term(std::string_view macro, const std::vector<std::string>& rows) {
  return std::format("{} [\n  \"{}\"]", macro, join_items(rows, "\",\n  \""));
}

std::string format_cell_term(Cell cell) { return std::format("cell {} {}", cell.row, cell.col); }

std::string format_cells_term(const CellBitset& cells) {
  Numeral numeral;
  numeral.append_bits(0, 1);
  for_each_cell(cells, [&](std::size_t grid_index) {
    while (numeral.get_bit_count() < grid_index) numeral.append_bits(0, 1);
    numeral.append_bits(1, 1);
  });
  return numeral.to_term();
}

std::string format_action_term(Action action) {
  if (action.kind == Action::Kind::kClick) {
    return std::format(".click ({})", format_cell_term(action.cell));
  }
  return std::format(".{}{}", action.is_arrow() ? "arrow ." : "", to_word(action));
}

std::string format_region_term(const LevelBase& level, const std::function<bool(Cell)>& contains) {
  std::vector<std::string> rows(level.rows, std::string(level.cols, '.'));
  for (int row = 0; row < level.rows; ++row) {
    for (int col = 0; col < level.cols; ++col) rows[row][col] = contains({row, col}) ? '*' : '.';
  }
  return format_map_term("region_map", rows);
}

void Numeral::append_bits(unsigned value, int width) {
  for (int bit = 0; bit < width; ++bit) bits_.push_back((value >> bit & 1) != 0);
}

void Numeral::append_bits(const Numeral& other) {
  bits_.insert(bits_.end(), other.bits_.begin(), other.bits_.end());
}

std::string Numeral::to_term() const {
  std::string digits((bits_.size() + 3) / 4, 0);
  for (std::size_t bit = 0; bit < bits_.size(); ++bit) {
    digits[digits.size() - 1 - bit / 4] += static_cast<char>(bits_[bit] << bit % 4);
  }
  for (char& digit : digits) digit = "0123456789abcdef"[static_cast<unsigned char>(digit)];
  return "0x" + digits;
}

}  // namespace arcsolve::lean
