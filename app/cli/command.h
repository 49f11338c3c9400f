// The interface of a subcommand. Each subcommand's source file registers it.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace arcsolve::cli {

enum ExitStatus : std::uint8_t { kYes = 0, kNo = 1, kBadInput = 2, kUndecided = 3 };

// Combines the statuses of two inputs, with the precedence kBadInput, kUndecided, kNo, kYes.
constexpr ExitStatus combine_statuses(ExitStatus first, ExitStatus second) {
  for (const ExitStatus status : {kBadInput, kUndecided, kNo}) {
    if (first == status || second == status) return status;
  }
  return kYes;
}

class Command {
 public:
  virtual ~Command() = default;

  // Binds the command's arguments to its members. `parser` outlives the call to run().
  virtual void add_options(CLI::App& parser) = 0;
  // Called once, after `parser` has assigned the members.
  virtual ExitStatus run() = 0;
};

struct RegisteredCommand {
  int sort_key;  // orders the list of commands in --help
  std::string name;
  std::string summary;
  std::unique_ptr<Command> command;
};

// Sorted by sort_key.
std::vector<RegisteredCommand>& get_commands();

// Returns true, so that it can initialize a namespace-scope constant.
bool register_command(RegisteredCommand command);

}  // namespace arcsolve::cli
