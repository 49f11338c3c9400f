#include "app/cli/board_text.h"

#include <unistd.h>

#include <algorithm>
#include <format>

#include "app/cli/terminal.h"
#include "app/page/pixels.h"
#include "games/common/capabilities.h"
#include "generated/games.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

constexpr Colour kWhite = 0;
constexpr Colour kBlack = 5;

// For each entry of kPaletteRgb, the index of the nearest colour in the 256-colour palette.
constexpr std::array<int, kPaletteRgb.size()> kTerminalColours = {
    231, 252, 246, 241, 236, 16, 169, 212, 203, 33, 117, 220, 208, 88, 77, 134};

Colour choose_contrasting_colour(Colour background) {
  const std::uint32_t rgb = kPaletteRgb[background];
  const std::uint32_t brightness = 3 * (rgb >> 16) + 6 * ((rgb >> 8) & 0xFF) + (rgb & 0xFF);
  return brightness < 1100 ? kWhite : kBlack;
}

CellText get_cell_text(const Position& position, Cell cell, char glyph) {
  return position.visit([&]<class Level>(const Level& level, const auto& state) {
    if constexpr (HasCellText<Level>) {
      return cell_text(level, state, cell, glyph);
    }
    return CellText{};
  });
}

std::string format_colour_escape(const Frame& frame, Pixel centre, const CellText& text) {
  const Colour background = text.background.value_or(frame[centre.y][centre.x]);
  const bool under_budget_bar = centre.y == 0 || centre.y == kScreenSide - 1;
  // A hidden glyph is drawn in the background colour, so that copied text still contains it.
  const Colour foreground = text.hides_glyph && !under_budget_bar
                                ? background
                                : text.foreground.value_or(choose_contrasting_colour(background));
  return std::format("\033[38;5;{};48;5;{}m", kTerminalColours[foreground],
                     kTerminalColours[background]);
}

}  // namespace

std::vector<std::string> format_board_lines(const Position& position, bool use_colour) {
  const Frame frame = page::draw_board_frame(position);
  std::vector<std::string> lines;
  for (const std::string& glyphs : position.rows()) {
    std::string line;
    std::string current_escape;
    for (int col = 0; col < std::ssize(glyphs); ++col) {
      const Cell cell = {static_cast<int>(lines.size()), col};
      const char glyph = glyphs[col];
      const CellText text = get_cell_text(position, cell, glyph);
      const std::string escape =
          format_colour_escape(frame, position.get_viewport().get_centre(cell), text);
      if (use_colour && escape != current_escape) line += current_escape = escape;
      line += glyph;
      line += text.detail;
    }
    lines.push_back(use_colour ? line + "\033[0m" : line);
  }
  return lines;
}

std::string format_outcome(const Position& position) {
  return std::format("{}: {} after {} ({} rules)", escape_control_characters(position.name()),
                     to_string(position.outcome()), format_count(position.used(), "action"),
                     to_string(position.rules()));
}

std::string format_board(const Position& position) {
  const std::vector<std::string> lines =
      supports_colour(STDOUT_FILENO) ? format_board_lines(position, true) : position.rows();
  return std::format("{}\n", join_items(lines, "\n"));
}

}  // namespace arcsolve::cli
