#include "heuristics/wa30/price_table_manager.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "games/wa30/rules.h"
#include "solver/core/vectorized.h"

namespace arcsolve::wa30 {
namespace {

constexpr std::uint32_t kFixedTableCount = 3;

// An optimizer iteration takes about as long, per remaining action, as expanding this many keys.
constexpr double kKeysPerSlice = 12;
// The expansions that pruning a key saves. In growing layers it has more descendants.
constexpr double kCreditPerKey = 2.5;
constexpr double kDescendantLayerCount = 3;
constexpr double kMaxLayersOfCredit = 30;
// The minimum credit per expanded key, reached while optimization costs more than it saves.
constexpr double kMinCreditRate = 0.05;
constexpr int kMinOptimizedCost = 4;

// The sample count is this times the square root of a layer's key count. A table may prune only a
// thousandth of the keys.
constexpr double kSamplesPerRoot = 40;
constexpr double kSamplesPerKey = 0.25;
constexpr std::size_t kMemoryPerSample = 4096;  // bytes of the memory limit; a sample uses far less
constexpr std::size_t kSamplesPerJob = 4096;

// Tables are grown in parallel, in batches small enough that they seldom prune the same samples.
constexpr std::size_t kMinTablesPerBatch = 2;
constexpr std::size_t kMaxTablesPerBatch = 32;
constexpr double kPrunedFractionPerBatch = 0.1;
// A table's stages continue while they prune this multiple of the average stage's count.
constexpr double kMinRelativePruneRate = 1;

// A table's hit rate decays by this factor each layer. It stays active while that rate justifies
// the cost of testing it, or, in a small sample, while it has had a recent hit.
constexpr double kHitRateDecay = 0.5;
constexpr double kMinHitRate = 2.5e-5;
constexpr double kMinHitCount = 0.3;

double estimate_optimization_cost(std::size_t stage_count, int remaining_cost) {
  return kKeysPerSlice * kIterationsPerStage * static_cast<double>(stage_count) * remaining_cost;
}

std::size_t count_sample_jobs(std::size_t sample_count) {
  return (sample_count + kSamplesPerJob - 1) / kSamplesPerJob;
}

}  // namespace

PriceTableManager::PriceTableManager(const Level& level, RuleSet rules,
                                     std::shared_ptr<PriceTables> tables, Effort& effort)
    : level_(level),
      rules_(rules),
      tables_(std::move(tables)),
      effort_(effort),
      bound_(level, rules, tables_, effort) {}

void PriceTableManager::add_fixed_tables() {
  if (tables_->size() > 0) return;
  // A round trip for each doughnut, or, for when few remain, a one-way trip.
  for (const auto& [per_step, handling] : {std::pair{1.F, 2.F}, {2.F, 4.F}, {2.F, 2.F}}) {
    tables_->add(make_distance_prices(level_, rules_, per_step, handling));
  }
}

void PriceTableManager::begin_iteration() {
  credit_ = 0;
  credit_rate_ = 1;
  active_tables_.clear();
  persistent_table_.clear();
}

TableChoice PriceTableManager::get_best_tables(int remaining_cost) const {
  TableChoice best(std::min(kFixedTableCount, tables_->size()));
  std::iota(best.begin(), best.end(), 0);
  if (const auto chosen = chosen_tables_.find(remaining_cost); chosen != chosen_tables_.end()) {
    for (const std::uint32_t table : chosen->second) {
      if (table >= kFixedTableCount && best.size() < 2 * kLanes) best.push_back(table);
    }
  }
  return best;
}

// Earlier iterations' tables are indexed by remaining turns, so they apply one layer deeper than
// before.
void PriceTableManager::reactivate_tables(int remaining_cost) {
  std::vector<bool> in_use(tables_->size());
  for (const ActiveTable& active : active_tables_) in_use[active.table] = true;
  for (std::uint32_t table = 0; table < tables_->size(); ++table) {
    const int horizon = get_last_slice((*tables_)[table]);
    const bool is_applicable = in_use[0] ? horizon == remaining_cost : horizon >= remaining_cost;
    if (!in_use[table] && (table < kFixedTableCount || is_applicable))
      active_tables_.push_back({table});
  }
}

// Samples successors, as tables for a layer's own states would come too late to prune those.
Samples PriceTableManager::draw_successors(StateSampler sample, std::size_t count) {
  Samples samples(level_);
  std::vector<State> parents = sample(count / 2);
  const std::uint64_t salt = random_.draw_bits();
  std::vector<Samples> parts(count_sample_jobs(parents.size()), samples);
  effort_.parallel_for(parts.size(), [&](std::size_t job, int /*worker*/) {
    Random random(salt + job);
    run_vectorized<MaxIsa::kAvx2>([&] {
      for (std::size_t parent_index = job * kSamplesPerJob;
           parent_index < std::min((job + 1) * kSamplesPerJob, parents.size()); ++parent_index) {
        constexpr int kActionCount = static_cast<int>(Action::Kind::kAct) + 1;
        const int first = random.draw_int(0, kActionCount - 1);
        for (const int kind :
             {first, (first + random.draw_int(1, kActionCount - 1)) % kActionCount}) {
          State state = parents[parent_index];
          step(level_, rules_, state, {static_cast<Action::Kind>(kind), {}});
          parts[job].add(state);
        }
      }
    });
  });
  for (const Samples& part : parts) {
    for (std::size_t index = 0; index < part.size(); ++index) samples.add(part[index]);
  }
  return samples;
}

Samples PriceTableManager::filter_samples(const Samples& samples, int remaining_cost) {
  tested_tables_.clear();
  for (const ActiveTable& active : active_tables_) tested_tables_.push_back(active.table);
  bound_.use_tables(tested_tables_);
  bound_.set_remaining_cost(remaining_cost);

  constexpr int kSurvives = -1;
  std::vector<int> first_hits(samples.size(), kSurvives);
  effort_.parallel_for(count_sample_jobs(samples.size()), [&](std::size_t job, int /*worker*/) {
    std::vector<std::size_t> unpruned(
        std::min(kSamplesPerJob, samples.size() - job * kSamplesPerJob));
    std::iota(unpruned.begin(), unpruned.end(), job * kSamplesPerJob);
    run_vectorized([&] {
      for (int block = 0; block < bound_.get_block_count(); ++block) {
        std::erase_if(unpruned, [&](std::size_t index) {
          const SlackVector slacks = bound_.get_slack_matrix().sum_terms(block, samples[index]);
          if (!slacks.has_negative_lane()) return false;
          int lane = 0;
          while (slacks.lanes[lane] >= 0) ++lane;
          first_hits[index] = block * kLanes + lane;
          return true;
        });
      }
    });
  });

  Samples survivors = samples.make_empty();
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (first_hits[index] == kSurvives) {
      survivors.add(samples[index]);
    } else {
      active_tables_[first_hits[index]].hit_rate += 1 / static_cast<double>(samples.size());
    }
  }
  return survivors;
}

