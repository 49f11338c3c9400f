// Indexes a window of as many depths as fit in memory, deepest first, and expands the states whose
// successors belong to it. A successor that is not found is deferred to the shallower windows. If
// one depth or the pending keys exceed the memory budget, the check runs once per hash partition of
// the keys.
#include "checker/core/check_layers.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "checker/core/state_index.h"

namespace arcsolve {
namespace {

constexpr std::size_t kBatchKeys = 4096;
constexpr std::size_t kMaxPageRoundingBytes = std::size_t{4} << 20;  // per StateIndex
constexpr std::size_t kAuditInterval = 64;
constexpr int kHashPartitionBits = 20;

using Blocks = std::vector<Certificate::Chunk>;

class LayerChecker {
 public:
  LayerChecker(const Certificate& certificate, LevelSpace& space, Effort& effort)
      : certificate_(certificate),
        cost_bound_(certificate.get_header().cost_bound),
        space_(space),
        effort_(effort),
        layout_(space.get_layout()),
        layers_(certificate.list_key_layers(layout_, cost_bound_ == kForever
                                                         ? Certificate::Depths::kIgnored
                                                         : Certificate::Depths::kKept)) {
    layers_.try_emplace(0);
  }

  std::uint64_t check() {
    // Selects the largest table choice first, so that free_bytes excludes the heuristic's peak use.
    prepare_heuristic(certificate_.find_largest_choice_depth());
    const std::size_t free_bytes = effort_.get_memory_limit() - effort_.memory();
    index_budget_ = std::max((free_bytes - std::min(free_bytes, kMaxPageRoundingBytes)) / 3 * 2,
                             free_bytes / 4);
    for (partition_count_ = 1; partition_count_ <= 1U << kHashPartitionBits / 2;
         partition_count_ += partition_count_ / 2 + 1) {
      for (partition_index_ = 0; partition_index_ < partition_count_ && check_partition();)
        ++partition_index_;
      if (partition_index_ == partition_count_) return state_count_;
    }
    throw LimitReached(Limit::kMemory);
  }

 private:
  struct PendingOverflow {};

  [[nodiscard]] std::uint64_t compute_capacity(std::uint64_t key_count) const {
    return partition_count_ == 1 ? key_count : key_count / partition_count_ * 9 / 8 + 1024;
  }

  [[nodiscard]] bool fits_in_budget(std::uint64_t key_count) const {
    return StateIndex::count_bytes(compute_capacity(key_count), layout_.word_count) <=
           index_budget_;
  }

