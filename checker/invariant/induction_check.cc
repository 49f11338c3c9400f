#include "checker/invariant/induction_check.h"

#include <algorithm>
#include <utility>

#include "checker/invariant/parser.h"
#include "checker/invariant/placements.h"

namespace arcsolve::invariant {
namespace {

constexpr int kMaxChoicesPerMove = 8;
constexpr int kStatesPerChoice = 8;
constexpr Work kWorkPerConfirmation = 500;
// After this many unconfirmed moves, check_move() tries only one choice per move.
constexpr int kUnconfirmedMoveThreshold = 500;

}  // namespace

InductionCheck::InductionCheck(const Position& position, const Expression& invariant,
                               Effort& effort)
    : position_(position),
      invariant_(invariant),
      effort_(effort),
      constraint_(parse_constraint(position)),
      formula_(invariant, constraint_),
      classes_(position, formula_, effort) {}

bool InductionCheck::is_satisfied(const Entities& entities) const {
  effort_.add_work(1);
  effort_.check();
  return evaluate(invariant_, entities) != 0;
}

bool InductionCheck::has_constraint_term(
    absl::FunctionRef<bool(const Expression&)> is_match) const {
  const auto contains_match = [&](this const auto& self, const Expression& expression) -> bool {
    return is_match(expression) || std::ranges::any_of(expression.operands, self);
  };
  return constraint_ && contains_match(*constraint_);
}

UnaffectedEntities InductionCheck::make_unaffected_entities(
    UnaffectedEntities::PosePredicate is_allowed) {
  return {position_, formula_, classes_, std::move(is_allowed), effort_};
}

void InductionCheck::check_move(const LocalMove& move, UnaffectedEntities& unaffected) {
  if (counterexample_) return;
  int choice_count = 0;
  unaffected.search(move, [&](const UnaffectedEntities::Choice& choice) {
    for (int attempt = 0; attempt < kStatesPerChoice && !counterexample_; ++attempt) {
      try_to_confirm(move, unaffected, choice);
    }
    return ++choice_count < kMaxChoicesPerMove && !counterexample_ &&
           unconfirmed_count_ < kUnconfirmedMoveThreshold;
  });
  if (choice_count == 0 || counterexample_) return;
  if (unconfirmed_count_++ == 0) unconfirmed_move_ = move;
}

// Assigns each unaffected entity a random free pose of its class. The result may be ill-formed.
void InductionCheck::try_to_confirm(const LocalMove& move, const UnaffectedEntities& unaffected,
                                    const UnaffectedEntities::Choice& choice) {
  effort_.add_work(kWorkPerConfirmation);
  effort_.check();
  Entities entities = move.before;
  std::vector<Cell> occupied_cells = get_reserved_cells(move);
  std::vector<Cell> load_cells;  // of unaffected holders, which are assigned before the doughnuts
  const bool avoid_holding = random_.draw_bool(75);
  for (const Kind kind : kAllKinds) {
    for (const int class_id : choice[kind]) {
      const auto score_pose = [&](const Pose& pose) {
        if (occupies_cell(kind, pose) && std::ranges::count(occupied_cells, pose.cell) != 0)
          return 0;
        if (kind == Kind::kDoughnut && pose.detail != 0) {
          return std::ranges::count(load_cells, pose.cell) != 0 ? 3 : 1;
        }
        return avoid_holding && !is_standalone(kind, pose) ? 1 : 2;
      };
      const std::span<const Pose> poses = unaffected.get_poses(kind, class_id);
      const int target_score = kind == Kind::kDoughnut && !load_cells.empty() ? 3 : 2;
      const std::size_t start_index = random_.draw_bits() % poses.size();
      Pose best = poses[start_index];
      for (std::size_t offset = 1; offset < poses.size() && score_pose(best) < target_score;
           ++offset) {
        const Pose& pose = poses[(start_index + offset) % poses.size()];
        if (score_pose(pose) > score_pose(best)) best = pose;
      }
      entities[kind].push_back(best);
      if (occupies_cell(kind, best)) occupied_cells.push_back(best.cell);
      if (kind == Kind::kDoughnut) std::erase(load_cells, best.cell);
      if (const auto load = find_load_cell(kind, best)) load_cells.push_back(*load);
    }
  }
  if (const auto state = make_position(position_, entities)) check_state(*state);
}

void InductionCheck::check_state(const Position& state) {
  if (!is_satisfied(things_of(state))) return;
  for (const Action action : state.actions()) {
    Position next = state.with_budget(std::nullopt);
    next.apply(action);
    const bool won = next.outcome() == Outcome::kWon;
    if (!won && is_satisfied(things_of(next))) continue;
    counterexample_ = {won ? "no-win" : "kept", state, action};
    return;
  }
}

}  // namespace arcsolve::invariant
