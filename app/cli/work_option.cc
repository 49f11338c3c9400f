#include "app/cli/work_option.h"

#include <cstdlib>
#include <print>
#include <set>

#include "app/cli/option_types.h"
#include "app/cli/output_options.h"
#include "portfolio/search_paths.h"
#include "solver/core/files.h"
#include "solver/core/text.h"
#include "solver/disk/communicator.h"

namespace arcsolve::cli {
namespace {

std::filesystem::path create_temporary_directory() {
  std::string path = std::filesystem::temp_directory_path() / "arcsolve-XXXXXX";
  if (mkdtemp(path.data()) == nullptr) throw_errno_error(path, "create");
  return path;
}

}  // namespace

WorkDirectoryOption::~WorkDirectoryOption() {
  std::error_code ignored;
  if (temporary_root_) std::filesystem::remove_all(*temporary_root_, ignored);
}

void WorkDirectoryOption::add_to(CLI::App& parser) {
  add_path_option(parser, "--work-dir", root_, "DIR",
                  "Search on disk, past the memory limit. The same command resumes there");
}

void WorkDirectoryOption::resolve_paths(std::span<const std::string> inputs,
                                        Communicator* communicator, PathGuard& guard) {
  communicator_ = communicator;
  if (!root_ && communicator == nullptr) return;
  if (!root_) {
    if (std::ssize(communicator->get_local_ranks()) < communicator->get_rank_count()) {
      throw InputError(
          "ranks on several machines need --work-dir, on a file system that they share");
    }
    temporary_root_ = create_temporary_directory();
  }
  const std::filesystem::path root = temporary_root_.value_or(root_.value_or(""));
  paths_ = inputs.size() > 1 ? make_entry_paths(root, inputs, "", guard) : std::vector{root};
  for (const std::filesystem::path& path : std::set(paths_.begin(), paths_.end())) {
    guard.add_output_directory(path, kWorkDirectoryEntries, "--work-dir");
  }
  for (std::size_t index = 0; root_ && inputs.size() > 1 && index < inputs.size(); ++index) {
    std::println(stderr, "{}: the work directory is {}", escape_control_characters(inputs[index]),
                 escape_control_characters(paths_[index].string()));
  }
}

void WorkDirectoryOption::configure_search(std::size_t input_index, SearchOptions& options) const {
  if (!paths_.empty()) options.work_dir = paths_.at(input_index);
  options.ranks = communicator_;
}

}  // namespace arcsolve::cli
