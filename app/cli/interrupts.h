// Signals that stop searches and blocking reads, so that a command can print its partial result.
#pragma once

#include <initializer_list>

#include "app/cli/command.h"

namespace arcsolve::cli {

// Installs the handler for SIGINT, SIGTERM and `extra_signals`.
void catch_interrupts(std::initializer_list<int> extra_signals = {});
bool was_interrupted();

// Returns the exit status for an error: kUndecided after an interrupt, and otherwise kBadInput.
ExitStatus get_failure_status();

}  // namespace arcsolve::cli
