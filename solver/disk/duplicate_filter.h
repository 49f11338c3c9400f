// Delayed duplicate detection. The filter holds the successors, and the earlier layers are streamed
// through it to erase duplicates, so the layers need not fit in memory. Whole keys are compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "solver/core/key_layout.h"
#include "solver/core/mapped_buffer.h"

namespace arcsolve {

class DuplicateFilter {
 public:
  DuplicateFilter(KeyLayout layout, std::size_t max_bytes, Effort& effort);

  // Returns the number of hash partitions that `key_count` keys need for each to fit in the filter.
  [[nodiscard]] std::uint64_t count_hash_partitions(std::uint64_t key_count) const;
  // Clears the filter and sizes it for hash partition `partition_index` of `key_count` keys. Keys
  // of other hash partitions are then ignored.
  void begin_partition(std::uint64_t key_count, std::uint64_t partition_index);

  void add(std::span<const Word> keys);
  void erase_duplicates(std::span<const Word> keys);
  // Returns the distinct states that were added and not erased. This ends the hash partition.
  [[nodiscard]] KeySpan finish();

 private:
  template <class Keys, class Visit>
  void look_up_keys(std::span<const Word> keys, const Visit& visit);

  KeyLayout layout_;
  std::size_t max_key_count_;
  std::uint64_t partition_count_ = 1;
  std::uint64_t partition_index_ = 0;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
  std::size_t slot_count_ = 0;
  MappedArray<Word> keys_;
  MappedArray<std::uint32_t> slots_;  // 0 if empty, else tag | (key index + 1)
  std::vector<bool> is_erased_;
};

}  // namespace arcsolve
