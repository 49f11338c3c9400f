#include "games/common/level_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <filesystem>
#include <format>
#include <map>
#include <sstream>
#include <utility>

#include "games/common/toml_string.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

struct LevelFile::Contents {
  std::string source;
  toml::table table;
  LevelBase base;
  std::vector<std::string> raw_rows;  // the map rows, including entity glyphs
  std::vector<int> row_line_numbers;
  std::map<Cell, std::string_view> occupants;

  [[noreturn]] void throw_file_error(int line, std::string_view cause) const {
    throw InputError(line > 0
                         ? std::format("{}:{}: {}", escape_control_characters(source), line, cause)
                         : std::format("{}: {}", escape_control_characters(source), cause));
  }

  [[noreturn]] void throw_file_error(const toml::node& node, std::string_view cause) const {
    throw_file_error(static_cast<int>(node.source().begin.line), cause);
  }

  [[nodiscard]] int parse_integer(const toml::node& node, std::string_view key, int min_value,
                                  int max_value) const {
    const auto value = node.value_exact<std::int64_t>();
    if (!value || *value < min_value || *value > max_value) {
      throw_file_error(node,
                       std::format("`{}` takes integers from {} to {}", key, min_value, max_value));
    }
    return static_cast<int>(*value);
  }

  [[nodiscard]] Cell parse_cell(const toml::node& node, const ThingKind& kind) const {
    const toml::array* pair = node.as_array();
    if (pair == nullptr || pair->size() != 2 || !pair->is_homogeneous<std::int64_t>()) {
      throw_file_error(node,
                       std::format("`{}` must be {}", kind.key,
                                   kind.max_count == 1 ? "a cell, [row, col]"
                                                       : "a list of cells, [[row, col], ...]"));
    }
    const std::int64_t row = (*pair)[0].as_integer()->get();
    const std::int64_t col = (*pair)[1].as_integer()->get();
    if (row < 0 || row >= base.rows || col < 0 || col >= base.cols) {
      throw_file_error(node, std::format("the {} at {},{} is off the map, which has {} and {}",
                                         kind.noun, row, col, format_count(base.rows, "row"),
                                         format_count(base.cols, "column")));
    }
    return {static_cast<int>(row), static_cast<int>(col)};
  }

  void split_rows(const std::string& map) {
    const toml::source_region& region = table["map"].node()->source();
    // Count back from the last line, because TOML drops a newline after the opening quotes.
    auto line = static_cast<int>(region.end.line - std::ranges::count(map, '\n'));
    std::istringstream lines(map);
    for (std::string row; std::getline(lines, row); ++line) {
      boost::algorithm::trim(row, std::locale::classic());
      if (row.empty()) continue;
      raw_rows.push_back(row);
      row_line_numbers.push_back(std::max(line, static_cast<int>(region.begin.line)));
    }
  }

  // Validates map row `row` and returns it with each of `entity_glyphs` replaced by floor.
  [[nodiscard]] std::string parse_terrain_row(int row, std::string_view terrain,
                                              std::string_view entity_glyphs) const {
    std::string glyphs = raw_rows[row];
    for (std::size_t col = 0; col < glyphs.size(); ++col) {
      if (entity_glyphs.find(glyphs[col]) != std::string_view::npos) {
        glyphs[col] = '.';
      } else if (terrain.find(glyphs[col]) == std::string_view::npos) {
        throw_file_error(
            row_line_numbers[row],
            std::format("unknown glyph {} at {},{}; the glyphs are {}{}",
                        quote_truncated(glyphs.substr(col, 1)), row, col, terrain, entity_glyphs));
      }
    }
    if (glyphs.size() != raw_rows[0].size()) {
      throw_file_error(row_line_numbers[row],
                       std::format("the map is ragged: row {} has {} cells, but row 0 has {}", row,
                                   glyphs.size(), raw_rows[0].size()));
    }
    return glyphs;
  }

  void place_entity(const ThingKind& kind, Cell cell, const toml::node& error_node) {
    if (kind.terrain.find(base.glyph_at(cell)) == std::string_view::npos) {
      throw_file_error(error_node, std::format("the {} at {},{} is on '{}', which it cannot enter",
                                               kind.noun, cell.row, cell.col, base.glyph_at(cell)));
    }
    if (const auto [occupant, inserted] = occupants.emplace(cell, kind.noun); !inserted) {
      throw_file_error(error_node, std::format("two entities on cell {},{}: a {} and a {}",
                                               cell.row, cell.col, occupant->second, kind.noun));
    }
  }
};

LevelFile::LevelFile(std::string_view text, std::string source)
    : contents_(std::make_unique<Contents>()) {
  contents_->source = std::move(source);
  if (text.size() > kMaxLevelFileBytes) {
    contents_->throw_file_error(
        0, std::format("the file is over the limit of {} KB", kMaxLevelFileBytes / 1024));
  }
  try {
    contents_->table = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(
        std::format("{}:{}:{}: not valid TOML: {}", escape_control_characters(contents_->source),
                    error.source().begin.line, error.source().begin.column, error.description()));
  }
}

LevelFile::~LevelFile() = default;

std::string LevelFile::get_game_name() const {
  const std::optional<std::string> name = read_string("game");
  if (!name) contents_->throw_file_error(0, "the key `game` is missing (keys are in lower case)");
  return to_lower_case(*name);
}