std::uint32_t PriceTableManager::find_tightest_table(std::span<const TermIndex> sample) const {
  std::pair<int, std::uint32_t> tightest = {std::numeric_limits<int>::max(), 0};
  for (std::size_t first = 0; first < tested_tables_.size(); first += kLanes) {
    const SlackVector slacks = bound_.get_slack_matrix().sum_terms(first / kLanes, sample);
    for (std::size_t lane = 0; lane < kLanes && first + lane < tested_tables_.size(); ++lane) {
      tightest = std::min(tightest, {slacks.lanes[lane], tested_tables_[first + lane]});
    }
  }
  return tightest.second;
}

TableChoice PriceTableManager::choose_tables(StateSampler sample, std::uint64_t key_count,
                                             int remaining_cost) {
  const int successor_cost = remaining_cost - 1;
  if (successor_cost > kMaxHorizon || successor_cost < 1) return get_best_tables(successor_cost);
  const auto layer_size = static_cast<double>(key_count);
  const double growth =
      std::clamp(layer_size / std::exchange(last_key_count_, layer_size), 0.8, 2.);
  credit_ = std::min(credit_ + credit_rate_ * layer_size, kMaxLayersOfCredit * layer_size);
  reactivate_tables(successor_cost);
  const bool should_optimize =
      successor_cost >= kMinOptimizedCost &&
      credit_ >= estimate_optimization_cost(kMinTablesPerBatch * kMinStages, successor_cost);
  if (should_optimize || active_tables_.size() > kLanes) {
    const std::size_t drawn_count = std::max<std::size_t>(
        std::min(static_cast<std::size_t>(std::min(kSamplesPerRoot * std::sqrt(layer_size),
                                                   layer_size * kSamplesPerKey)),
                 effort_.get_memory_limit() / kMemoryPerSample),
        64);
    for (ActiveTable& active : active_tables_) active.hit_rate *= kHitRateDecay;
    Samples survivors = filter_samples(draw_successors(sample, drawn_count), successor_cost);
    if (should_optimize) {
      optimize_new_tables(std::move(survivors), drawn_count, layer_size,
                          kCreditPerKey * std::pow(growth, kDescendantLayerCount), successor_cost);
    }
    std::ranges::stable_sort(active_tables_, std::greater(), &ActiveTable::hit_rate);
    // One block costs the same however few tables it has.
    const auto first_removable =
        active_tables_.begin() +
        std::min<std::ptrdiff_t>(std::ssize(active_tables_), kLanes - kFixedTableCount);
    const auto is_ineffective = [&](const ActiveTable& active) {
      return active.table >= kFixedTableCount &&
             active.hit_rate <
                 std::max(kMinHitRate, kMinHitCount / static_cast<double>(drawn_count));
    };
    active_tables_.erase(std::remove_if(first_removable, active_tables_.end(), is_ineffective),
                         active_tables_.end());
  }
  TableChoice& choice = chosen_tables_[successor_cost] = {};
  for (const ActiveTable& active : active_tables_) choice.push_back(active.table);
  return choice;
}

