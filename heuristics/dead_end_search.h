// A search of the concrete states that does not expand those that static analysis proves
// unsolvable.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "checker/core/witness_data.h"
#include "heuristics/core/level_graph.h"
#include "heuristics/core/refinement.h"
#include "heuristics/core/verified_witness.h"

namespace arcsolve {

class DeadEndSearch {
 public:
  enum Status : std::uint8_t { kRunning, kClosed, kWon, kStateLimitReached };

  // Static analysis is applied only to the first `max_analysed_states` states.
  DeadEndSearch(const Position& position, std::size_t max_states, int max_analysed_states,
                Effort& effort);

  [[nodiscard]] Status get_status() const { return status_; }
  // Expands or prunes one batch of states, unless the search has ended.
  Status step();

  // Requires status kClosed. `refiner`, which may be null, provides the explanation.
  [[nodiscard]] std::optional<VerifiedWitness> make_witness(const Refiner* refiner);

 private:
  Status expand_batch();
  std::uint32_t find_witness_id(StateId id);
  [[nodiscard]] Explanation make_explanation(const Refiner* refiner) const;

  const Position& position_;
  std::size_t max_states_;
  int max_analysed_states_;
  Effort& effort_;
  LevelGraph graph_;
  Status status_ = kRunning;
  ClosedStatesData data_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> witness_ids_;  // by kind and data
  std::optional<std::pair<StateId, VerifiedWitness>> example_;
};

}  // namespace arcsolve
