// The input corrupts the work directory of an interrupted search, which must then be rejected or
// resume to the optimal cost. Alternatively it mutates the manifest, recomputes the checksum and
// reads it.
#include <algorithm>
#include <filesystem>

#include "portfolio/manifest.h"
#include "portfolio/search_task.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/samples.h"

namespace arcsolve::fuzzing {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxCheckpointFileBytes = 1 << 24;

// Returns the optimal cost, or kForever if no plan was found. Interrupts the search once its lower
// bound reaches `stop_at_lower_bound`.
int search_on_disk(const Sample& sample, const fs::path& directory, int stop_at_lower_bound) {
  SearchOptions options = {.limits = {.threads = 1}, .work_dir = directory};
  options.on_progress = [&](const Progress& progress) {
    if (progress.lower_bound >= stop_at_lower_bound) throw LimitReached(Limit::kInterrupt);
  };
  const Solution solution = make_solution(
      run_task(sample.level, {.algorithm = Algorithm::kBfs, .max_table_keys = 1}, options));
  return solution.actions.empty() ? kForever : static_cast<int>(solution.actions.size());
}

std::vector<fs::path> create_interrupted_checkpoint(const Sample& sample,
                                                    const fs::path& directory) {
  search_on_disk(sample, directory, 3);
  require_property(read_manifest(directory / "manifest").iteration.has_value(),
                   "an iteration is on disk");
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(directory));
  }
  std::ranges::sort(files);
  return files;
}

void read_mutated_manifest(const fs::path& path, FuzzInput& input) {
  Effort effort;
  const ChunkReader original(path, kCheckpointFormat, effort);
  std::string text = original.read(original.get_chunks().at(0));
  while (!input.empty()) mutate_bytes(text, input);
  ChunkWriter writer(path, kCheckpointFormat);
  writer.write(encode_chunk("MANI", 0, text));
  writer.commit();
  read_manifest(path);
}

}  // namespace

void fuzz_one_input(FuzzInput input) {
  static const testing::TemporaryDirectory directory;
  static const Sample& sample = get_samples().at(5);
  static const std::vector<fs::path> files =
      create_interrupted_checkpoint(sample, directory / "original");

  const fs::path copy = directory / "copy";
  fs::remove_all(copy);
  fs::copy(directory / "original", copy, fs::copy_options::recursive);
  if (input.consume_index(2) == 1) return read_mutated_manifest(copy / "manifest", input);
  while (!input.empty()) {
    const fs::path path = copy / input.pick_element(files);
    std::string bytes = read_file(fs::path(directory / "original") / input.pick_element(files),
                                  kMaxCheckpointFileBytes);
    const int mutation_kind = input.consume_index(4);
    if (mutation_kind > 0 && fs::exists(path)) bytes = read_file(path, kMaxCheckpointFileBytes);
    if (mutation_kind == 1) mutate_bytes(bytes, input);
    if (mutation_kind == 2) bytes.resize(input.consume_index(2 * bytes.size() + 1));
    write_file(path, bytes);
    if (mutation_kind == 3) fs::remove(path);
  }
  require_property(search_on_disk(sample, copy, kForever + 1) == sample.optimal_cost,
                   "a resumed search gives the true answer");
}

}  // namespace arcsolve::fuzzing
