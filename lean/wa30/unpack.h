// The parts of the evidence that lean/Verify/Wa30 reads.
#pragma once

#include <string>

#include "checker/core/verdict.h"
#include "games/wa30/level.h"
#include "lean/core/evidence.h"

namespace arcsolve::wa30 {

// `relaxed` says whether the records are those of the game's relaxed space.
void write_start(const Level& level, const State& start, bool relaxed, lean::EvidenceWriter& out);
void append_node(const Level& level, State state, bool relaxed, std::string& record);

// Writes the precision that Lean's abstraction needs to reproduce `witness`, which must be valid.
void write_precision(const Level& level, RuleSet rules, const State& state, const Witness& witness,
                     lean::EvidenceWriter& out);

// Writes the records, the heuristic's tables and the batches.
void write_states(const Level& level, const Position& position, const Certificate& certificate,
                  Effort& effort, lean::EvidenceWriter& out);

}  // namespace arcsolve::wa30
