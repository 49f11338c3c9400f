#include "heuristics/m0r0/domain.h"

#include "checker/m0r0/spaces.h"
#include "games/m0r0/game.h"
#include "heuristics/m0r0/beam_evaluator.h"
#include "heuristics/m0r0/meeting_tables.h"
#include "heuristics/m0r0/symbolic_space.h"
#include "solver/core/mapped_buffer.h"

namespace arcsolve::m0r0 {
namespace {

constexpr std::size_t kMaxPushPdbEntries = std::size_t{12} << 20;

bool can_move_marks(const Level& level, const Position& position) {
  return level.start.mark_count > 0 &&
         (!level.constraints.forbids(kSelectEvent) ||
          position.get_level_state<Level>()->state.selected != kNoCell);
}

class M0r0Domain final : public Domain {
 public:
  M0r0Domain(const Level& level, const Position& position, BoundStrength strength, Effort& effort)
      : game_(level, position.rules()),
        bound_(std::make_shared<MeetingBound>(level, position.rules())),
        evaluator_(position.get_level_state<Level>()->state, *bound_),
        effort_(effort),
        table_memory_(effort),
        // If no mark can move, the table would be as large as the concrete state space.
        uses_square_pdb_(strength != BoundStrength::kNone && can_move_marks(level, position)),
        uses_push_pdb_(uses_square_pdb_ && strength == BoundStrength::kFull &&
                       bound_->get_relaxed().count_triples() <= kMaxPushPdbEntries) {}

  [[nodiscard]] std::unique_ptr<LevelSpace> create_space(const Position& from,
                                                         SpaceOptions options) const override {
    if (options.sets && options.is_transient && !options.bounded) {
      if (auto space = make_symbolic_space(game_, from)) return space;
    }
    return std::make_unique<SingleStateSpace<Game, MeetingBound, BeamEvaluator>>(
        game_, from, options.bounded ? bound_ : nullptr, &evaluator_);
  }

  void configure_evaluator(const EvaluatorConfiguration& configuration,
                           const Position& /*from*/) override {
    evaluator_.configure(configuration);
  }
  [[nodiscard]] bool has_bound() const override { return uses_square_pdb_; }

  [[nodiscard]] std::uint64_t estimate_bound_cost() const override {
    return bound_->get_relaxed().count_pairs() +
           (uses_push_pdb_ ? bound_->get_relaxed().count_triples() / 2 : 0);
  }

  void prepare_bound() override {
    if (!uses_square_pdb_ || !bound_->get_square_pdb().empty()) return;
    const RelaxedSquares& relaxed = bound_->get_relaxed();
    table_memory_.set_bytes(relaxed.count_pairs() + (uses_push_pdb_ ? relaxed.count_triples() : 0));
    effort_.add_work(estimate_bound_cost());
    std::array<DistanceTable, 2> tables;
    effort_.parallel_for(uses_push_pdb_ ? 2 : 1, [&](std::size_t job, int /*worker*/) {
      tables[job] = job == 0 ? compute_square_pdb(relaxed, effort_)
                             : compute_push_pdb(relaxed, effort_, get_bound_revision() == 0);
    });
    bound_->set_tables(std::move(tables[0]), std::move(tables[1]));
  }

  void export_tables(const TableChoice& /*choice*/, ChunkSink write) const override {
    if (!bound_->get_square_pdb().empty())
      write(encode_table(kSquarePdbTag, bound_->get_square_pdb()));
    if (!bound_->get_push_pdb().empty()) write(encode_table(kPushPdbTag, bound_->get_push_pdb()));
  }

 private:
  Game game_;
  std::shared_ptr<MeetingBound> bound_;
  BeamEvaluator evaluator_;
  Effort& effort_;
  MemoryReservation table_memory_;
  bool uses_square_pdb_;
  bool uses_push_pdb_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const Level& level, const Position& position,
                                    BoundStrength strength, Effort& effort) {
  return std::make_unique<M0r0Domain>(level, position, strength, effort);
}

}  // namespace arcsolve::m0r0
