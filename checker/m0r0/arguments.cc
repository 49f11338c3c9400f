#include "checker/m0r0/arguments.h"

#include <format>

#include "checker/core/closed_set.h"
#include "checker/core/fields.h"
#include "checker/core/make_verdict.h"
#include "checker/core/short_keys.h"
#include "checker/m0r0/abstraction.h"
#include "checker/m0r0/moves.h"
#include "checker/m0r0/reachability.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::m0r0 {
namespace {

enum class Axis : std::uint8_t { kRows, kColumns };

Highlights highlight_squares(const LevelState<Level>& level_state, const Region& region) {
  Highlights highlights = {
      .witness_cells = {to_cell(level_state.state.direct), to_cell(level_state.state.mirror)}};
  for (const CellIndex cell_index : level_state.level->standable_cells) {
    if (region[cell_index]) highlights.region.push_back(to_cell(cell_index));
  }
  return highlights;
}

// The possible effects of an arrow on a square in its region, excluding hazards.
struct ArrowEffects {
  bool moves = false;
  bool stays = false;
};

ArrowEffects compute_arrow_effects(const Level& level, const Reachability& reachability,
                                   const Region& region, Direction direction) {
  ArrowEffects effects;
  for (const CellIndex from : level.standable_cells) {
    if (!region[from]) continue;
    const CellIndex to = get_neighbour(from, direction);
    effects.moves |=
        level.terrain[to].is_standable() && !is_impassable(level, reachability.doors, to);
    effects.stays |= is_impassable(level, 0, to) || reachability.marks[to];
  }
  return effects;
}

Verdict check_mirror_key(const LevelState<Level>& level_state, RuleSet rules) {
  const Level& level = *level_state.level;
  const auto mirror_cell = [&](CellIndex cell_index) {
    return to_cell_index({to_cell(cell_index).row, level.cols - 1 - to_cell(cell_index).col});
  };
  if (level_state.state.mark_count != 0)
    return make_invalid_verdict("a mark can stop one square alone");
  if (level_state.state.mirror != mirror_cell(level_state.state.direct))
    return make_invalid_verdict("the squares are not mirrored");

  // The premise is that every arrow preserves every mirrored pair of cells. Checks it with step().
  for (const CellIndex direct : level.standable_cells) {
    const CellIndex mirror = mirror_cell(direct);
    if (mirror == direct || !level.terrain[mirror].is_standable()) continue;
    bool is_preserved = true;
    for_each_door_set(level, rules, direct, mirror, [&](DoorColourMask doors) {
      for (const Direction direction : kDirections) {
        State state = {.direct = direct, .mirror = mirror, .open_doors = doors};
        const bool won = step(level, rules, state, Action::arrow(direction));
        is_preserved = is_preserved && !won && state.mirror == mirror_cell(state.direct);
      }
    });
    if (!is_preserved) {
      return make_invalid_verdict(
          std::format("from {},{} and its mirror image, the squares can meet or part",
                      to_cell(direct).row, to_cell(direct).col));
    }
  }
  const bool may_pass = level.cols % 2 == 0 && rules == RuleSet::kModel;
  const Reachability reachability = compute_reachability(level, rules, level_state.state);
  return make_valid_verdict(
      std::format("the mirror key: the squares stay mirror images of each other, and {}",
                  may_pass ? "by parity they never share a column; they can only pass "
                             "through each other, which is no win under the model"
                           : "the board's axis keeps them apart"),
      highlight_squares(level_state, reachability.direct | reachability.mirror));
}

Verdict check_parity(const LevelState<Level>& level_state, RuleSet rules, Axis axis) {
  const Level& level = *level_state.level;
  const bool is_row_axis = axis == Axis::kRows;
  const auto is_odd = [&](const State& state) {
    const Cell direct = to_cell(state.direct);
    const Cell mirror = to_cell(state.mirror);
    return (is_row_axis ? direct.row + mirror.row : direct.col + mirror.col) % 2 == 1;
  };
  if (!is_row_axis && rules == RuleSet::kOfficial)
    return make_invalid_verdict("the squares win by swapping cells");
  if (!is_odd(level_state.state))
    return make_invalid_verdict("the distance between the squares is even");
  const Reachability reachability = compute_reachability(level, rules, level_state.state);
  if (reachability.resets && !is_odd(level.start))
    return make_invalid_verdict("a hazard makes the distance even");
  for (const Direction direction : {is_row_axis ? kUp : kLeft, is_row_axis ? kDown : kRight}) {
    const ArrowEffects direct =
        compute_arrow_effects(level, reachability, reachability.direct, direction);
    const ArrowEffects mirror = compute_arrow_effects(level, reachability, reachability.mirror,
                                                      get_mirrored_direction(direction));
    if ((direct.moves && mirror.stays) || (direct.stays && mirror.moves)) {
      return make_invalid_verdict(
          std::format("`{}` may move one square alone", kDirectionNames[direction]));
    }
  }
  return make_valid_verdict(
      std::format("parity: {} never move one square without the other, so the squares "
                  "stay an odd number of {} apart",
                  is_row_axis ? "up and down" : "left and right", is_row_axis ? "rows" : "columns"),
      highlight_squares(level_state, reachability.direct | reachability.mirror));
}

// Disjoint regions also exclude a swap, in which a square enters a cell that the other occupied.
Verdict check_squares_apart(const LevelState<Level>& level_state, RuleSet rules) {
  const Reachability reachability =
      compute_reachability(*level_state.level, rules, level_state.state);
  if ((reachability.direct & reachability.mirror).any())
    return make_invalid_verdict("both squares may reach the same cell");
  const Cell direct = to_cell(level_state.state.direct);
  const Cell mirror = to_cell(level_state.state.mirror);
  return make_valid_verdict(
      std::format("the squares can never meet: the one at {},{} is confined to {}, and "
                  "the one at {},{} can reach none of them",
                  direct.row, direct.col, format_count(reachability.direct.count(), "cell"),
                  mirror.row, mirror.col),
      highlight_squares(level_state, reachability.direct));
}

// The keys in `data` are nodes of the abstraction that tracks the squares and no mark.
Verdict check_closed_pairs(const LevelState<Level>& level_state, RuleSet rules,
                           std::string_view data, Effort& effort) {
  const SquareAbstraction abstraction(*level_state.level, rules, level_state.state, {.squares = 1});
  const Reachability reachability =
      compute_reachability(*level_state.level, rules, level_state.state);
  const Word may_set = reachability.doors | SquareAbstraction::kFromPosition |
                       (reachability.resets ? SquareAbstraction::kFromLevelStart : 0);
  std::string bytes;
  for (const ShortKey key : read_short_keys(data)) {
    const State squares = {.direct = static_cast<CellIndex>(key >> 16),
                           .mirror = static_cast<CellIndex>(key >> 3 & 0x1FFF),
                           .open_doors = static_cast<DoorColourMask>(key & 7)};
    bytes += to_field<Word>(SquareAbstraction::pack(squares, may_set));
  }
  const NodeSet nodes = read_nodes(abstraction, bytes, effort);
  if (const auto violation = find_closure_violation(abstraction, nodes, {}, effort))
    return make_invalid_verdict(*violation);
  return make_valid_verdict(
      std::format("the squares never get out of {}, and in none can they meet",
                  format_count(static_cast<long long>(nodes.size()), "placement")),
      {});
}

}  // namespace

std::optional<Verdict> judge(const LevelState<Level>& level_state, RuleSet rules,
                             const Witness& witness, Effort& effort) {
  const auto& [kind, data] = witness;
  if (kind == kClosedPairs) return check_closed_pairs(level_state, rules, data, effort);
  if (kind != kMirrorKey && kind != kSquaresApart && kind != kOddRows && kind != kOddColumns) {
    return std::nullopt;
  }
  if (!data.empty()) {
    throw InputError(
        std::format("the witness `{}` has {} bytes of data, expected 0", kind, data.size()));
  }
  if (kind == kMirrorKey) return check_mirror_key(level_state, rules);
  if (kind == kSquaresApart) return check_squares_apart(level_state, rules);
  return check_parity(level_state, rules, kind == kOddRows ? Axis::kRows : Axis::kColumns);
}

}  // namespace arcsolve::m0r0
