// Runs Lean. Tests that use it are skipped unless `lean` is on the PATH.
#pragma once

#include <doctest/doctest.h>

#include <sstream>
#include <string>
#include <string_view>

#include "tests/support/fixtures.h"
#include "tests/support/verify.h"

namespace arcsolve::testing {

inline CommandResult run_lean(std::string_view text) {
  const TemporaryDirectory directory;
  return run_program({"lean", "-j1", "-M2048", directory.write("Test.lean", text)});
}

// Lean must print nothing but the theorems' axioms, and only the standard ones.
inline void check_accepted(std::string_view text, std::initializer_list<const char*> theorems) {
  const CommandResult result = run_lean(text);
  INFO(result.out, result.err);
  CHECK(result.status == 0);
  std::istringstream lines(result.out);
  std::string line;
  for (const char* theorem : theorems) {
    std::getline(lines, line);
    CHECK(line.starts_with(std::string("'Level.") + theorem + "' "));
    std::istringstream axioms(line.substr(std::min(line.find('['), line.size())));
    for (std::string axiom; axioms >> axiom;) {
      std::erase_if(axiom, [](char character) { return contains("[],", {&character, 1}); });
      CHECK((axiom == "propext" || axiom == "Classical.choice" || axiom == "Quot.sound"));
    }
  }
  CHECK_FALSE(std::getline(lines, line));
}

// The kernel must find a statement false: a file that merely fails to parse would prove nothing.
inline void check_rejected(std::string_view text) {
  const CommandResult result = run_lean(text);
  INFO(result.out, result.err);
  CHECK(result.status == 1);
  CHECK((contains(result.out, "proved that the proposition") ||
         contains(result.out, "(kernel) application type mismatch")));
  CHECK(contains(result.out, "sorryAx"));
}

// Returns `text` with the last occurrence of `from` replaced by `to`.
inline std::string replace_last(std::string text, std::string_view from, std::string_view to) {
  const std::size_t offset = text.rfind(from);
  REQUIRE(offset != std::string::npos);
  return text.replace(offset, from.size(), to);
}

}  // namespace arcsolve::testing
