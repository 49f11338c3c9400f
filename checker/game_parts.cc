// Dispatches the functions that checker/core and checker/invariant declare on a Position to the
// game's own overloads.

#include <format>

#include "checker/core/capabilities.h"
#include "checker/core/well_formed.h"
#include "checker/invariant/induction_check.h"
#include "checker/invariant/placements.h"
#include "generated/checker.h"
#include "solver/core/error.h"

namespace arcsolve {

std::optional<std::string> find_flaw(const Position& position) {
  return position.visit(
      [&]<class Level>(const Level& level, const auto& state) -> std::optional<std::string> {
        if constexpr (HasFindFlaw<Level>) {
          return find_flaw(level, position.rules(), state);
        } else {
          return std::nullopt;
        }
      });
}

namespace invariant {
namespace {

template <class Result, class Visit>
Result visit_with_invariants(const Position& position, const Visit& visit) {
  return position.visit([&]<class Level>(const Level& level, const auto& state) -> Result {
    if constexpr (HasPosesIn<Level>) {
      return visit(level, state);
    } else {
      throw InputError(std::format("the game {} does not support invariants", position.game()));
    }
  });
}

}  // namespace

Entities things_of(const Position& position) {
  return visit_with_invariants<Entities>(
      position, [](const auto&, const auto& state) { return things_of(state); });
}

std::vector<Pose> enumerate_poses(const Position& position, Kind kind) {
  return visit_with_invariants<std::vector<Pose>>(position, [&](const auto& level, const auto&) {
    return poses_in(level, position.rules(), kind);
  });
}

std::optional<Position> make_position(const Position& position, const Entities& entities) {
  auto result =
      visit_with_invariants<Position>(position, [&]<class Level>(const Level& level, const auto&) {
        return position.with_state<Level>(state_of(level, position.rules(), entities), 0);
      });
  if (find_flaw(result)) return std::nullopt;
  return result;
}

void examine_moves(InductionCheck& induction_check) {
  visit_with_invariants<void>(induction_check.get_position(), [&](const auto& level, const auto&) {
    examine_moves(level, induction_check);
  });
}

}  // namespace invariant
}  // namespace arcsolve
