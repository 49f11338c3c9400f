#include "app/cli/command.h"

#include <algorithm>
#include <utility>

namespace arcsolve::cli {

std::vector<RegisteredCommand>& get_commands() {
  static std::vector<RegisteredCommand> commands;
  return commands;
}

bool register_command(RegisteredCommand command) {
  std::vector<RegisteredCommand>& commands = get_commands();
  commands.insert(
      std::ranges::upper_bound(commands, command.sort_key, {}, &RegisteredCommand::sort_key),
      std::move(command));
  return true;
}

}  // namespace arcsolve::cli
