// The slack contributions of several tables, interleaved so that one vector sum gives a state's
// slack under each. A block holds those of kLanes tables for one count of remaining turns.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "checker/wa30/slack.h"
#include "solver/core/mapped_buffer.h"
#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {

inline constexpr int kLanes = 16;

struct alignas(4 * kLanes) SlackVector {
  std::int32_t lanes __attribute__((vector_size(4 * kLanes)));

  [[nodiscard]] bool has_negative_lane() const {
    using LanePairs = std::uint64_t __attribute__((vector_size(4 * kLanes)));
    const auto pairs = reinterpret_cast<LanePairs>(lanes);
    const auto folded = __builtin_shufflevector(pairs, pairs, 0, 1, 2, 3) |
                        __builtin_shufflevector(pairs, pairs, 4, 5, 6, 7);
    return (reduce_or(folded) & 0x8000000080000000) != 0;
  }
};

class SlackMatrix {
 public:
  SlackMatrix(const Level& level, Effort& effort)
      : block_size_(TermIndexer(level).get_term_count()), contributions_(effort) {}

  // Each lane's slack is 0 until it is set.
  void grow(std::size_t block_count) { contributions_.grow(block_count * block_size_); }
  void clear(std::size_t block) {
    std::memset(&contributions_[block * block_size_], 0, get_block_bytes());
  }
  [[nodiscard]] std::size_t get_block_bytes() const { return block_size_ * sizeof(SlackVector); }

  void set(std::size_t block, int lane, const SlackContributions& contributions) {
    contributions.write(
        reinterpret_cast<std::int32_t*>(&contributions_[block * block_size_]) + lane, kLanes);
  }

  // Sets `lane` in blocks 0 to `horizon`. The block index is the count of remaining turns.
  void set_by_turns(int lane, const PriceTable& table, int horizon,
                    SlackContributions& contributions) {
    grow(horizon + 1);
    contributions.begin(table);
    for (int remaining_turns = 0; remaining_turns <= horizon; ++remaining_turns) {
      contributions.advance_to(remaining_turns);
      set(remaining_turns, lane, contributions);
    }
  }

  [[nodiscard]] const SlackVector* get_block(std::size_t block) const {
    return &contributions_[block * block_size_];
  }

  [[nodiscard]] SlackVector sum_terms(std::size_t block, std::span<const TermIndex> terms) const {
    const SlackVector* const contributions = get_block(block);
    SlackVector total = {};
    for (const TermIndex term : terms) total.lanes += contributions[term].lanes;
    return total;
  }

 private:
  std::size_t block_size_;
  MappedArray<SlackVector> contributions_;
};

}  // namespace arcsolve::wa30
