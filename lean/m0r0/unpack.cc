#include "lean/m0r0/unpack.h"

#include <bit>
#include <string>

#include "checker/core/closed_set.h"
#include "checker/core/fields.h"
#include "checker/m0r0/abstraction.h"
#include "checker/m0r0/spaces.h"

namespace arcsolve::m0r0 {
namespace {

// Lean indexes only the colours that have doors.
int encode_closed_colours(const Level& level, DoorColourMask open) {
  int closed = 0;
  for (int colour = static_cast<int>(kDoorGlyphs.size()) - 1; colour >= 0; --colour) {
    if ((level.door_colours >> colour & 1) != 0) closed = closed << 1 | (~open >> colour & 1);
  }
  return closed;
}

void write_marks(const State& state, unsigned mark_mask, lean::EvidenceWriter& out) {
  mark_mask &= (1U << state.mark_count) - 1;
  out.write_uint(std::popcount(mark_mask));
  for (; mark_mask != 0; mark_mask &= mark_mask - 1) {
    out.write_uint(state.mark_cells[std::countr_zero(mark_mask)]);
  }
}

}  // namespace

// Lean builds this game's start node itself.
void write_start(const Level& /*level*/, const State& /*start*/, bool /*relaxed*/,
                 lean::EvidenceWriter& /*out*/) {}

void append_node(const Level& level, State state, bool /*relaxed*/, std::string& record) {
  for (const CellIndex cell_index : {state.direct, state.mirror, state.selected}) {
    lean::append_uint16(record, cell_index);
  }
  lean::append_uint16(record, encode_closed_colours(level, state.open_doors));
  for (const CellIndex mark : state.get_marks()) lean::append_uint16(record, mark);
}

void write_precision(const Level& level, RuleSet /*rules*/, const State& state,
                     const Witness& witness, lean::EvidenceWriter& out) {
  const Precision precision = witness.kind == kClosedSet
                                  ? Precision::read(FieldReader(witness.data).read_field())
                                  : Precision{};
  write_marks(state, precision.marks, out);
  write_marks(level.start, precision.initial_marks, out);
}

void write_states(const Level& level, const Position& position, const Certificate& certificate,
                  Effort& effort, lean::EvidenceWriter& out) {
  const Game game(level, position.rules());
  const lean::ListedStates listed(certificate, SingleStateSpace<Game>(game, position), effort);
  listed.write_records(out, [&](const AnyKey& key, std::string& record) {
    append_node(level, game.unpack(key.data()), false, record);
  });
  const ChunkReader& file = certificate.get_file();
  if (const std::string square_pdb = file.read_single(kSquarePdbTag); !square_pdb.empty()) {
    out.begin_section(lean::SectionTag::kBound);
    out.write_blob(square_pdb);
    out.write_blob(file.read_single(kPushPdbTag));
  }
  lean::write_batch_without_hints(out, listed.get_state_count());
}

}  // namespace arcsolve::m0r0
