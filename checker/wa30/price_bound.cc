#include "checker/wa30/price_bound.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "solver/core/game.h"

namespace arcsolve::wa30 {

void PriceTables::add(PriceTable table) {
  table.shrink_to_fit();
  memory_.set_bytes(memory_.get_bytes() + std::span(table).size_bytes());
  tables_.push_back(std::move(table));
}

bool PriceTables::add_serialized(std::string_view bytes) {
  constexpr std::size_t kPriceBytes = sizeof(PriceTable::value_type);
  if (bytes.size() < kPriceSlice * kPriceBytes || bytes.size() % kPriceBytes != 0) return false;
  PriceTable table(bytes.size() / kPriceBytes);
  bytes.copy(reinterpret_cast<char*>(table.data()), bytes.size());
  add(std::move(table));
  return true;
}

std::string_view PriceTables::get_serialized(std::size_t table_id) const {
  const std::span table = tables_[table_id];
  return {reinterpret_cast<const char*>(table.data()), table.size_bytes()};
}

PriceBound::PriceBound(const Level& level, RuleSet rules, std::shared_ptr<const PriceTables> tables,
                       Effort& effort, bool caches_matrices)
    : level_(level),
      rules_(rules),
      tables_(std::move(tables)),
      effort_(effort),
      term_indexer_(level),
      caches_matrices_(caches_matrices),
      contributions_(effort.get_thread_count()),
      snapshot_memory_(effort),
      consistency_matrix_(level, effort) {}

bool PriceBound::use_tables(TableChoice choice) {
  if (std::ranges::any_of(choice, [&](std::uint32_t table) { return table >= tables_->size(); })) {
    return false;
  }
  choice_ = std::move(choice);
  remaining_cost_ = -1;
  if (caches_matrices_) matrices_.clear();
  return true;
}

// By default all tables, newest first, as those were optimized for the search's current states.
TableChoice PriceBound::get_active_tables() const {
  if (!choice_.empty()) return choice_;
  TableChoice all_tables(tables_->size());
  std::iota(all_tables.rbegin(), all_tables.rend(), 0);
  return all_tables;
}

void PriceBound::set_remaining_cost(int remaining_cost) {
  if (remaining_cost == remaining_cost_) return;
  remaining_cost_ = -1;
  if (remaining_cost < 1 || remaining_cost > kMaxHorizon || tables_->size() == 0) return;
  const TableChoice choice = get_active_tables();
  block_count_ = static_cast<int>((choice.size() + kLanes - 1) / kLanes);
  group_count_ = (block_count_ + kBlocksPerGroup - 1) / kBlocksPerGroup;
  const int key = caches_matrices_ ? remaining_cost : 0;
  auto cached = matrices_.extract(key);
  SlackMatrix matrix = cached ? std::move(cached.mapped()) : SlackMatrix(level_, effort_);
  if (!cached || !caches_matrices_) fill_matrix(matrix, choice, remaining_cost);
  matrix_ = &matrices_.emplace(key, std::move(matrix)).first->second;
  remaining_cost_ = remaining_cost;
}

// Each index of `choice` has its own snapshot, so threads share none even if a table occurs twice.
void PriceBound::reorder_snapshots(const TableChoice& choice) {
  snapshot_memory_.set_bytes(choice.size() * term_indexer_.get_term_count() * sizeof(std::int32_t));
  std::ranges::sort(snapshots_, {}, &TableSnapshot::first);
  std::vector<TableSnapshot> reordered;
  for (const std::uint32_t table : choice) {
    const auto existing = std::ranges::lower_bound(snapshots_, table, {}, &TableSnapshot::first);
    reordered.emplace_back(table, existing != snapshots_.end() && existing->first == table
                                      ? std::exchange(existing->second, {})
                                      : SlackContributions::Snapshot());
  }
  snapshots_ = std::move(reordered);
}

void PriceBound::fill_matrix(SlackMatrix& matrix, const TableChoice& choice, int remaining_cost) {
  constexpr int kSnapshotInterval = 8;
  constexpr Work kWorkPerTable = 80;
  effort_.add_work(kWorkPerTable * choice.size());
  reorder_snapshots(choice);
  const std::size_t padded_block_count = block_count_ == 1 ? 1 : group_count_ * kBlocksPerGroup;
  matrix.grow(padded_block_count);
  // The lanes of a block share cache lines, so one thread fills them.
  effort_.parallel_for(padded_block_count, [&](std::size_t block, int worker) {
    if ((block + 1) * kLanes > choice.size()) matrix.clear(block);
    std::optional<SlackContributions>& contributions = contributions_[worker];
    for (int lane = 0; lane < kLanes && block * kLanes + lane < choice.size(); ++lane) {
      if (!contributions) contributions.emplace(level_, rules_);
      auto& [table, snapshot] = snapshots_[block * kLanes + lane];
      if (snapshot.term_values.empty() || snapshot.remaining_turns > remaining_cost) {
        contributions->begin((*tables_)[table]);
        contributions->advance_to(remaining_cost - remaining_cost % kSnapshotInterval);
        contributions->save(snapshot);
      } else {
        contributions->resume((*tables_)[table], snapshot);
      }
      contributions->advance_to(remaining_cost);
      matrix.set(block, lane, *contributions);
    }
  });
}

// Slack is nondecreasing in the remaining turns, so each table can continue from the previous one's
// min_actions.
int PriceBound::compute_min_actions(const State& state, int cost_bound) const {
  const StateTerms terms(term_indexer_, state);
  SlackContributions contributions(level_, rules_);
  int min_actions = 1;
  for (const std::uint32_t table : get_active_tables()) {
    contributions.begin((*tables_)[table]);
    for (; min_actions <= std::min(cost_bound, kMaxHorizon); ++min_actions) {
      contributions.advance_to(min_actions);
      if (contributions.compute_slack(terms) >= 0) break;
    }
  }
  return min_actions > cost_bound ? kForever : min_actions;
}

void PriceBound::prepare_consistency_check(int horizon) {
  if (tables_->size() == 0) return;
  consistency_horizon_ = std::min(horizon, kMaxHorizon);
  SlackContributions contributions(level_, rules_);
  for (std::uint32_t lane = 0; lane < std::min<std::uint32_t>(kLanes, tables_->size()); ++lane) {
    effort_.check();
    consistency_matrix_.set_by_turns(static_cast<int>(lane), (*tables_)[tables_->size() - 1 - lane],
                                     consistency_horizon_, contributions);
  }
}

bool PriceBound::is_consistent_on_transition(const State& state, const State& next,
                                             int remaining_cost) const {
  return remaining_cost >= consistency_horizon_ ||
         !SlackVector{
             consistency_matrix_
                 .sum_terms(remaining_cost + 1, StateTerms(term_indexer_, state).get_terms())
                 .lanes -
             consistency_matrix_
                 .sum_terms(remaining_cost, StateTerms(term_indexer_, next).get_terms())
                 .lanes}
              .has_negative_lane();
}

}  // namespace arcsolve::wa30
