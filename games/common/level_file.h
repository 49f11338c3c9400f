// The level file format common to all games: TOML with a glyph map, and entities that are either
// drawn in the map or listed by cell. All errors are InputErrors with the file, line and cause.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "games/common/constraints.h"
#include "games/common/grid.h"
#include "games/common/traits.h"

namespace arcsolve {

inline constexpr std::size_t kMaxLevelFileBytes = std::size_t{32} * 1024;
inline constexpr int kMaxBudget = 10'000;

// The game-independent fields of a level.
struct LevelBase {
  std::string name;
  std::optional<int> budget;
  int rows = 0;
  int cols = 0;
  std::vector<std::string> map;  // terrain glyphs, without entities
  std::string source_path;       // absolute; empty unless the level was loaded from a file
  Constraints constraints;       // empty in a level file; see Position::with_constraints()

  [[nodiscard]] bool contains(Cell cell) const {
    return cell.row >= 0 && cell.row < rows && cell.col >= 0 && cell.col < cols;
  }

  // Returns '#' (wall) if `cell` is outside the map.
  [[nodiscard]] char glyph_at(Cell cell) const {
    return contains(cell) ? map[cell.row][cell.col] : '#';
  }
};

// Describes one type of movable entity.
struct ThingKind {
  char glyph;
  std::string_view key;
  std::string_view noun;
  std::string_view terrain;  // the terrain glyphs allowed at its start cell
  int min_count;
  int max_count;  // if 1, `key` holds a single cell instead of a list
};

class LevelFile {
 public:
  // `source` identifies `text` in error messages.
  LevelFile(std::string_view text, std::string source);
  LevelFile(const LevelFile&) = delete;
  LevelFile& operator=(const LevelFile&) = delete;
  ~LevelFile();

  [[nodiscard]] std::string get_game_name() const;

  // Reads the common keys. Rejects any other key that is in neither `kinds` nor `other_keys`.
  LevelBase read_base(int max_side, std::string_view terrain, std::span<const ThingKind> kinds,
                      std::initializer_list<std::string_view> other_keys);

  // Returns the cells of the entities of `kind`, in id order. Call read_base() first.
  std::vector<Cell> read_things(const ThingKind& kind);

  [[nodiscard]] std::optional<std::string> read_string(std::string_view key) const;
  [[nodiscard]] std::optional<std::vector<int>> read_integers(std::string_view key,
                                                              std::size_t count, int min_value,
                                                              int max_value) const;

  // Reports the line of `key`, or the line of `map` if `key` is absent.
  [[noreturn]] void throw_file_error(std::string_view key, std::string_view cause) const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

// Serialize a level to TOML. `other_lines` holds the game-specific keys.
std::string level_toml(std::string_view game, const LevelBase& level, std::string_view other_lines);
std::string things_toml(const ThingKind& kind, std::span<const Cell> cells);

}  // namespace arcsolve
