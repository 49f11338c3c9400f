#include "solver/search/beam.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

namespace arcsolve {
namespace {

// Scoring and sorting the successors of a state, in addition to expanding it.
constexpr Work kEstimateWorkPerState = 5;

struct BeamCandidate {
  Priority priority;
  const Word* key;
};

std::vector<BeamCandidate> gather_beam_candidates(std::span<const KeyGroups> batches,
                                                  int group_index, int word_count) {
  std::size_t candidate_count = 0;
  for (const KeyGroups& groups : batches) candidate_count += groups.size(group_index);
  std::vector<BeamCandidate> candidates;
  candidates.reserve(candidate_count);
  for (const KeyGroups& groups : batches) {
    for (std::size_t index = groups.offsets[group_index]; index < groups.offsets[group_index + 1];
         ++index) {
      candidates.push_back({groups.priorities[index], &groups.keys[index * word_count]});
    }
  }
  return candidates;
}

void append_key(std::vector<Word>& keys, const Word* key, int word_count) {
  for (int word = 0; word < word_count; ++word) keys.push_back(key[word]);
}

}  // namespace

Search::Status Beam::advance() {
  const int word_count = table_.get_key_word_count();
  const int group_bits = compute_bit_width(table_.get_shard_count());
  std::size_t filled_count = 0;
  const auto prepare_batch = [&] {
    job_groups_.resize(std::max(job_groups_.size(), filled_count + get_batch_job_count()));
  };
  const auto group_successors = [&](std::size_t job, const Successors& successors) {
    job_groups_[filled_count + job].fill_by_diversity_class(
        successors.get_keys(word_count), word_count, successors.get_priorities(), group_bits);
  };
  const auto consume_batch = [&](std::size_t job_count) {
    filled_count += job_count;
    groups_memory_.set_bytes(2 * count_bytes(job_groups_));
    prepare_batch();
  };
  effort_.add_work(kEstimateWorkPerState * layers().back().size());
  prepare_batch();
  space_.set_remaining_cost(get_remaining_cost(layers().back().depth + 1));
  if (expand({.priority_kind = ExpandRequest::PriorityKind::kEstimate}, group_successors,
             consume_batch)) {
    return Status::kWon;
  }
  penalized_groups_.resize(table_.get_shard_count());
  effort_.parallel_for(penalized_groups_.size(), [&](std::size_t group_index, int /*worker*/) {
    apply_diversity_penalty(static_cast<int>(group_index),
                            std::span(job_groups_).first(filled_count),
                            penalized_groups_[group_index]);
  });
  table_.reserve(2 * shard_width_);
  effort_.parallel_for(table_.get_shard_count(), [&](std::size_t shard, int /*worker*/) {
    insert_best_candidates(static_cast<int>(shard), penalized_groups_);
  });
  return close_layer(layers().back().depth + 1) ? Status::kRunning : Status::kExhausted;
}

void Beam::apply_diversity_penalty(int group_index, std::span<const KeyGroups> batches,
                                   KeyGroups& penalized) const {
  const int word_count = table_.get_key_word_count();
  std::vector<BeamCandidate> candidates = gather_beam_candidates(batches, group_index, word_count);
  // Sorts by diversity class, then score, then kHashBits of the hash, so duplicates are adjacent.
  constexpr int kHashBits = 16;
  constexpr int kScoreBits = 22;
  constexpr Priority kScoreRange = Priority{1} << kScoreBits;
  dispatch_key_width(word_count, [&](auto key_width) {
    for (auto& [priority, key] : candidates) {
      const Priority score = std::clamp<Priority>(
          (priority >> kDiversityClassBits) + kScoreRange / 2, 0, kScoreRange - 1);
      priority = (priority << kScoreBits | score) << kHashBits |
                 hash_key<key_width>(key) % (1U << kHashBits);
    }
  });
  boost::sort::pdqsort_branchless(
      candidates.begin(), candidates.end(),
      [](BeamCandidate a, BeamCandidate b) { return a.priority < b.priority; });
  std::vector<Word> keys;
  std::vector<Priority> priorities;
  int index_in_class = 0;
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const auto [sort_key, key] = candidates[index];
    const Priority changed_bits = index == 0 ? -1 : sort_key ^ candidates[index - 1].priority;
    if (changed_bits == 0 && is_same_state(key, candidates[index - 1].key, word_count)) continue;
    index_in_class = changed_bits >> (kScoreBits + kHashBits) == 0 ? index_in_class + 1 : 0;
    const auto penalty = static_cast<Priority>(static_cast<float>(diversity_penalty_) *
                                               std::log2(1.F + static_cast<float>(index_in_class)));
    append_key(keys, key, word_count);
    priorities.push_back((sort_key & ((kScoreRange << kHashBits) - 1)) + (penalty << kHashBits));
  }
  table_.sort_by_shard(keys, priorities, penalized);
}

void Beam::insert_best_candidates(int shard, std::span<const KeyGroups> batches) {
  const int word_count = table_.get_key_word_count();
  std::vector<BeamCandidate> candidates = gather_beam_candidates(batches, shard, word_count);
  // Some candidates are duplicates, so repeat with the next best until the shard has target_size.
  const std::size_t target_size = table_.size(shard) + shard_width_;
  std::vector<Word> keys;
  for (std::span<BeamCandidate> remaining = candidates;
       !remaining.empty() && table_.size(shard) < target_size;) {
    const std::size_t candidate_count =
        std::min(remaining.size(), target_size - table_.size(shard) + shard_width_ / 8);
    std::ranges::nth_element(remaining, remaining.begin() + candidate_count - 1, {},
                             &BeamCandidate::priority);
    keys.clear();
    for (const BeamCandidate& candidate : remaining.first(candidate_count))
      append_key(keys, candidate.key, word_count);
    table_.insert(shard, keys);
    remaining = remaining.subspan(candidate_count);
  }
}

}  // namespace arcsolve