bool PriceTableManager::has_table_capacity(int remaining_cost) const {
  constexpr std::size_t kMaxActiveTables = 1 << 15;
  const std::size_t matrix_bytes =
      2 * (active_tables_.size() + 4 * kLanes) * TermIndexer(level_).get_term_count() * sizeof(int);
  const std::size_t optimizer_bytes =
      std::min<std::size_t>(effort_.get_thread_count(), kMaxTablesPerBatch) *
      PriceOptimizer::estimate_bytes(level_, remaining_cost);
  return active_tables_.size() < kMaxActiveTables &&
         tables_->get_bytes() + matrix_bytes + optimizer_bytes < effort_.get_memory_limit() / 3 &&
         effort_.memory() + matrix_bytes + optimizer_bytes < effort_.get_memory_limit() / 8 * 7;
}

void PriceTableManager::optimize_new_tables(Samples samples, std::size_t drawn_count,
                                            double key_count, double credit_per_pruned_key,
                                            int remaining_cost) {
  std::vector<std::optional<PriceOptimizer>> optimizers(effort_.get_thread_count());

  // Tables that are optimized for fewer samples would overfit them.
  const std::size_t min_sample_count = std::max<std::size_t>(samples.size() / 16, 4);
  const double credit_per_sample =
      credit_per_pruned_key * key_count / static_cast<double>(samples.size() + 1);
  bool is_persistent_useful = true;
  while (samples.size() >= min_sample_count && has_table_capacity(remaining_cost)) {
    const std::size_t count = samples.size();
    const double affordable_count =
        credit_ / estimate_optimization_cost(kMinStages, remaining_cost);
    if (affordable_count < kMinTablesPerBatch) return;
    const double disjoint_count =
        prune_rate_ > 0 ? kPrunedFractionPerBatch / (prune_rate_ * kMinStages) : 0;
    std::vector<GrownTable> grown(
        std::clamp(static_cast<std::size_t>(std::min(affordable_count, disjoint_count)),
                   kMinTablesPerBatch, kMaxTablesPerBatch));
    const std::size_t first_seed = random_.draw_bits() % count;
    effort_.parallel_for(grown.size(), [&](std::size_t job, int worker) {
      std::optional<PriceOptimizer>& optimizer = optimizers[worker];
      if (!optimizer) optimizer.emplace(level_, rules_, remaining_cost, effort_);
      if (job == 0 && is_persistent_useful) {
        optimizer->load(persistent_table_.empty() ? (*tables_)[find_tightest_table(samples[0])]
                                                  : persistent_table_);
        grown[job] = optimize_for_all_samples(*optimizer, samples);
        persistent_table_ = grown[job].table;
        return;
      }
      const std::size_t seed = (first_seed + job * count / grown.size()) % count;
      optimizer->load((*tables_)[find_tightest_table(samples[seed])]);
      grown[job] = grow_table(*optimizer, samples, seed,
                              kMinRelativePruneRate * prune_rate_ * static_cast<double>(count));
    });
    is_persistent_useful =
        is_persistent_useful && grown[0].pruned_samples.size() >= grown[1].pruned_samples.size();
    std::size_t stage_count = 0;
    for (const GrownTable& table : grown) stage_count += table.stage_count;
    const auto pruned_count = static_cast<double>(add_useful_tables(grown, samples, drawn_count));
    const double credit_gain = credit_per_sample * pruned_count;
    const double cost = estimate_optimization_cost(stage_count, remaining_cost);
    prune_rate_ =
        std::lerp(prune_rate_, pruned_count / static_cast<double>(count * stage_count), 0.3);
    credit_ += credit_gain - cost;
    credit_rate_ =
        std::clamp(credit_rate_ * (credit_gain > cost / 2 ? 1.3 : 0.8), kMinCreditRate, 1.);
  }
}

std::size_t PriceTableManager::add_useful_tables(std::span<GrownTable> grown, Samples& survivors,
                                                 std::size_t drawn_count) {
  const std::size_t count = survivors.size();
  std::vector<bool> is_pruned(count);
  for (GrownTable& grown_table : grown) {
    const auto newly_pruned_count = std::ranges::count_if(
        grown_table.pruned_samples, [&](std::uint32_t index) { return !is_pruned[index]; });
    if (newly_pruned_count < 2) continue;  // it may be overfitted to its seed
    for (const std::uint32_t index : grown_table.pruned_samples) is_pruned[index] = true;
    active_tables_.push_back({tables_->size(), static_cast<double>(newly_pruned_count) /
                                                   static_cast<double>(drawn_count)});
    tables_->add(std::move(grown_table.table));
  }
  Samples remaining = survivors.make_empty();
  for (std::size_t index = 0; index < count; ++index) {
    if (!is_pruned[index]) remaining.add(survivors[index]);
  }
  survivors = std::move(remaining);
  return count - survivors.size();
}

}  // namespace arcsolve::wa30
