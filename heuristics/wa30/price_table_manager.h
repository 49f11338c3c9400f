// Chooses the tables for each layer of an iteration, and optimizes new ones where the saving
// exceeds the cost. Each layer adds optimization credit in proportion to its size, and each state
// that a new table prunes adds more, because its descendants are pruned too. Credit measures work,
// not seconds, so that searches are deterministic.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "checker/wa30/price_bound.h"
#include "heuristics/wa30/table_growth.h"
#include "solver/core/random.h"

namespace arcsolve::wa30 {

class PriceTableManager {
 public:
  PriceTableManager(const Level& level, RuleSet rules, std::shared_ptr<PriceTables> tables,
                    Effort& effort);

  // The first tables, from distances alone.
  void add_fixed_tables();

  // See Domain.
  void begin_iteration();
  TableChoice choose_tables(StateSampler sample, std::uint64_t key_count, int remaining_cost);
  [[nodiscard]] TableChoice get_best_tables(int remaining_cost) const;

 private:
  // A table that the current iteration uses.
  struct ActiveTable {
    std::uint32_t table;
    double hit_rate = 0;  // decaying sum of the sample fractions that it was first to prune
  };

  void reactivate_tables(int remaining_cost);
  [[nodiscard]] Samples draw_successors(StateSampler sample, std::size_t count);
  // Returns the samples that no table prunes, and updates the tables' hit rates.
  [[nodiscard]] Samples filter_samples(const Samples& samples, int remaining_cost);
  // Returns the table with the minimum slack for `sample`, of those that filter_samples() used.
  [[nodiscard]] std::uint32_t find_tightest_table(std::span<const TermIndex> sample) const;
  // `key_count` is the size of the layer.
  void optimize_new_tables(Samples samples, std::size_t drawn_count, double key_count,
                           double credit_per_pruned_key, int remaining_cost);
  // Adds the tables that prune further survivors, and returns how many survivors they remove.
  std::size_t add_useful_tables(std::span<GrownTable> grown, Samples& survivors,
                                std::size_t drawn_count);
  [[nodiscard]] bool has_table_capacity(int remaining_cost) const;

  const Level& level_;
  RuleSet rules_;
  std::shared_ptr<PriceTables> tables_;
  Effort& effort_;
  PriceBound bound_;
  TableChoice tested_tables_;  // those that bound_ uses
  Random random_{0};
  std::vector<ActiveTable> active_tables_;
  // Some levels need far more optimization than one table gets before it prunes anything. So this
  // table's optimization continues from layer to layer.
  PriceTable persistent_table_;
  std::map<int, TableChoice> chosen_tables_;  // by remaining cost, from the latest iteration
  double credit_ = 0;                         // in key expansions
  double credit_rate_ = 1;                    // credit per key of a layer
  double last_key_count_ = 1;
  double prune_rate_ = 0;  // moving average of the fraction of survivors that a stage prunes
};

}  // namespace arcsolve::wa30
