// The input selects a valid certificate and mutates its chunks, whose checksums are then
// recomputed. Any claim that the checker accepts must still be true.
#include "app/api/check.h"
#include "app/api/solve.h"
#include "checker/core/certificate.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/fuzz/samples.h"

namespace arcsolve::fuzzing {
namespace {

struct Chunk {
  std::string tag;
  std::uint32_t id;
  std::string contents;
};

struct SeedCertificate {
  const Sample* sample;
  std::vector<Chunk> chunks;
};

std::vector<SeedCertificate> make_seed_certificates(const std::string& path) {
  SearchOptions options;
  options.limits.threads = 1;
  options.certificate = path;
  std::vector<SeedCertificate> seeds;
  for (const Sample& sample : get_samples()) {
    for (const Algorithm algorithm : {Algorithm::kAuto, Algorithm::kBfs, Algorithm::kAstar}) {
      const Solution solution = solve(sample.level, options, algorithm);
      require_property(solution.certified_bound.has_value(), "each sample gets a certificate");
      Effort effort(make_fuzz_limits());
      const ChunkReader file(path, kCertificateFormat, effort);
      SeedCertificate& seed = seeds.emplace_back(SeedCertificate{&sample});
      for (const ChunkReader::Chunk& chunk : file.get_chunks()) {
        seed.chunks.push_back({{chunk.tag.begin(), chunk.tag.end()}, chunk.id, file.read(chunk)});
      }
    }
  }
  return seeds;
}

void mutate_chunks(std::vector<Chunk>& chunks, const std::vector<Chunk>& donor, FuzzInput& input) {
  const auto chunk = chunks.begin() + input.consume_index(chunks.size());
  switch (input.consume_index(10)) {
    case 0:
      chunk->id += input.consume_index(256) - 128;
      break;
    case 1:
      chunk->tag = input.pick_element(donor).tag;
      break;
    case 2:
      chunks.insert(chunk, input.pick_element(donor));
      break;
    case 3:
      if (chunks.size() > 1) chunks.erase(chunk);
      break;
    case 4:
      chunk->contents.resize(input.consume_index(2 * chunk->contents.size() + 9));
      break;
    default:
      mutate_bytes(chunk->contents, input);
  }
}

}  // namespace

void fuzz_one_input(FuzzInput input) {
  static const testing::TemporaryDirectory directory;
  static const std::string path = directory / "fuzzed.cert";
  static const std::vector<SeedCertificate> seeds = make_seed_certificates(path);

  auto [sample, chunks] = input.pick_element(seeds);
  const bool corrupts_container = input.consume_index(16) == 1;
  while (!corrupts_container && !input.empty()) {
    mutate_chunks(chunks, input.pick_element(seeds).chunks, input);
  }
  ChunkWriter writer(path, kCertificateFormat);
  for (const auto& [tag, id, contents] : chunks) {
    std::string encoded = encode_chunk(tag, id, contents);
    if (!input.empty()) mutate_bytes(encoded, input);
    writer.write(encoded);
  }
  writer.commit();

  if (check_certificate(sample->level, path, make_fuzz_limits()).status != Validity::kValid) return;
  Effort effort;
  const CertificateHeader header = Certificate(path, effort).get_header();
  require_property(sample->optimal_cost == kForever || header.cost_bound < sample->optimal_cost,
                   "a valid certificate's bound is true");
}

}  // namespace arcsolve::fuzzing
