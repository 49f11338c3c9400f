#include "solver/disk/stored_layers.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>

#include "solver/search/key_groups.h"

namespace arcsolve {
namespace {

// The pool has at least this many keys per sample, so that few samples repeat.
constexpr std::uint64_t kPoolKeysPerSample = 4;

std::optional<AnyKey> find_parent_in_blocks(BlockReader reader, const AnyKey& child,
                                            const Space& space) {
  while (reader.read_next()) {
    if (const auto parent = find_parent(space, reader.get_keys(), child)) {
      return reader.attach_parent_shard(parent->state, parent->index);
    }
  }
  return std::nullopt;
}

}  // namespace

void copy_layers(const TableSearch& search, const IterationFiles& files, IterationRecord& iteration,
                 Effort& effort) {
  const KeyLayout layout = search.table().get_layout();
  iteration.partitions.assign(kPartitionCount, {});
  std::vector<Word> keys;
  KeyGroups groups;
  for (const Layer& layer : search.layers()) {
    search.copy_layer_keys(layer, 0, layer.size(), keys);
    groups.fill_by_hash(keys, layout, {}, kPartitionBits);
    effort.parallel_for_uninterruptible(kPartitionCount, [&](std::size_t job, int /*worker*/) {
      const auto partition = static_cast<int>(job);
      const KeySpan partition_keys = KeySpan(groups.keys, layout.word_count)
                                         .subspan(groups.offsets[job], groups.size(partition));
      sort_keys(partition_keys);
      files.add_states(partition, iteration.partitions[job], partition_keys);
      IterationFiles::close_layer(iteration.partitions[job], count_states(partition_keys, layout),
                                  groups.size(partition));
    });
  }
  iteration.depth = search.layers().back().depth;
  iteration.cutoff_occurred = search.has_cutoff();
}

// States are partitioned by hash, so the first few partitions are an unbiased sample.
std::vector<AnyKey> sample_last_layer(const IterationFiles& files, const IterationRecord& iteration,
                                      KeyLayout layout, std::size_t sample_count, Random& random) {
  const int word_count = layout.word_count;
  const std::uint64_t min_pool_size = kPoolKeysPerSample * sample_count + 64;
  std::uint64_t key_count = 0;
  int end_partition = 0;
  while (end_partition < kPartitionCount && key_count < min_pool_size)
    key_count += iteration.partitions[end_partition++].key_counts[iteration.depth];
  const std::uint64_t sampling_interval = std::max<std::uint64_t>(key_count / min_pool_size, 1);
  const std::uint64_t seed = random.draw_bits();
  std::vector<AnyKey> pool;
  for (int partition = 0; partition < end_partition; ++partition) {
    for (BlockReader reader(files, iteration, partition, iteration.depth, word_count);
         reader.read_next();) {
      for (const Word* key : reader.get_keys()) {
        if (XXH3_64bits_withSeed(key, word_count * sizeof(Word), seed) % sampling_interval != 0)
          continue;
        std::copy_n(key, word_count, pool.emplace_back().begin());
      }
    }
  }
  std::ranges::sort(pool);
  std::vector<AnyKey> keys(pool.empty() ? 0 : sample_count);
  for (AnyKey& key : keys) {
    const std::uint64_t random_bits = random.draw_bits();
    key = select_state(pool[random_bits % pool.size()].data(), layout, random_bits >> 48);
  }
  return keys;
}

// The scan starts at the key's parent shard. That is the parent's partition, except in layers that
// were built in a StateTable and for some states of a set key.
std::vector<AnyKey> reconstruct_path(const IterationFiles& files, const IterationRecord& iteration,
                                     const Space& space, Effort& effort) {
  const int word_count = space.get_key_word_count();
  std::vector<AnyKey> path(1);
  std::ranges::copy(iteration.goal_parent, path[0].begin());
  for (int depth = iteration.depth - 1; depth >= 0; --depth) {
    const auto parent_shard = static_cast<int>(path.back()[word_count - 1] >> kParentShardShift);
    std::optional<AnyKey> parent;
    for (int partition_offset = 0; !parent && partition_offset < kPartitionCount;
         partition_offset += effort.get_thread_count()) {
      std::vector<std::optional<AnyKey>> job_parents(
          std::min(effort.get_thread_count(), kPartitionCount - partition_offset));
      effort.parallel_for_uninterruptible(job_parents.size(), [&](std::size_t job, int /*worker*/) {
        const int partition =
            (parent_shard + partition_offset + static_cast<int>(job)) % kPartitionCount;
        job_parents[job] = find_parent_in_blocks({files, iteration, partition, depth, word_count},
                                                 path.back(), space);
      });
      for (const std::optional<AnyKey>& state : job_parents) parent = parent ? parent : state;
      effort.check();
    }
    if (!parent) {
      throw std::logic_error("path reconstruction found no parent state at depth " +
                             std::to_string(depth));
    }
    path.push_back(*parent);
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace arcsolve