  // Returns false if the memory budget is too small for partition_count_ partitions.
  bool check_partition() {
    if (!std::ranges::all_of(layers_,
                             [&](auto& entry) { return fits_in_budget(entry.second.key_count); })) {
      return false;
    }
    state_count_ = 0;
    pending_.clear();
    pending_word_count_ = 0;
    auto unexpanded = layers_.begin();
    for (auto deepest = layers_.begin(); deepest != layers_.end();) {
      auto end = deepest;
      std::uint64_t key_count = 0;
      while (end != layers_.end() && fits_in_budget(key_count + end->second.key_count))
        key_count += end++->second.key_count;
      is_last_window_ = end == layers_.end();
      StateIndex index(compute_capacity(key_count), layout_, effort_);
      for (; deepest != end; ++deepest) fill_index(index, deepest->first, deepest->second.chunks);
      if (is_last_window_) check_start_listed(index);
      resolve_pending(index);
      // The successors of shallower states would not be in this window.
      const int shallowest = std::prev(end)->first - 1;
      try {
        for (; unexpanded != layers_.end() && unexpanded->first >= shallowest; ++unexpanded) {
          check_layer(index, unexpanded->first, unexpanded->second.chunks);
        }
      } catch (const PendingOverflow&) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::span<Word> filter_partition(std::span<Word> keys) const {
    if (partition_count_ == 1) return keys;
    std::size_t write_offset = 0;
    dispatch_key_layout(layout_, [&]<class Keys>(Keys) {
      for (const Word* key : make_fixed_key_span<Keys::kWords>(keys)) {
        const std::uint64_t bits = (Keys::compute_hash(key) >> 8) % (1U << kHashPartitionBits);
        if ((bits * partition_count_ >> kHashPartitionBits) != partition_index_) continue;
        for (int word = 0; word < Keys::kWords; ++word) keys[write_offset++] = key[word];
      }
    });
    return keys.first(write_offset);
  }

  void fill_index(StateIndex& index, int depth, const Blocks& blocks) {
    effort_.parallel_for(blocks.size(), [&](std::size_t job, int /*worker*/) {
      std::vector<Word> keys = certificate_.read_keys(blocks[job], layout_.word_count);
      state_count_ += count_states(keys, layout_);
      if (!index.add(filter_partition(keys), depth)) {
        certificate_.get_file().fail(blocks[job], "repeats a state");
      }
    });
  }

  void check_start_listed(const StateIndex& index) const {
    AnyKey start = space_.start();
    if (!index.filter_missing(filter_partition(std::span(start).first(layout_.word_count)), 0)
             .empty()) {
      throw Refutation{"start", "the start is not among its states", space_.start()};
    }
  }

  // Pending keys have deeper parents, so a match at any depth of this window is valid.
  void resolve_pending(const StateIndex& index) {
    effort_.parallel_for(pending_.size(), [&](std::size_t job, int /*worker*/) {
      auto& [depth, keys] = pending_[job];
      keys.resize(index.filter_missing(keys, StateIndex::kMaxDepth).size());
      keys.shrink_to_fit();
    });
    std::erase_if(pending_, [](const auto& entry) { return entry.second.empty(); });
    if (is_last_window_ && !pending_.empty()) refute_missing(pending_[0].first, pending_[0].second);
    pending_word_count_ = 0;
    for (const auto& [depth, keys] : pending_) pending_word_count_ += keys.size();
  }

  // Selects the tables for `depth`. Returns the remaining cost after one action from that depth.
  int prepare_heuristic(int depth) {
    certificate_.select_tables(
        depth, [&](const TableChoice& choice) { return space_.use_tables(choice); });
    const int remaining_cost = certificate_.get_remaining_cost(depth);
    space_.set_remaining_cost(remaining_cost);
    return remaining_cost;
  }

  void check_layer(const StateIndex& index, int depth, const Blocks& blocks) {
    if (depth >= cost_bound_) return;
    const bool is_last_layer = cost_bound_ != kForever && depth + 1 == cost_bound_;
    const int remaining_cost = prepare_heuristic(depth);
    effort_.parallel_for(blocks.size(), [&](std::size_t job, int /*worker*/) {
      const std::vector<Word> words = certificate_.read_keys(blocks[job], layout_.word_count);
      const ConstKeySpan keys(words, layout_.word_count);
      if (const auto violation = space_.find_flaw(keys)) {
        throw Refutation{"", "one of its states is impossible: " + *violation};
      }
      Successors successors;
      std::vector<Word> missing;
      for (ConstKeySpan remaining = keys; !remaining.empty();) {
        space_.expand(remaining.take_front(kBatchKeys),
                      {.remaining_cost = is_last_layer ? 0 : remaining_cost}, successors);
        if (successors.goal_parent) {
          throw Refutation{"no-win", "one of its states can win", successors.goal_parent->state};
        }
        const std::span<Word> unlisted = index.filter_missing(
            filter_partition(successors.get_keys(layout_.word_count)), depth + 1);
        missing.insert(missing.end(), unlisted.begin(), unlisted.end());
      }
      if (layout_.has_set) missing.resize(merge_sets(missing, layout_.word_count).size());
      missing.resize(space_.prune(missing, remaining_cost, nullptr).size());
      if (!missing.empty()) defer_keys(depth, std::move(missing));
      if (partition_index_ != 0) return;
      for (std::size_t first = 0; first < keys.get_key_count(); first += kAuditInterval) {
        audit_state(keys.subspan(first, 1), first, remaining_cost);
      }
    });
  }

  void defer_keys(int depth, std::vector<Word> keys) {
    if (is_last_window_) refute_missing(depth, keys);
    keys.shrink_to_fit();
    const std::scoped_lock lock(mutex_);
    pending_word_count_ += keys.size();
    if (pending_word_count_ * sizeof(Word) > index_budget_ / 3) throw PendingOverflow{};
    pending_.emplace_back(depth, std::move(keys));
  }

  // The heuristic's move list and the set-based successor generator are trusted. Checking them
  // against single-state steps on a sample of the states can detect a bug in either.
  void audit_state(ConstKeySpan key, std::uint64_t key_index, int remaining_cost) const {
    const AnyKey state =
        select_state(key.data(), layout_, key_index / kAuditInterval * layout_.word_count);
    const Position before = space_.to_position(state);
    Successors successors;
    if (layout_.has_set) space_.expand(key, {}, successors);
    for (const Action action : before.actions()) {
      const Position after = before.after({&action, 1});
      const AnyKey next = space_.pack_key(after);
      if (!space_.is_consistent_on_transition(before, after, remaining_cost)) {
        throw Refutation{"kept", "its heuristic is inconsistent on a transition", state, next};
      }
      if (after.outcome() == Outcome::kWon ||
          (layout_.has_set &&
           find_state(successors.get_keys(layout_.word_count), layout_.has_set, next) == nullptr)) {
        throw Refutation{"kept", "the checker's successor generator missed a transition", state,
                         next};
      }
    }
  }

  // `keys` are successors of states at `depth`.
  [[noreturn]] void refute_missing(int depth, const std::vector<Word>& keys) const {
    Refutation refutation = {
        "kept", "a successor of one of its states is neither listed in time nor ruled out"};
    refutation.next = select_state(keys.data(), layout_, 0);
    for (const Certificate::Chunk& block : layers_.at(depth).chunks) {
      const std::vector<Word> parents = certificate_.read_keys(block, layout_.word_count);
      if (space_.find_flaw(parents)) continue;
      if (const auto parent =
              find_parent(space_, {parents, layout_.word_count}, *refutation.next)) {
        refutation.state = parent->state;
        break;
      }
    }
    throw refutation;
  }

  const Certificate& certificate_;
  int cost_bound_;
  LevelSpace& space_;
  Effort& effort_;
  KeyLayout layout_;
  Certificate::KeyLayers layers_;
  std::size_t index_budget_ = 0;  // bytes for one StateIndex
  std::uint64_t partition_count_ = 1;
  std::uint64_t partition_index_ = 0;
  bool is_last_window_ = false;
  std::atomic<std::uint64_t> state_count_ = 0;
  std::mutex mutex_;
  // Successors that no window has listed yet, with their parents' depth.
  std::vector<std::pair<int, std::vector<Word>>> pending_;
  std::size_t pending_word_count_ = 0;
};

}  // namespace

std::uint64_t check_layers(const Certificate& certificate, LevelSpace& space, Effort& effort) {
  return LayerChecker(certificate, space, effort).check();
}

}  // namespace arcsolve
