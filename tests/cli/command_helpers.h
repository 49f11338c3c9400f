// Runs the command and parses its output.
#pragma once

#include <doctest/doctest.h>

#include <format>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "solver/core/text.h"
#include "tests/support/fixtures.h"

namespace arcsolve::testing {

using Json = nlohmann::json;
using StringList = std::vector<std::string>;

inline std::string get_example_path(std::string_view name) {
  return std::format("{}/examples/{}.toml", ARCSOLVE_SOURCE_DIR, name);
}

inline std::vector<Json> parse_json_lines(const std::string& text) {
  std::vector<Json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(Json::parse(line));
  return lines;
}

// Appends --json to `arguments`, and requires the exit status `expected_status`.
inline std::vector<Json> run_for_json_lines(StringList arguments, int expected_status = 0) {
  arguments.emplace_back("--json");
  const CommandResult result = run_arcsolve(arguments);
  INFO(std::format("arcsolve {}\n{}{}", join_items(arguments, " "), result.out, result.err));
  REQUIRE(result.status == expected_status);
  return parse_json_lines(result.out);
}

inline Json run_for_json(const StringList& arguments, int expected_status = 0) {
  const std::vector<Json> lines = run_for_json_lines(arguments, expected_status);
  REQUIRE(lines.size() == 1);
  return lines[0];
}

inline std::string format_plan(const Json& solution) {
  return join_items(solution.at("actions").get<StringList>(), " ");
}

// Runs `script` with bash in `directory`, with `arcsolve` on the PATH. Kills it after 60 seconds.
inline CommandResult run_shell_script(const TemporaryDirectory& directory,
                                      const std::string& script) {
  return run_program({"timeout", "-s", "KILL", "60", "bash", "-c",
                      R"(PATH="${0%/*}:$PATH"; cd "$1" || exit; )" + script, ARCSOLVE_COMMAND,
                      directory / ""});
}

// Checks for exit status 2, an empty stdout, and `expected_message` in stderr.
inline void check_input_error(const StringList& arguments, std::string_view expected_message) {
  const CommandResult result = run_arcsolve(arguments);
  INFO(std::format("arcsolve {}\n{}", join_items(arguments, " "), result.err));
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK(contains(result.err, expected_message));
}

}  // namespace arcsolve::testing
