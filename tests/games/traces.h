// Traces from the ARC Prize Foundation's own engine. traces.jsonl.gz is a sample of the reference
// data: one trace of each official level for each outcome, and up to 12 for each game and outcome
// on generated levels. All traces are used if the reference data is present.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "tests/support/fixtures.h"

namespace arcsolve::testing {

inline std::vector<nlohmann::json> load_engine_traces() {
  return read_json_lines(has_shared_data() ? get_shared_path("conformance/traces.jsonl.gz")
                                           : ARCSOLVE_SOURCE_DIR "/tests/games/traces.jsonl.gz");
}

}  // namespace arcsolve::testing
