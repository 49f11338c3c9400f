#include "tests/support/verify.h"

namespace arcsolve::testing {

bool has_lean() {
  static const bool kFound = run_program({"sh", "-c", "command -v lean"}).status == 0;
  return kFound;
}

CommandResult run_verify(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"env", "ARCSOLVE=" ARCSOLVE_COMMAND, ARCSOLVE_SOURCE_DIR "/scripts/verify"});
  return run_program(arguments);
}

CommandResult verify_certificate(const Position& start, const std::string& certificate,
                                 const std::string& action_prefix) {
  const TemporaryDirectory directory;
  return run_verify({directory.write("level.toml", start.to_level_toml()), certificate, "--rules",
                     std::string(to_string(start.rules())), "--after", action_prefix, "--budget",
                     start.budget() ? std::to_string(*start.budget()) : "none"});
}

}  // namespace arcsolve::testing
