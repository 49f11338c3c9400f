#include "portfolio/work_directory.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <utility>

#include "games/action_list.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifestName = "manifest";
constexpr std::string_view kTablesName = "tables";
constexpr std::string_view kTableTag = "TABL";

// Covers the executable, and the buffers that Effort does not track.
constexpr std::size_t kUntrackedMemoryBytes = std::size_t{24} << 20;

std::vector<fs::path> list_directory_entries(const fs::path& directory) {
  std::error_code error;
  const fs::directory_iterator entries(directory, error);
  errno = error.value();
  if (error) throw_errno_error(directory, "read");
  return {begin(entries), end(entries)};
}

fs::path require_work_directory_path(fs::path directory) {
  if (directory.empty()) throw InputError("the work directory's path is empty");
  return directory;
}

}  // namespace

WorkDirectory::WorkDirectory(const SearchOptions& options, std::string task_description,
                             const Position& position, Domain& domain, Effort& effort)
    : path_(require_work_directory_path(options.work_dir.value())),
      task_description_(std::move(task_description)),
      domain_(domain),
      effort_(effort),
      coordinator_(options.ranks, position, options.heuristic, path_, domain, effort),
      manifest_{.subject = make_subject(position), .heuristic = options.heuristic},
      untracked_memory_(effort) {
  create_directory_tree(path_);
  if (!fs::exists(path_ / kManifestName)) {
    require_own_or_empty();
  } else {
    // Before locking, so that a rejected directory gets no lock file.
    read_and_validate_manifest(position, options.heuristic);
  }
  lock_.emplace(path_, 0);
  if (fs::exists(path_ / kManifestName)) read_and_validate_manifest(position, options.heuristic);
  manifest_.task_description = task_description_;
}

void WorkDirectory::throw_input_error(std::string_view cause) const {
  throw InputError(std::format("{}: {}", format_path(path_), cause));
}

void WorkDirectory::require_own_or_empty() const {
  for (const fs::path& entry : list_directory_entries(path_)) {
    const std::string name = entry.filename();
    if (name != DirectoryLock::kFileName && name != kManifestName && name != "lost+found" &&
        !AtomicFile::is_temporary_file(entry)) {
      throw_input_error(
          std::format("not a work directory, or a damaged one: it holds {} but no manifest",
                      quote_truncated(name)));
    }
  }
}

void WorkDirectory::read_and_validate_manifest(const Position& position,
                                               const std::string& heuristic) {
  const fs::path path = path_ / kManifestName;
  manifest_ = read_manifest(path);
  if (const auto mismatch = find_subject_mismatch(manifest_.subject, position)) {
    throw_input_error("the work directory is for " + *mismatch);
  }
  if (manifest_.heuristic != heuristic) {
    throw_input_error("the work directory is for the heuristic " +
                      quote_truncated(manifest_.heuristic));
  }
  if (manifest_.iteration && manifest_.task_description != task_description_) {
    throw_input_error(
        std::format("the work directory holds another search, which is unfinished: {}",
                    escape_control_characters(manifest_.task_description)));
  }
  const Position start = position.with_budget(std::nullopt);
  plan_ = parse_actions(start, manifest_.plan, format_path(path));
  if (!plan_.empty() && start.after(plan_).outcome() != Outcome::kWon) {
    throw_input_error("the checkpoint is damaged: its plan does not win");
  }
}

void WorkDirectory::update_best_plan(const std::vector<Action>& plan) {
  if (plan.empty() || (!plan_.empty() && plan_.size() <= plan.size())) return;
  plan_ = plan;
  manifest_.plan = to_words(plan);
}

void WorkDirectory::load() {
  domain_.set_bound_revision(manifest_.bound_revision);
  const ChunkLog tables = {path_ / kTablesName};
  std::vector<std::pair<ChunkLog, CommittedExtent>> logs = {{tables, manifest_.tables}};
  for (int partition = 0; partition < kPartitionCount; ++partition) {
    if (const auto& proof = manifest_.proof; proof && partition < std::ssize(proof->files)) {
      logs.emplace_back(get_files(proof->iteration_id).get_states_log(partition),
                        proof->files[partition]);
    }
    if (manifest_.iteration) {
      const IterationRecord* const record = &manifest_.iteration->record;
      const IterationFiles files = get_files(record->id);
      logs.emplace_back(files.get_states_log(partition),
                        record->partitions[partition].states_extent);
      logs.emplace_back(files.get_spill_log(partition), record->partitions[partition].spill_extent);
    }
  }
  effort_.parallel_for(logs.size(), [&](std::size_t job, int /*worker*/) {
    verify_log(logs[job].first, logs[job].second, effort_);
  });
  for (LogReader log(tables, 0, manifest_.tables.bytes); log.read_next(); ++saved_table_count_) {
    if (!domain_.import_table(log.decode_contents())) log.fail("is not a table of this game");
  }
  untracked_memory_.set_bytes(std::min(kUntrackedMemoryBytes, effort_.get_memory_limit() / 4));
  // A directory that holds files must have a manifest.
  if (!fs::exists(path_ / kManifestName)) save();
  remove_unreferenced_files();
}

void WorkDirectory::save() {
  const std::vector<std::string_view> tables = domain_.get_learned_tables();
  if (saved_table_count_ < tables.size()) {
    const ChunkLog log = {path_ / kTablesName};
    CommittedExtent extent = manifest_.tables;
    for (const std::string_view table : std::span(tables).subspan(saved_table_count_)) {
      log.append(extent, encode_chunk(kTableTag, 0, table));
    }
    log.sync();
    manifest_.tables = extent;
    saved_table_count_ = tables.size();
  }
  write_manifest(path_ / kManifestName, manifest_);
  OpenFile(path_, O_RDONLY).sync();
  remove_unreferenced_files();
}

// Removes only an iteration's own files, and only from directories that the manifest lists.
void WorkDirectory::remove_unreferenced_files() {
  std::erase_if(manifest_.owned_directory_ids, [&](int iteration_id) {
    const bool in_use = (manifest_.proof && manifest_.proof->iteration_id == iteration_id) ||
                        (manifest_.iteration && manifest_.iteration->record.id == iteration_id);
    if (!in_use) get_files(iteration_id).remove();
    return !in_use;
  });
}

// The manifest lists the directory before it is created, so that a crash cannot leak it.
int WorkDirectory::add_iteration() {
  int& iteration_id = manifest_.last_iteration_id;
  for (++iteration_id; fs::exists(fs::symlink_status(get_files(iteration_id).get_directory()));)
    ++iteration_id;
  manifest_.owned_directory_ids.push_back(iteration_id);
  write_manifest(path_ / kManifestName, manifest_);
  create_directory_tree(get_files(iteration_id).get_directory());
  return iteration_id;
}

Communicator& WorkDirectory::dispatch_to_ranks(const IterationRecord& record) {
  // The other ranks need only the table choice of the layer being built.
  coordinator_.dispatch_iteration(
      {record, *space_, {choices_->end() - (choices_->empty() ? 0 : 1), choices_->end()}});
  return coordinator_.get_communicator();
}

void WorkDirectory::save_iteration(const IterationRecord& record) {
  manifest_.iteration = {record, *space_, *choices_};
  on_iteration_saved();
}

}  // namespace arcsolve
