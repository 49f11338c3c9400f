// Reads an unknown level by enumerating map sizes.

#include <algorithm>
#include <format>
#include <optional>

#include "games/m0r0/colours.h"
#include "games/m0r0/read_frame.h"

namespace arcsolve::m0r0 {
namespace {

constexpr Colour kNoColour = 0;  // not a valid wall colour

class HypothesisBuilder {
 public:
  HypothesisBuilder(const Frame& frame, int rows, int cols) : frame_(frame) {
    level_.rows = hypothesis_.rows = rows;
    level_.cols = hypothesis_.cols = cols;
    view_ = viewport(level_);
  }

  std::optional<LevelHypothesis> build() {
    if (!find_wall_colours()) return std::nullopt;
    for (int row = 0; row < level_.rows; ++row) {
      for (int col = 0; col < level_.cols; ++col) {
        const std::string& glyphs = hypothesis_.terrain[{row, col}] = read_cell({row, col});
        if (glyphs.empty()) return std::nullopt;
      }
    }
    if (squares_.size() != 2 || marks_.size() > kMaxMarks) return std::nullopt;
    classify_doors();
    hypothesis_.is_border_significant =
        !marks_.empty();  // only marks distinguish walls from the map's edge
    std::ranges::sort(squares_, {}, [](Cell cell) { return std::pair(cell.col, cell.row); });
    for (const int direct : {0, 1}) {
      hypothesis_.entity_lines.push_back(
          std::format("colours = [{}, {}]\n", level_.colours[0], level_.colours[1]) +
          format_cell_line("direct", squares_[direct]) +
          format_cell_line("mirror", squares_[1 - direct]) +
          format_cell_list_line("marks", marks_));
    }
    hypothesis_.assumptions.push_back(
        {"which square is the direct one",
         std::format("the one at {},{}", squares_[0].row, squares_[0].col)});
    return hypothesis_;
  }

 private:
  [[nodiscard]] Colour get_pixel_colour(Pixel pixel) const { return frame_[pixel.y][pixel.x]; }

