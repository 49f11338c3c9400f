// The input is a recording, optionally gzip-compressed. The placeholder FRAME expands to a valid
// frame, which the fuzzer would never generate.

#include <format>

#include "app/api/grade.h"
#include "solver/core/text.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/fixtures.h"

namespace arcsolve::fuzzing {

void fuzz_one_input(FuzzInput input) {
  static const testing::TemporaryDirectory directory;
  static const std::string frame = [] {
    std::vector<std::string> rows;
    for (const auto& row : load_level("m0r0-1").frame()) {
      rows.push_back(std::format("[{}]", join_items(row, ",")));
    }
    return join_items(rows, ",");
  }();
  constexpr std::string_view kFramePlaceholder = "FRAME";
  std::string text(input.get_remaining_bytes());
  for (std::size_t offset = 0;
       (offset = text.find(kFramePlaceholder, offset)) != std::string::npos;) {
    text.replace(offset, kFramePlaceholder.size(), frame);
  }
  GradeOptions options;
  options.totals_only = true;
  options.search.limits = make_fuzz_limits();
  const Report report = grade(directory.write("run.jsonl", text), options);
  require_property(report.score >= 0 && report.score <= 100, "a score is a percentage");
}

}  // namespace arcsolve::fuzzing
