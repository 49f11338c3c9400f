#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <format>
#include <print>
#include <ranges>

#include "app/cli/command.h"
#include "app/cli/interrupts.h"
#include "app/cli/output.h"
#include "solver/core/error.h"
#include "solver/core/machine.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

void reject_unknown_command(std::string_view argument) {
  const auto names = get_commands() | std::views::transform(&RegisteredCommand::name);
  if (argument.starts_with('-') || std::ranges::contains(names, argument)) return;
  throw InputError(std::format("there is no command {}; there are {}", quote_truncated(argument),
                               join_items(names, ", ")));
}

// Reports the exception that is being handled, and returns the exit status for it.
ExitStatus report_exception() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
    return kUndecided;
  } catch (const std::exception& error) {
    report_error(error.what());
    return get_failure_status();
  } catch (...) {
    std::abort();
  }
}

// The JSON library allocates in its destructors, where std::bad_alloc terminates the program.
[[noreturn]] void handle_termination() {
  if (!std::current_exception()) std::abort();
  std::_Exit(report_exception());
}

ExitStatus run_program(int argc, char** argv) {
  CLI::App program("Shortest wins and unsolvability proofs for the ARC-AGI-3 games wa30 and m0r0.",
                   "arcsolve");
  program.set_version_flag("--version", "arcsolve " ARCSOLVE_VERSION);
  program.footer(
      "LEVEL is a built-in name such as wa30-3, or a TOML file.\n"
      "ACTIONS are words such as \"up up act\", or a file of them. - is standard input.\n"
      "Exit status: 0 yes, 1 no, 2 bad input, 3 undecided at a limit.");
  program.require_subcommand(0, 1);
  for (const RegisteredCommand& entry : get_commands()) {
    entry.command->add_options(*program.add_subcommand(entry.name, entry.summary));
  }
  if (argc > 1) reject_unknown_command(argv[1]);
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? kYes : kBadInput;
  }
  for (const RegisteredCommand& entry : get_commands()) {
    if (program.got_subcommand(entry.name)) return entry.command->run();
  }
  std::print(stderr, "{}", program.help());
  return kBadInput;
}

}  // namespace
}  // namespace arcsolve::cli

int main(int argc, char** argv) {
  using namespace arcsolve::cli;
  arcsolve::configure_allocator();
  std::set_terminate(handle_termination);
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // write() then fails with EFBIG
  try {
    const ExitStatus status = run_program(argc, argv);
    flush_output();
    return status;
  } catch (const std::exception&) {
    return report_exception();
  }
}
