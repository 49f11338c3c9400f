#include "lean/wa30/unpack.h"

#include <algorithm>
#include <string>

#include "checker/core/fields.h"
#include "checker/wa30/abstraction.h"
#include "checker/wa30/arguments.h"
#include "checker/wa30/reachability.h"
#include "checker/wa30/relaxed_agents.h"

namespace arcsolve::wa30 {
namespace {

bool has_doughnut_ids(const Level& level, bool relaxed) {
  return level.start.mole_count > 0 && !relaxed;
}

Board decode_cell_board(std::string_view cell_indices) {
  Board board;
  for (const char cell_index : cell_indices)
    board |= Board::from_cell(static_cast<std::uint8_t>(cell_index));
  return board;
}

std::string encode_cell_board(const Board& board) {
  std::string cell_indices;
  board.for_each([&](CellIndex cell_index) { cell_indices += static_cast<char>(cell_index); });
  return cell_indices;
}

}  // namespace

void write_start(const Level& level, const State& start, bool relaxed, lean::EvidenceWriter& out) {
  out.write_uint(has_doughnut_ids(level, relaxed) ? 1 : 0);
  out.write_uint(start.get_team_moles(kHelpers).size());
  out.write_uint(start.get_team_moles(kThieves).size());
  std::string node;
  append_node(level, start, relaxed, node);
  out.write_blob(node);
}

void append_node(const Level& level, State state, bool relaxed, std::string& record) {
  const auto append_byte = [&](int byte) { record += static_cast<char>(byte); };
  append_byte(state.player);
  append_byte(get_player_plane(state.facing, state.holding));
  append_byte(state.mole_count);
  for (int index = 0; index < state.mole_count; ++index) {
    const Mole& mole = state.mole_slots[index];
    append_byte(mole.cell_index);
    append_byte(mole.is_present() ? get_role(state, index) * 8 + mole.carry_state : 255);
  }
  if (!has_doughnut_ids(level, relaxed)) std::ranges::sort(state.get_doughnuts());
  for (const CellIndex cell_index : state.get_doughnuts()) append_byte(cell_index);
}

void write_precision(const Level& level, RuleSet rules, const State& state, const Witness& witness,
                     lean::EvidenceWriter& out) {
  Board cells;
  Board tracked;
  std::string moles;
  std::string zones(kCellCount, '\xFF');
  const auto add_zone = [&](const Board& zone, std::size_t index) {
    zone.for_each([&](CellIndex cell_index) { zones[cell_index] = static_cast<char>(index); });
  };
  if (witness.kind == kTooFewContainers) {
    add_zone(compute_reachability(level, rules, state)
                 .compute_reachable_cells(decode_cell_board(witness.data)),
             0);
  } else if (witness.kind == kClosedCargo) {
    tracked = decode_cell_board(witness.data.substr(1, 3));
  } else {
    const Precision precision = Precision::read(FieldReader(witness.data).read_field());
    const DoughnutAbstraction abstraction(level, rules, state, precision);
    cells = precision.cells;
    for (int index = 0; index < state.doughnut_count; ++index) {
      if ((precision.doughnuts >> index & 1) != 0)
        tracked |= Board::from_cell(state.doughnut_cells[index]);
    }
    for (int index = 0; index < state.mole_count; ++index) {
      if (abstraction.is_mole_tracked(index)) moles += static_cast<char>(index);
    }
    for (std::size_t index = 0; index < abstraction.get_zones().size(); ++index) {
      add_zone(abstraction.get_zones()[index], index);
    }
  }
  for (const std::string& part :
       {encode_cell_board(cells), encode_cell_board(tracked), moles, zones})
    out.write_blob(part);
}

}  // namespace arcsolve::wa30
