#include "app/bench/machine_limits.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "heuristics/make_domain.h"
#include "solver/core/mapped_buffer.h"
#include "solver/search/bfs.h"

namespace arcsolve::bench {
namespace {

constexpr double kSecondsPerMeasurement = 0.15;
constexpr std::size_t kProbeTableBytes = std::size_t{256} << 20;
constexpr std::uint64_t kSampleKeys = 1 << 14;
constexpr std::uint64_t kBatchKeys = 256;

Limits remove_time_limit(Limits limits) {
  limits.seconds = 0;
  return limits;
}

// Repeats `work(iteration, worker)`, which returns its operation count, on every thread. Returns
// operations per second.
double measure_throughput(Effort& effort,
                          const std::function<std::uint64_t(std::uint64_t, int)>& work) {
  std::atomic<std::uint64_t> total = 0;
  const double start_seconds = effort.get_elapsed_seconds();
  effort.parallel_for(effort.get_thread_count(), [&](std::size_t job, int worker) {
    std::uint64_t operation_count = 0;
    for (std::uint64_t iteration = job;
         effort.get_elapsed_seconds() < start_seconds + kSecondsPerMeasurement;
         iteration += effort.get_thread_count()) {
      operation_count += work(iteration, worker);
    }
    total += operation_count;
  });
  return static_cast<double>(total) / (effort.get_elapsed_seconds() - start_seconds);
}

// Every entry of `table` is 1, so the sum that prevents dead-code elimination also counts the
// reads.
std::uint64_t probe_table(std::span<const Word> table, std::uint64_t seed) {
  constexpr int kProbeCount = 1 << 14;
  constexpr int kPrefetchDistance = 32;
  const int shift = kWordBits - std::countr_zero(table.size());
  std::array<const Word*, kPrefetchDistance> pending;
  pending.fill(table.data());
  std::uint64_t random = hash_key<1>(&seed);
  std::uint64_t sum = 0;
  for (int index = 0; index < kProbeCount; ++index) {
    random = random * 6364136223846793005U + 1442695040888963407U;  // Knuth's MMIX generator
    const Word*& address = pending[index % kPrefetchDistance];
    sum += *address;
    address = &table[random >> shift];
    __builtin_prefetch(address);
  }
  return sum;
}

// Returns whole batches of keys from the widest early layer. None of its states has a goal
// successor, which would end a batch early.
std::vector<Word> sample_states(const Space& space, Effort& effort) {
  Bfs search(space, kForever, effort);
  std::vector<Word> keys;
  for (std::uint64_t sampled_count = 0; sampled_count < kSampleKeys;) {
    const Layer layer = search.layers().back();
    if (search.advance() != Search::Status::kRunning) break;
    const std::uint64_t count = std::min(kSampleKeys, layer.size() / kBatchKeys * kBatchKeys);
    if (count > sampled_count) search.copy_layer_keys(layer, 0, sampled_count = count, keys);
  }
  return keys;
}

}  // namespace

ProbeRate measure_probes(const Limits& limits) {
  Effort effort(remove_time_limit(limits));
  const std::size_t bytes =
      std::min(kProbeTableBytes, std::bit_floor(effort.get_memory_limit() / 2));
  const MappedArray<Word> table(effort, bytes / sizeof(Word));
  std::ranges::fill(table.span(), 1);
  return {bytes, measure_throughput(effort, [&](std::uint64_t iteration, int /*worker*/) {
            return probe_table(table.span(), iteration);
          })};
}

std::optional<StepRate> measure_steps(const Position& position, const Limits& limits) {
  Effort effort(remove_time_limit(limits));
  const std::unique_ptr<Domain> domain = make_domain(position, "none", effort);
  const std::unique_ptr<Space> space = domain->create_space(position, {});
  std::vector<Word> keys;
  try {
    keys = sample_states(*space, effort);
  } catch (const LimitReached& limit_error) {
    if (limit_error.get_limit() != Limit::kMemory) throw;
  }
  if (keys.empty()) return std::nullopt;

  struct alignas(64) Scratch {
    Successors successors;
  };
  std::vector<Scratch> scratch(effort.get_thread_count());
  const auto count_successors = [&](std::span<const Word> parents, int worker) {
    space->expand(parents, {}, scratch[worker].successors);
    return scratch[worker].successors.count;
  };
  const std::size_t batch_words = kBatchKeys * space->get_key_word_count();
  const std::size_t batch_count = keys.size() / batch_words;
  return StepRate{.per_second = measure_throughput(
                      effort,
                      [&](std::uint64_t iteration, int worker) {
                        const std::size_t offset = iteration % batch_count * batch_words;
                        return count_successors({&keys[offset], batch_words}, worker);
                      }),
                  .per_state = static_cast<double>(count_successors(keys, 0)) /
                               static_cast<double>(count_states(keys, space->get_layout()))};
}

}  // namespace arcsolve::bench
