#include "app/cli/play_screen.h"

#include <algorithm>
#include <format>

#include "app/cli/board_text.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

constexpr int kMargin = 1;
constexpr int kHeaderLineCount = 2;
constexpr int kFooterLineCount = 6;

// The parameters of ANSI SGR escape sequences.
enum Style : std::uint8_t { kBold = 1, kFaint = 2, kRed = 31, kGreen = 32, kYellow = 33 };

std::pair<std::string, Style> format_status_line(const Position& position, const Advice& advice) {
  const auto [lower, upper] = advice.distance;
  if (position.outcome() == Outcome::kWon) {
    return {std::format("Won in {}!", format_count(position.used(), "action")), kGreen};
  }
  if (position.outcome() == Outcome::kLost) return {"Lost: the budget has run out.", kRed};
  if (advice.distance.is_unwinnable()) return {"Can no longer be won.", kRed};
  if (advice.distance.is_exact()) return {std::format("Wins in {}.", upper), kGreen};
  const std::string_view search_status =
      advice.searching ? "Searching..." : "The search hit its limit.";
  if (advice.distance.is_winnable()) {
    return {std::format("Wins in {} to {}. {}", lower, upper, search_status), kYellow};
  }
  // A lower bound of 2 or less needs no search, so it is not shown.
  if (lower > 2) return {std::format("No win in fewer than {}. {}", lower, search_status), kYellow};
  return {std::string(search_status), kYellow};
}

// Returns the name of `action`, followed by its key unless it is an arrow.
std::string format_action_with_key(const Position& position, Action action) {
  const int code = encode_action(position, action);
  if (action.is_arrow()) return to_word(action);
  if (!action.is_click()) return to_word(action) + " (space)";
  return std::format("{} (key {})", to_word(action),
                     code == kDeselectCode ? 0 : code - kFirstMarkCode + 1);
}

std::string format_hint(const Position& position, const Advice& advice) {
  if (position.outcome() != Outcome::kPlaying || advice.distance.is_unwinnable()) {
    return "Hint: undo or restart";
  }
  if (!advice.best_action) return advice.searching ? "Hint: searching..." : "Hint: no win is known";
  return std::format("Hint: {}{}", format_action_with_key(position, *advice.best_action),
                     advice.distance.is_exact() ? "" : ", the best known");
}

std::string format_budget_usage(const Position& position) {
  const std::string used = format_count(position.used(), "action");
  if (!position.budget()) return used + ", no budget";
  return std::format("{}, {} left", used, std::max(*position.budget() - position.used(), 0));
}

int count_visible_rows(const Terminal& terminal, const Position& position) {
  return std::clamp(terminal.size().rows - kHeaderLineCount - kFooterLineCount, 1,
                    position.level().rows);
}

}  // namespace

std::vector<std::string> render_play_screen(const Terminal& terminal, const Position& position,
                                            const Advice& advice, bool with_hint) {
  const auto apply_style = [&](const std::string& text, int style) {
    return terminal.has_colour() ? std::format("\033[{}m{}\033[0m", style, text) : text;
  };
  std::vector<std::string> lines = {
      std::format("{}  {} rules, {}",
                  apply_style(escape_control_characters(position.name()), kBold),
                  to_string(position.rules()), format_budget_usage(position)),
      ""};

  const std::vector<std::string> board = format_board_lines(position, terminal.has_colour());
  lines.insert(lines.end(), board.begin(), board.begin() + count_visible_rows(terminal, position));
  const Terminal::Size required_size = {kHeaderLineCount + position.level().rows + kFooterLineCount,
                                        kMargin + kCellWidth * position.level().cols};
  const bool fits =
      required_size.rows <= terminal.size().rows && required_size.cols <= terminal.size().cols;
  lines.push_back(
      fits ? ""
           : apply_style(std::format("The board needs {} lines of {}.", required_size.rows,
                                     format_count(required_size.cols, "column")),
                         kYellow));

  const auto [text, style] = format_status_line(position, advice);
  lines.insert(lines.end(), {apply_style(text, style),
                             with_hint ? apply_style(format_hint(position, advice), kBold) : "", "",
                             apply_style(std::string(position.traits().keys), kFaint),
                             apply_style("h hint   u undo   r restart   q quit", kFaint)});
  for (std::string& line : lines) line.insert(0, kMargin, ' ');
  return lines;
}

std::optional<Cell> find_clicked_cell(const Terminal& terminal, const Position& position,
                                      Click click) {
  const Cell cell = {click.line - kHeaderLineCount, (click.column - kMargin) / kCellWidth};
  const bool on_board = click.column >= kMargin &&
                        cell.row < count_visible_rows(terminal, position) &&
                        position.level().contains(cell);
  return on_board ? std::optional(cell) : std::nullopt;
}

}  // namespace arcsolve::cli
