// The data of the witness kinds that contain nested witnesses. docs/proofs.md specifies their
// fields. Each read() throws InputError if the data is malformed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/verdict.h"
#include "solver/core/game.h"

namespace arcsolve {

// The data of a kClosedStates witness.
struct ClosedStatesData {
  std::string_view nodes;
  std::vector<std::uint32_t> choices;  // by state: 0, or a 1-based index into `witnesses`
  std::vector<Witness> witnesses;

  static ClosedStatesData read(std::string_view data);
  [[nodiscard]] std::string write() const;

  // Returns null unless the state is claimed to be a dead end.
  [[nodiscard]] const Witness* get_state_witness(std::size_t state_index) const {
    return choices[state_index] == 0 ? nullptr : &witnesses[choices[state_index] - 1];
  }
};

// The data of a kAlways witness.
struct AlwaysData {
  std::string expression;
  int cost_bound = kForever;
  Witness witness;

  static AlwaysData read(std::string_view data);
  [[nodiscard]] std::string write() const;
};

}  // namespace arcsolve