LevelBase LevelFile::read_base(int max_side, std::string_view terrain,
                               std::span<const ThingKind> kinds,
                               std::initializer_list<std::string_view> other_keys) {
  Contents& file = *contents_;
  std::vector<std::string_view> keys = {"game", "name", "budget", "map"};
  keys.insert(keys.end(), other_keys);
  std::string entity_glyphs;
  for (const ThingKind& kind : kinds) {
    keys.push_back(kind.key);
    entity_glyphs += kind.glyph;
  }
  for (const auto& [key, node] : file.table) {
    if (std::ranges::find(keys, key.str()) == keys.end()) {
      file.throw_file_error(
          node, std::format("unknown key {}; a {} level has {}", quote_truncated(key.str()),
                            get_game_name(), join_items(keys, ", ")));
    }
  }

  LevelBase& base = file.base;
  base.name = read_string("name").value_or(std::filesystem::path(file.source).stem().string());
  if (const toml::node* budget = file.table.get("budget")) {
    base.budget = file.parse_integer(*budget, "budget", 1, kMaxBudget);
  }
  const std::optional<std::string> map = read_string("map");
  if (!map) file.throw_file_error(0, "the key `map` is missing");
  file.split_rows(*map);
  if (file.raw_rows.empty()) throw_file_error("map", "the map is empty");
  base.rows = static_cast<int>(file.raw_rows.size());
  base.cols = static_cast<int>(file.raw_rows[0].size());
  for (int row = 0; row < base.rows; ++row)
    base.map.push_back(file.parse_terrain_row(row, terrain, entity_glyphs));
  if (base.rows > max_side || base.cols > max_side) {
    throw_file_error("map", std::format("the map is {}x{}, over the limit of {}x{}", base.rows,
                                        base.cols, max_side, max_side));
  }
  return base;
}

std::vector<Cell> LevelFile::read_things(const ThingKind& kind) {
  Contents& file = *contents_;
  std::vector<Cell> cells;
  for (int row = 0; row < file.base.rows; ++row) {
    for (int col = 0; col < file.base.cols; ++col) {
      if (file.raw_rows[row][col] != kind.glyph) continue;
      cells.push_back({row, col});
      file.place_entity(kind, cells.back(), *file.table.get("map"));
    }
  }
  if (const toml::node* list_node = file.table.get(kind.key)) {
    if (!cells.empty()) {
      throw_file_error(kind.key,
                       std::format("`{}` is listed, but '{}' is also drawn in the map at {},{}",
                                   kind.key, kind.glyph, cells[0].row, cells[0].col));
    }
    const auto add_entity = [&](const toml::node& node) {
      cells.push_back(file.parse_cell(node, kind));
      file.place_entity(kind, cells.back(), node);
    };
    if (kind.max_count == 1 || !list_node->is_array()) {
      add_entity(*list_node);
    } else {
      std::ranges::for_each(*list_node->as_array(), add_entity);
    }
  }
  if (std::ssize(cells) < kind.min_count) {
    throw_file_error(kind.key, std::format("no {}: draw '{}' in the map or list `{}`", kind.noun,
                                           kind.glyph, kind.key));
  }
  if (std::ssize(cells) > kind.max_count) {
    const Cell excess_cell = cells[kind.max_count];
    throw_file_error(kind.key,
                     std::format("the {} at {},{} is one too many: the limit is {}", kind.noun,
                                 excess_cell.row, excess_cell.col, kind.max_count));
  }
  return cells;
}

std::optional<std::string> LevelFile::read_string(std::string_view key) const {
  const toml::node* node = contents_->table.get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_string()) throw_file_error(key, std::format("`{}` must be a quoted string", key));
  return node->as_string()->get();
}

std::optional<std::vector<int>> LevelFile::read_integers(std::string_view key, std::size_t count,
                                                         int min_value, int max_value) const {
  const toml::node* node = contents_->table.get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_array() || node->as_array()->size() != count) {
    throw_file_error(key, std::format("`{}` must be a list of {} numbers", key, count));
  }
  std::vector<int> values;
  for (const toml::node& item : *node->as_array()) {
    values.push_back(contents_->parse_integer(item, key, min_value, max_value));
  }
  return values;
}

void LevelFile::throw_file_error(std::string_view key, std::string_view cause) const {
  const toml::node* node = contents_->table.get(contents_->table.contains(key) ? key : "map");
  if (node == nullptr) contents_->throw_file_error(0, cause);
  contents_->throw_file_error(*node, cause);
}

std::string level_toml(std::string_view game, const LevelBase& level,
                       std::string_view other_lines) {
  return std::format("game = \"{}\"\nname = {}\n{}{}map = '''\n{}\n'''\n", game,
                     quote_toml_string(level.name),
                     level.budget ? std::format("budget = {}\n", *level.budget) : "", other_lines,
                     join_items(level.map, "\n"));
}

std::string things_toml(const ThingKind& kind, std::span<const Cell> cells) {
  if (cells.empty()) return "";
  std::vector<std::string> pairs;
  for (const Cell cell : cells) pairs.push_back(std::format("[{}, {}]", cell.row, cell.col));
  return kind.max_count == 1 ? std::format("{} = {}\n", kind.key, pairs[0])
                             : std::format("{} = [{}]\n", kind.key, join_items(pairs, ", "));
}

}  // namespace arcsolve
