#include "heuristics/game_witnesses.h"

#include "generated/heuristics.h"
#include "heuristics/core/capabilities.h"

namespace arcsolve {

std::optional<VerifiedWitness> find_quick_argument(const Position& position, Effort& effort) {
  if (position.outcome() == Outcome::kWon) return std::nullopt;
  if (!position.satisfies_constraints())
    return verify_witness(position, {std::string(kViolatedConstraint), ""}, effort);
  return position.visit(
      [&]<class Level>(const Level& level, const auto&) -> std::optional<VerifiedWitness> {
        if constexpr (HasFindQuickArgument<Level>) {
          return find_quick_argument(level, position, effort);
        } else {
          return std::nullopt;
        }
      });
}

std::unique_ptr<Refiner> make_refiner(const Position& position) {
  return position.visit(
      [&]<class Level>(const Level& level, const auto&) -> std::unique_ptr<Refiner> {
        if constexpr (HasMakeRefiner<Level>) {
          return make_refiner(level, position);
        } else {
          return nullptr;
        }
      });
}

}  // namespace arcsolve
