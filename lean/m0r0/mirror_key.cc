#include "lean/m0r0/mirror_key.h"

#include <cstdlib>
#include <format>

#include "checker/invariant/parser.h"

namespace arcsolve::m0r0 {
namespace {

using lean::Document;

constexpr const char* kByMirrorKey = "by the mirror key";

// The theory's `KeyBoard` and `Key`.
bool has_mirror_key(const Level& level, RuleSet rules, const State& state) {
  const auto reflect = [&](CellIndex cell_index) {
    return to_cell_index({to_cell(cell_index).row, level.cols - 1 - to_cell(cell_index).col});
  };
  const auto is_mirrored = [&](int row, int col) {
    const CellIndex cell_index = to_cell_index({row, col});
    const Terrain& terrain = level.terrain[cell_index];
    const Terrain& reflected_terrain = level.terrain[reflect(cell_index)];
    if (!terrain.is_standable()) return terrain.kind == reflected_terrain.kind;
    const int distance = std::abs(reflect(cell_index) - cell_index);
    return reflected_terrain.is_standable() && terrain.door == reflected_terrain.door &&
           distance > (rules == RuleSet::kOfficial);
  };
  for (int row = 0; row < level.rows; ++row) {
    for (int col = 0; col < level.cols; ++col) {
      if (!is_mirrored(row, col)) return false;
    }
  }
  return state.mark_count == 0 && state.mirror == reflect(state.direct) &&
         level.start.mirror == reflect(level.start.direct);
}

}  // namespace

bool add_mirror_key(Document& document) {
  const RuleSet rules = document.get_position().rules();
  const auto* level_state = document.get_position().get_level_state<Level>();
  if (level_state == nullptr || !has_mirror_key(*level_state->level, rules, level_state->state))
    return false;
  const std::string size = std::format("{} {}", level_state->level->rows, level_state->level->cols);
  document.import_module("MirrorKey");
  document.add(std::format(R"(
theorem keyBoard : KeyBoard .{0} board {1} where
  narrow := by decide +kernel
  walls := .check {2}
  hazards := .check {2}
  doors := check_doors {2}
  axis := check_axis {2}
  home := by decide +kernel

theorem key : Key .{0} {1} start where
  placed := by decide +kernel
  mirrored := by decide +kernel
  noMarks := by decide +kernel
  noSelection := by decide +kernel
  doors := .check {2}
)",
                           to_string(rules), size, "(by decide +kernel)"));
  document.add_theorem(
      "key_holds",
      std::format("∀ s, game.Reachable start s → Key .{} {} s", to_string(rules), size),
      "fun _ => (key_keeps keyBoard).always key");
  document.add_unsolvable_theorem("unsolvable_by_mirror_key keyBoard key");
  return true;
}

std::optional<std::string> add_general_theorem(GameTag<Level> /*game*/, Document& document) {
  if (add_mirror_key(document)) return kByMirrorKey;
  return std::nullopt;
}

std::optional<std::string> add_general_theorem(GameTag<Level> /*game*/, Document& document,
                                               const invariant::Expression& claim) {
  if (claim == invariant::parse(document.get_position(), "mirror-key") && add_mirror_key(document))
    return kByMirrorKey;
  return std::nullopt;
}

}  // namespace arcsolve::m0r0
