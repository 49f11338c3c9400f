#include "heuristics/wa30/domain.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "checker/wa30/spaces.h"
#include "heuristics/wa30/beam_evaluator.h"
#include "heuristics/wa30/price_table_manager.h"

namespace arcsolve::wa30 {
namespace {

class Wa30Domain final : public Domain {
 public:
  Wa30Domain(const Level& level, RuleSet rules, BoundStrength strength, Effort& effort)
      : level_(level),
        rules_(rules),
        strength_(strength),
        effort_(effort),
        tables_(std::make_shared<PriceTables>(effort)),
        table_manager_(level, rules, tables_, effort),
        estimate_(level, rules, effort) {}

  [[nodiscard]] std::unique_ptr<LevelSpace> create_space(const Position& from,
                                                         SpaceOptions options) const override {
    return make_space(Game(level_, rules_, options.relaxed), from,
                      options.bounded ? make_price_bound(options.best_first) : nullptr,
                      options.sets);
  }

  [[nodiscard]] std::unique_ptr<LevelSpace> create_beam_space(const Position& from,
                                                              bool bounded) const override {
    return std::make_unique<SingleStateSpace<Game, PriceBound, BeamEvaluator>>(
        Game(level_, rules_), from, bounded ? make_price_bound(false) : nullptr,
        &evaluator_.value());
  }

  void configure_evaluator(const EvaluatorConfiguration& configuration,
                           const Position& from) override {
    const State& start = from.get_level_state<Level>()->state;
    if (!evaluator_) evaluator_.emplace(level_, rules_, estimate_);
    evaluator_->configure(configuration, start);
    const bool uses_estimate =
        !configuration.satisficing && BeamEvaluator::get_estimate_weight(configuration.weights) > 0;
    estimate_.begin_beam(start, uses_estimate ? configuration.width : 0);
  }

  void update_evaluator(PositionSampler sample) override {
    estimate_.advance_layer([&](std::size_t count) { return to_states(sample(count)); });
  }

  [[nodiscard]] bool has_bound() const override { return strength_ != BoundStrength::kNone; }
  [[nodiscard]] std::uint64_t estimate_bound_cost() const override { return 10'000; }

  void prepare_bound() override {
    if (has_bound()) table_manager_.add_fixed_tables();
  }

  void begin_iteration() override { table_manager_.begin_iteration(); }

  TableChoice choose_tables(PositionSampler sample, std::uint64_t key_count,
                            int remaining_cost) override {
    if (strength_ != BoundStrength::kFull) return {};
    return table_manager_.choose_tables([&](std::size_t count) { return to_states(sample(count)); },
                                        key_count, remaining_cost);
  }

  [[nodiscard]] TableChoice get_best_tables(int remaining_cost) const override {
    return table_manager_.get_best_tables(remaining_cost);
  }

  void export_tables(const TableChoice& choice, ChunkSink write) const override {
    const std::size_t count = choice.empty() ? tables_->size() : choice.size();
    std::vector<std::string> chunks(std::size_t{8} * effort_.get_thread_count());
    for (std::size_t first_index = 0; first_index < count; first_index += chunks.size()) {
      chunks.resize(std::min(chunks.size(), count - first_index));
      effort_.parallel_for_uninterruptible(chunks.size(), [&](std::size_t job, int /*worker*/) {
        chunks[job] = encode_table(
            kPricesTag, (*tables_)[choice.empty() ? first_index + job : choice[first_index + job]]);
      });
      std::ranges::for_each(chunks, write);
    }
  }

  [[nodiscard]] std::vector<std::string_view> get_learned_tables() const override {
    std::vector<std::string_view> tables(tables_->size());
    for (std::size_t table_id = 0; table_id < tables.size(); ++table_id) {
      tables[table_id] = tables_->get_serialized(table_id);
    }
    return tables;
  }

  [[nodiscard]] bool import_table(std::string_view bytes) override {
    return tables_->add_serialized(bytes);
  }

 private:
  [[nodiscard]] std::shared_ptr<PriceBound> make_price_bound(bool caches_matrices) const {
    return std::make_shared<PriceBound>(level_, rules_, tables_, effort_, caches_matrices);
  }

  static std::vector<State> to_states(const std::vector<Position>& positions) {
    std::vector<State> states;
    states.reserve(positions.size());
    for (const Position& position : positions)
      states.push_back(position.get_level_state<Level>()->state);
    return states;
  }

  const Level& level_;
  RuleSet rules_;
  BoundStrength strength_;
  Effort& effort_;
  std::shared_ptr<PriceTables> tables_;
  PriceTableManager table_manager_;
  PriceEstimate estimate_;
  std::optional<BeamEvaluator> evaluator_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const Level& level, const Position& position,
                                    BoundStrength strength, Effort& effort) {
  return std::make_unique<Wa30Domain>(level, position.rules(), strength, effort);
}

}  // namespace arcsolve::wa30
