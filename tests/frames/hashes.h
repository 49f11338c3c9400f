#pragma once

#include <string>
#include <string_view>

#include "tests/support/fixtures.h"

namespace arcsolve::testing {

// Returns a line for each frame of 4,096 bytes in `pixels`: the first 16 hex digits of its SHA-256.
inline std::string hash_frames(std::string_view pixels) {
  const TemporaryDirectory directory;
  return run_program(
             {"python3", "-c",
              "import hashlib, sys\n"
              "with open(sys.argv[1], 'rb') as file:\n"
              "    while frame := file.read(4096): print(hashlib.sha256(frame).hexdigest()[:16])",
              directory.write("frames", pixels)})
      .out;
}

}  // namespace arcsolve::testing
