#include "lean/core/evidence.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <format>
#include <limits>

#include "solver/core/error.h"

namespace arcsolve::lean {
namespace {

// Lean's bytes per record besides the node: the remaining cost, and the hash table's overhead.
constexpr std::size_t kRecordOverhead = 14;

}  // namespace

void EvidenceWriter::write_uint(std::uint64_t value) {
  if (value > std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(std::format(
        "the certificate is too large for Lean's checker: {} does not fit in 32 bits", value));
  }
  const auto value32 = static_cast<std::uint32_t>(value);
  write_bytes({reinterpret_cast<const char*>(&value32), sizeof value32});
}

void EvidenceWriter::write_blob(std::string_view contents) {
  write_uint(contents.size());
  write_bytes(contents);
}

void EvidenceWriter::write_bytes(std::string_view contents) {
  if (!contents.empty() && std::fwrite(contents.data(), contents.size(), 1, file_) != 1) {
    throw InputError("cannot write the evidence");
  }
}

ListedStates::ListedStates(const Certificate& certificate, const LevelSpace& space, Effort& effort)
    : certificate_(certificate),
      layout_(space.get_layout()),
      start_(space.start()),
      memory_limit_(effort.get_memory_limit()),
      layers_(certificate.list_key_layers(layout_, Certificate::Depths::kKept)) {
  for (const auto& [depth, layer] : layers_) key_count_ += layer.key_count;
  const std::vector<Certificate::Chunk> chunks = certificate.get_key_chunks();
  std::atomic<std::uint64_t> state_count = 0;
  effort.parallel_for(chunks.size(), [&](std::size_t job, int /*worker*/) {
    const std::vector<Word> keys = certificate.read_keys(chunks[job], layout_.word_count);
    if (const auto violation = space.find_flaw(keys)) {
      certificate.get_file().fail(chunks[job], "has an impossible state: " + *violation);
    }
    state_count += count_states(keys, layout_);
  });
  state_count_ = state_count;
}

void ListedStates::for_each(const Certificate::Chunk& chunk,
                            absl::FunctionRef<void(const AnyKey&)> visit) const {
  const std::vector<Word> keys = certificate_.read_keys(chunk, layout_.word_count);
  for (const Word* key : ConstKeySpan(keys, layout_.word_count)) {
    for (int state_index = 0; state_index < (layout_.has_set ? std::popcount(key[0]) : 1);
         ++state_index) {
      visit(select_state(key, layout_, state_index));
    }
  }
}

void ListedStates::write_records(
    EvidenceWriter& out, absl::FunctionRef<void(const AnyKey&, std::string&)> append) const {
  std::string node;
  append(start_, node);
  if (const std::uint64_t bytes = state_count_ * (kRecordOverhead + node.size());
      bytes > memory_limit_) {
    certificate_.get_file().fail(
        std::format("Lean's checker would need {} MB for its {} states, and may have {} MB",
                    bytes >> 20, state_count_, memory_limit_ >> 20));
  }
  out.write_uint(state_count_);
  out.write_uint(2 + node.size());
  const int cost_bound = certificate_.get_header().cost_bound;
  for (const auto& [depth, layer] : layers_) {
    const int remaining_cost =
        cost_bound == kForever ? kEncodedForever : std::max(cost_bound - depth, 0);
    for (const Certificate::Chunk& chunk : layer.chunks) {
      std::string records;
      for_each(chunk, [&](const AnyKey& key) {
        append_uint16(records, remaining_cost);
        append(key, records);
      });
      out.write_bytes(records);
    }
  }
}

void write_batch(EvidenceWriter& out, std::span<const Job> jobs) {
  out.begin_section(SectionTag::kBatch);
  out.write_uint(jobs.size());
  for (const Job& job : jobs) {
    out.write_uint(job.state_count);
    out.write_blob(job.hints);
  }
}

void write_batch_without_hints(EvidenceWriter& out, std::uint64_t state_count) {
  std::vector<Job> jobs;
  for (; state_count > 0; state_count -= jobs.back().state_count) {
    jobs.push_back({std::min(state_count, Job::kMaxStates)});
  }
  write_batch(out, jobs);
}

}  // namespace arcsolve::lean
