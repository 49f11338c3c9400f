// The admissible heuristic for wa30: a state whose slack is negative under any price table cannot
// win within the remaining cost. A search may have thousands of tables, so the bound is prepared
// for one remaining cost at a time.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "checker/core/certificate.h"
#include "checker/wa30/slack_matrix.h"

namespace arcsolve::wa30 {

inline constexpr std::string_view kPricesTag = "PRIC";

// An append-only list.
class PriceTables {
 public:
  explicit PriceTables(Effort& effort) : memory_(effort) {}

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(tables_.size()); }
  [[nodiscard]] std::size_t get_bytes() const { return memory_.get_bytes(); }
  const PriceTable& operator[](std::size_t table_id) const { return tables_[table_id]; }

  // A table has at least one slice.
  void add(PriceTable table);
  // Adds a serialized table, or returns false if `bytes` is not one.
  [[nodiscard]] bool add_serialized(std::string_view bytes);
  [[nodiscard]] std::string_view get_serialized(std::size_t table_id) const;

 private:
  MemoryReservation memory_;
  std::deque<PriceTable> tables_;
};

class PriceBound {
 public:
  // One state of a symbolic state: the player's term, one more term, and the caller's id for it.
  struct CandidateState {
    TermIndex player;
    TermIndex other;
    std::uint32_t id;
  };

  // Tables are tested this many blocks at a time.
  static constexpr int kBlocksPerGroup = 4;

  // With `caches_matrices`, it keeps the slack matrix of each remaining cost that has been set.
  PriceBound(const Level& level, RuleSet rules, std::shared_ptr<const PriceTables> tables,
             Effort& effort, bool caches_matrices = false);

  [[nodiscard]] const TermIndexer& get_term_indexer() const { return term_indexer_; }

  // From the next set_remaining_cost() on, only the tables in `choice` are used. Returns false if
  // one does not exist.
  bool use_tables(TableChoice choice);
  // Returns the tables in use, in the order of the slack matrix's lanes.
  [[nodiscard]] TableChoice get_active_tables() const;
  void set_remaining_cost(int remaining_cost);

  // Returns the number of table groups, or 0 unless `remaining_cost` is the one last set.
  [[nodiscard]] int get_group_count(int remaining_cost) const {
    return remaining_cost == remaining_cost_ ? group_count_ : 0;
  }

  // Moves the candidates that no table of `group` prunes to the front, and returns their count.
  // They all have `environment_terms` in common.
  int filter_candidates(int group, std::span<const TermIndex> environment_terms,
                        CandidateState* candidates, int candidate_count) const {
    return block_count_ == 1
               ? filter_candidates<1>(0, environment_terms, candidates, candidate_count)
               : filter_candidates<kBlocksPerGroup>(group * kBlocksPerGroup, environment_terms,
                                                    candidates, candidate_count);
  }

  [[nodiscard]] bool rules_out(const State& state, int remaining_cost) const {
    if (get_group_count(remaining_cost) == 0) return false;
    const StateTerms terms(term_indexer_, state);
    for (int block = 0; block < block_count_; ++block) {
      if (matrix_->sum_terms(block, terms.get_terms()).has_negative_lane()) return true;
    }
    return false;
  }

  // The slack contributions of the active tables, kLanes per block, for the current remaining cost.
  [[nodiscard]] int get_block_count() const { return block_count_; }
  [[nodiscard]] const SlackMatrix& get_slack_matrix() const { return *matrix_; }

  // Returns the minimum action count, at least 1, at which no active table prunes `state`, or
  // kForever if that exceeds `cost_bound`.
  [[nodiscard]] int compute_min_actions(const State& state, int cost_bound) const;

  // Makes is_consistent_on_transition() test the newest tables for up to `horizon` actions.
  void prepare_consistency_check(int horizon);
  // Checks what the soundness proof implies for a concrete transition with `remaining_cost` after
  // it: the slack does not increase.
  [[nodiscard]] bool is_consistent_on_transition(const State& state, const State& next,
                                                 int remaining_cost) const;

 private:
  using TableSnapshot = std::pair<std::uint32_t, SlackContributions::Snapshot>;

  template <int kBlockCount>
  int filter_candidates(int first_block, std::span<const TermIndex> environment_terms,
                        CandidateState* candidates, int candidate_count) const {
    std::array<const SlackVector*, kBlockCount> contributions;
    std::array<SlackVector, kBlockCount> sums = {};
    for (int block = 0; block < kBlockCount; ++block)
      contributions[block] = matrix_->get_block(first_block + block);
    for (const TermIndex term : environment_terms) {
      for (int block = 0; block < kBlockCount; ++block)
        sums[block].lanes += contributions[block][term].lanes;
    }
    int survivor_count = 0;
    for (int index = 0; index < candidate_count; ++index) {
      const CandidateState candidate = candidates[index];
      SlackVector signs = {};
      for (int block = 0; block < kBlockCount; ++block) {
        signs.lanes |= sums[block].lanes + contributions[block][candidate.player].lanes +
                       contributions[block][candidate.other].lanes;
      }
      candidates[survivor_count] = candidate;
      survivor_count += signs.has_negative_lane() ? 0 : 1;
    }
    return survivor_count;
  }

  void reorder_snapshots(const TableChoice& choice);
  void fill_matrix(SlackMatrix& matrix, const TableChoice& choice, int remaining_cost);

  const Level& level_;
  RuleSet rules_;
  std::shared_ptr<const PriceTables> tables_;
  Effort& effort_;
  TermIndexer term_indexer_;
  bool caches_matrices_;
  TableChoice choice_;
  int remaining_cost_ = -1;
  int block_count_ = 0;
  int group_count_ = 0;
  std::map<int, SlackMatrix> matrices_;  // by remaining cost if caches_matrices_, else only one
  SlackMatrix* matrix_ = nullptr;
  std::vector<std::optional<SlackContributions>> contributions_;  // for each worker
  // Values are computed from 0 turns up, but a search needs them from its cost bound down.
  std::vector<TableSnapshot> snapshots_;
  MemoryReservation snapshot_memory_;
  SlackMatrix consistency_matrix_;
  int consistency_horizon_ = 0;
};

}  // namespace arcsolve::wa30
