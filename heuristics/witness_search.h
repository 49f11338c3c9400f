// Searches for an unsolvability witness, cheapest kind first. docs/proofs.md lists the kinds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "heuristics/core/refinement.h"
#include "heuristics/core/verified_witness.h"
#include "heuristics/dead_end_search.h"

namespace arcsolve {

// Runs in short steps, so that other searches can be interleaved with it. It ends after a fixed
// amount of work or at the memory limit.
class WitnessSearch {
 public:
  WitnessSearch(const Position& position, Effort& effort) : position_(position), effort_(effort) {}

  [[nodiscard]] bool is_finished() const { return stage_ == Stage::kFinished; }
  [[nodiscard]] bool is_out_of_memory() const { return out_of_memory_; }
  // The first step runs the static analyses. A witness ends the search. May throw LimitReached.
  std::optional<VerifiedWitness> step();

 private:
  enum class Stage : std::uint8_t {
    kStaticAnalysis,
    kInitialSearch,
    kRefinement,
    kDeadEnds,
    kFinished
  };

  std::optional<VerifiedWitness> step_current_stage();
  void step_initial_search();
  std::optional<VerifiedWitness> step_refinement();
  std::optional<VerifiedWitness> step_dead_end_search();

  const Position& position_;
  Effort& effort_;
  Stage stage_ = Stage::kStaticAnalysis;
  bool out_of_memory_ = false;
  std::unique_ptr<Refiner> refiner_;
  std::optional<Refinement> refinement_;
  std::optional<DeadEndSearch> state_search_;
};

// Runs a WitnessSearch to completion.
std::optional<VerifiedWitness> find_witness(const Position& position, Effort& effort);

}  // namespace arcsolve
