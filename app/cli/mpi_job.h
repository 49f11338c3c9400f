// Searches under an MPI launcher. MPI is loaded only when a launcher started the process.
#pragma once

#include <string>
#include <vector>

#include "app/cli/command.h"
#include "solver/core/abseil.h"
#include "solver/core/effort.h"
#include "solver/disk/communicator.h"

namespace arcsolve::cli {

// The command and inputs of one process.
struct JobRequest {
  const CLI::App& parser;  // the subcommand's parser, after parsing
  std::vector<std::string> inputs;
  std::string after_actions;
  bool has_work_directory = false;
};

// If all ranks have the same `request`, calls `run_command` on rank 0 and runs the worker loop on
// the others. Otherwise, or without a launcher or MPI, each process calls it with a null
// communicator. With several ranks, the defaults in `limits` become this rank's fraction of its
// machine's cores and memory.
ExitStatus run_job(const JobRequest& request, Limits& limits,
                   absl::FunctionRef<ExitStatus(Communicator*)> run_command);

}  // namespace arcsolve::cli
