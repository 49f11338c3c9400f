// The first byte selects a level. The remaining bytes are an invariant, which must not be accepted
// if the level is solvable.
#include "app/api/check.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/samples.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  const auto& [level, optimal_cost] = input.pick_element(get_samples());
  const Verdict verdict = check_invariant(level, input.get_remaining_bytes(), make_fuzz_limits());
  require_property(verdict.status != Validity::kValid || optimal_cost == kForever,
                   "a valid invariant is true");
}

}  // namespace arcsolve::fuzzing