  // Returns whether each pixel of `cell` outside the budget bars equals get_expected_colour(pixel).
  template <class ColourFunction>
  [[nodiscard]] bool matches_pattern(Cell cell, const ColourFunction& get_expected_colour) const {
    const auto [left, top] = view_.get_corner(cell);
    for (int y = std::max(top, 1); y < std::min(top + view_.scale, kScreenSide - 1); ++y) {
      for (int x = left; x < left + view_.scale; ++x) {
        if (get_pixel_colour({x, y}) != get_expected_colour(Pixel{x, y})) return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_solid(Cell cell, Colour colour) const {
    return matches_pattern(cell, [&](Pixel) { return colour; });
  }

  [[nodiscard]] bool is_mark(Cell cell, Colour fill_colour = colours::kMark) const {
    const Pixel corner = view_.get_corner(cell);
    const auto is_interior = [&](int offset) { return offset > 0 && offset < view_.scale - 1; };
    return matches_pattern(cell, [&](Pixel pixel) {
      return is_interior(pixel.x - corner.x) && is_interior(pixel.y - corner.y) ? fill_colour
                                                                                : colours::kFloor;
    });
  }

  // Infers each half's wall colour from the margin and from cells whose colour has no other
  // meaning. Otherwise, a door colour with at least kMinWallPixelCount pixels is assumed to be
  // wall.
  bool find_wall_colours() {
    std::array<Colour, 2> wall_colours = {kNoColour, kNoColour};
    std::array<std::array<int, 3>, 2> door_pixel_counts{};
    const Pixel end = view_.get_corner({level_.rows, level_.cols});
    for (int y = 1; y < kScreenSide - 1; ++y) {
      for (int x = 0; x < kScreenSide; ++x) {
        const Colour colour = get_pixel_colour({x, y});
        const int half = colours::get_wall_colour_index({x, y});
        if (x >= view_.origin.x && x < end.x && y >= view_.origin.y && y < end.y) {
          const auto* door = std::ranges::find(colours::kDoors, colour);
          if (door != colours::kDoors.end())
            ++door_pixel_counts[half][door - colours::kDoors.begin()];
          const Cell cell = {(y - view_.origin.y) / view_.scale,
                             (x - view_.origin.x) / view_.scale};
          if (door != colours::kDoors.end() || colour == colours::kFloor ||
              colour == colours::kSquare || matches_pattern(cell, colours::get_hazard_colour) ||
              is_mark(cell)) {
            continue;
          }
        }
        if (colour == kNoColour ||
            (wall_colours[half] != kNoColour && wall_colours[half] != colour))
          return false;
        wall_colours[half] = colour;
      }
    }
    for (const int half : {0, 1}) {
      constexpr int kMinWallPixelCount = kScreenSide * kScreenSide / 2 / 10;
      const auto* max_count = std::ranges::max_element(door_pixel_counts[half]);
      if (wall_colours[half] == kNoColour) {
        wall_colours[half] = *max_count >= kMinWallPixelCount
                                 ? colours::kDoors[max_count - door_pixel_counts[half].begin()]
                                 : level_.colours[0];
        hypothesis_.complete = false;
        hypothesis_.assumptions.push_back(
            {std::format("the colour of walls in the {} half", half == 0 ? "left" : "right"),
             std::to_string(wall_colours[half])});
      }
    }
    level_.colours = wall_colours;
    return true;
  }

  // Returns the candidate terrain glyphs of `cell`, and records its entity in squares_ or marks_.
  std::string read_cell(Cell cell) {
    if (is_solid(cell, colours::kSquare)) {
      squares_.push_back(cell);
      return std::format(".{}{}", kSwitchGlyphs, kDoorGlyphs);
    }
    if (is_mark(cell)) {
      marks_.push_back(cell);
      return std::format(".{}", kDoorGlyphs);
    }
    for (std::size_t colour = 0; colour < colours::kDoors.size(); ++colour) {
      if (!is_mark(cell, colours::kDoors[colour])) continue;
      marks_.push_back(cell);  // under a closed door
      return {kDoorGlyphs[colour]};
    }
    if (matches_pattern(cell, colours::get_hazard_colour)) return "x";
    std::string glyphs = is_solid(cell, colours::kFloor) ? "." : "";
    if (matches_pattern(cell, [&](Pixel pixel) {
          return level_.colours[colours::get_wall_colour_index(pixel)];
        }))
      glyphs += '#';
    for (std::size_t colour = 0; colour < colours::kDoors.size(); ++colour) {
      if (is_solid(cell, colours::kDoors[colour]))
        glyphs += {kSwitchGlyphs[colour], kDoorGlyphs[colour]};
    }
    return glyphs;
  }

  // Switches and closed doors render identically. A cell is assumed to be a door if a neighbour has
  // the same colour or if it fills a gap in a wall.
  void classify_doors() {
    const std::map<Cell, std::string> initial_terrain = hypothesis_.terrain;
    for (auto& [cell, glyphs] : hypothesis_.terrain) {
      if (kSwitchGlyphs.find(glyphs[0]) == std::string_view::npos) continue;
      std::string neighbour_glyphs;
      for (const Direction side : kDirections) {
        neighbour_glyphs +=
            initial_terrain.contains(cell + side) ? initial_terrain.at(cell + side)[0] : '#';
      }
      const bool is_in_wall_gap =
          std::ranges::count(neighbour_glyphs, '#') == 2 &&
          (neighbour_glyphs.starts_with("##") || neighbour_glyphs.ends_with("##"));
      if (is_in_wall_gap || neighbour_glyphs.find(glyphs[0]) != std::string::npos)
        std::swap(glyphs[0], glyphs[1]);
    }
  }

  const Frame& frame_;
  Level level_;  // only rows, cols and colours are used
  Viewport view_;
  LevelHypothesis hypothesis_;
  std::vector<Cell> squares_;
  std::vector<Cell> marks_;
};

}  // namespace

std::vector<LevelHypothesis> sketch_opening(GameTag<Level> /*game*/, const Frame& frame) {
  std::vector<LevelHypothesis> hypotheses;
  for (int rows = 1; rows <= kMaxReadableSide; ++rows) {
    for (int cols = 1; cols <= kMaxReadableSide; ++cols) {
      if (auto hypothesis = HypothesisBuilder(frame, rows, cols).build())
        hypotheses.push_back(std::move(*hypothesis));
    }
  }
  std::ranges::sort(hypotheses, {}, [](const LevelHypothesis& hypothesis) {
    return std::pair(hypothesis.rows * hypothesis.cols, hypothesis.rows);
  });
  return hypotheses;
}

}  // namespace arcsolve::m0r0
