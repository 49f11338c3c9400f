// The input corrupts an oracle's cache file, which must then be rejected or give correct bounds.
// Alternatively it mutates the records and recomputes the checksum, and the query must still
// return.
#include <filesystem>

#include "app/oracle/bounds_cache.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/samples.h"

namespace arcsolve::fuzzing {
namespace {

Answer query_positions(const Position& level, const std::filesystem::path& directory) {
  const SearchOptions options = {.limits = make_fuzz_limits(), .work_dir = directory};
  return Oracle(level, false).query_positions({&level, 1}, options).at(0);
}

void mutate_records(const std::filesystem::path& path, FuzzInput& input) {
  Effort effort;
  const ChunkReader original(path, BoundsCache::kFormat, effort);
  std::string records = original.read(original.get_chunks("DIST").at(0));
  while (!input.empty()) mutate_bytes(records, input);
  ChunkWriter writer(path, BoundsCache::kFormat);
  writer.write(encode_chunk("LEVL", 0, original.read(original.get_chunks("LEVL").at(0))));
  writer.write(encode_chunk("DIST", 0, records));
  writer.commit();
}

}  // namespace

void fuzz_one_input(FuzzInput input) {
  static const testing::TemporaryDirectory directory;
  const Sample& sample = input.pick_element(get_samples());
  const std::filesystem::path original =
      BoundsCache::make_file_path(directory / "original", sample.level);
  const std::filesystem::path copy = BoundsCache::make_file_path(directory / "copy", sample.level);
  if (!exists(original)) query_positions(sample.level, directory / "original");

  const bool recomputes_checksum = input.consume_index(2) == 1;
  std::string bytes = read_file(original, 1 << 24);
  while (!recomputes_checksum && !input.empty()) mutate_bytes(bytes, input);
  write_file(copy, bytes);
  if (recomputes_checksum) mutate_records(copy, input);
  const Bounds distance = query_positions(sample.level, directory / "copy").distance;
  require_property(recomputes_checksum || (distance.lower <= sample.optimal_cost &&
                                           sample.optimal_cost <= distance.upper),
                   "kept work gives the true answer");
}

}  // namespace arcsolve::fuzzing
