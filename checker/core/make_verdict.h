#pragma once

#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "checker/core/verdict.h"

namespace arcsolve {

inline Verdict make_valid_verdict(std::string reason, Highlights highlights) {
  return {
      .status = Validity::kValid, .reason = std::move(reason), .highlights = std::move(highlights)};
}

inline Verdict make_invalid_verdict(std::string reason) {
  return {.status = Validity::kInvalid, .reason = std::move(reason)};
}

// "the doughnut at 1,2", "the switches at 1,2; 1,3 and 3,4". Truncates after kMaxListedCells.
inline std::string format_cell_list(std::string_view noun, const std::vector<Cell>& cells) {
  constexpr std::size_t kMaxListedCells = 8;
  const std::string_view plural_suffix = cells.size() == 1 ? "" : noun.ends_with("ch") ? "es" : "s";
  std::string text = std::format("the {}{} at ", noun, plural_suffix);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (index == kMaxListedCells) return std::format("{} and {} more", text, cells.size() - index);
    const std::string_view separator = index == 0 ? "" : index + 1 == cells.size() ? " and " : "; ";
    text += std::format("{}{},{}", separator, cells[index].row, cells[index].col);
  }
  return text;
}

}  // namespace arcsolve
