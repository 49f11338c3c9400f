#include "app/cli/mpi_job.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <format>
#include <memory>
#include <string>
#include <vector>

#include "app/cli/interrupts.h"
#include "app/cli/output.h"
#include "portfolio/coordinator.h"
#include "portfolio/rank_limits.h"
#include "solver/core/abseil.h"
#include "solver/core/error.h"
#include "solver/core/files.h"
#include "solver/core/machine.h"
#include "solver/core/text.h"

namespace arcsolve::cli {
namespace {

// Whether an MPI launcher started this process, and may have started others with it.
bool may_have_other_ranks() {
  // Open MPI's launcher sets OMPI_COMM_WORLD_SIZE, and PMI launchers set PMI_SIZE. PMIx has no size
  // variable. Slurm also sets its variables without MPI, so they are read only with PMIx.
  std::vector size_variables = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};
  const bool has_pmix = !get_environment_variable("PMIX_RANK").empty();
  if (has_pmix) size_variables.append_range(std::array{"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"});
  for (const char* name : size_variables) {
    if (int size = 0; absl::SimpleAtoi(get_environment_variable(name), &size)) return size > 1;
  }
  return has_pmix;
}

// Whether this program, and no other, is on the command line of Open MPI's mpirun.
bool is_only_mpirun_program() {
  if (get_environment_variable("OMPI_NUM_APP_CTX") != "1") return false;
  // Version 4 gives the file name. Version 5 gives the path as typed, up to its first space.
  const std::string command = get_environment_variable("OMPI_COMMAND");
  if (std::filesystem::path(command).filename() == get_program_name()) return true;
  const std::string command_line =
      std::format("{} {}", command, get_environment_variable("OMPI_ARGV"));
  std::error_code error;
  for (auto end = command_line.find(' '); end != std::string::npos;
       end = command_line.find(' ', end + 1)) {
    if (std::filesystem::equivalent(command_line.substr(0, end), get_program_path(), error))
      return true;
  }
  return false;
}

// MPI initialization blocks until every rank calls it, and succeeds only once per rank, so a task
// that a script starts must not initialize MPI by default. A work directory opts in, as does mpirun
// with this program as its only one.
bool should_initialize_mpi(const JobRequest& request) {
  return may_have_other_ranks() && (request.has_work_directory || is_only_mpirun_program());
}

// Loads the MPI module and initializes MPI. If loading fails, prints the cause and returns null.
std::unique_ptr<Communicator> load_mpi_communicator() {
  std::string cause = "this arcsolve was built without MPI";
  const std::filesystem::path program_directory = get_program_path().parent_path();
  for (const std::filesystem::path& directory :
       {program_directory, program_directory / ARCSOLVE_MODULE_DIR}) {
    const std::filesystem::path path = directory / "arcsolve-mpi.so";
    if (!std::filesystem::exists(path)) continue;
    // MPI's own plug-ins need its symbols.
    void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* const entry_point = module == nullptr ? nullptr : dlsym(module, "arcsolve_join_ranks");
    if (entry_point != nullptr)
      return std::unique_ptr<Communicator>(reinterpret_cast<Communicator* (*)()>(entry_point)());
    cause = dlerror();
  }
  report_error(cause + ", so this process runs without MPI");
  return nullptr;
}

// Serializes the current directory and the command line, except for the per-rank resource limits.
std::string serialize_request(const JobRequest& request) {
  std::error_code error;
  std::vector<std::string> fields = {std::filesystem::current_path(error),
                                     request.parser.get_name(), request.after_actions};
  for (const CLI::Option* option : request.parser.get_options()) {
    const std::string name = option->get_name();
    if (name == "--threads" || name == "--memory-limit") continue;
    fields.push_back(name);
    fields.append_range(option->results());
  }
  return std::format("{}", fields);
}

// Returns the hashes of the input files. A pipe can be read only once, so it yields a value that is
// unique to `rank`.
std::string hash_input_files(const JobRequest& request, int rank) {
  constexpr std::size_t kMaxInputBytes = std::size_t{16} << 20;
  std::string hashes;
  for (const std::string& input : request.inputs) {
    std::error_code error;
    if (!std::filesystem::exists(input, error)) continue;
    try {
      if (input != "/dev/stdin" && std::filesystem::is_regular_file(input, error)) {
        hashes += std::format("{} ", std::hash<std::string>()(read_file(input, kMaxInputBytes)));
        continue;
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the command reports it
    }
    return std::format("rank {}", rank);
  }
  return hashes;
}

// A rank on another machine need not have the input files, as rank 0 sends the level.
bool have_same_request(Communicator& communicator, const JobRequest& request) {
  const std::vector<std::string> requests = communicator.all_gather(serialize_request(request));
  const std::vector<std::string> hashes =
      communicator.all_gather(hash_input_files(request, communicator.get_rank()));
  return std::ranges::count(requests, requests[0]) == communicator.get_rank_count() &&
         std::ranges::all_of(hashes, [&](const std::string& rank_hashes) {
           return rank_hashes.empty() || rank_hashes == hashes[0];
         });
}

}  // namespace

ExitStatus run_job(const JobRequest& request, Limits& limits,
                   absl::FunctionRef<ExitStatus(Communicator*)> run_command) {
  const std::unique_ptr<Communicator> communicator =
      should_initialize_mpi(request) ? load_mpi_communicator() : nullptr;
  if (communicator == nullptr || communicator->get_rank_count() == 1) return run_command(nullptr);
  const bool is_shared_request = have_same_request(*communicator, request);
  fill_rank_limits(limits, *communicator, get_cpu_allocation(),
                   Effort({.threads = 1}).get_memory_limit());
  catch_interrupts();
  ExitStatus status = kYes;
  try {
    if (is_shared_request && communicator->get_rank() > 0) {
      report_error(std::format(
          "rank {} is a worker for rank 0, which prints the result ({}, {} MiB)",
          communicator->get_rank(), format_count(limits.threads, "thread"), limits.memory >> 20));
      limits.interrupted = was_interrupted;
      run_worker_loop(*communicator, limits);
      return status;
    }
    status = run_command(is_shared_request ? communicator.get() : nullptr);
    flush_output();
  } catch (const InputError& error) {
    report_error(error.what());
    status = get_failure_status();
  } catch (const std::exception& error) {
    // The ranks may be desynchronized. An exit without MPI_Finalize makes the launcher kill them.
    report_error(error.what());
    std::_Exit(kBadInput);
  }
  if (is_shared_request) {
    shut_down_workers(*communicator);
  } else {
    communicator->all_gather("");  // barrier: a launcher kills all tasks at the first nonzero exit
  }
  return status;
}

}  // namespace arcsolve::cli
