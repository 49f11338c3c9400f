#include "checker/wa30/arguments.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include <format>

#include "checker/core/make_verdict.h"
#include "checker/wa30/cargo_abstraction.h"
#include "checker/wa30/reachability.h"
#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve::wa30 {
namespace {

std::string format_doughnut_list(const Board& doughnuts) {
  return format_cell_list("doughnut", to_cells(doughnuts));
}

std::string describe_container_shortage(const Level& level, const Reachability& reachability,
                                        const Board& doughnuts, const Board& region) {
  const std::string name = format_doughnut_list(doughnuts);
  if (level.get_containers().empty()) return "the level has no container";
  if (doughnuts.size() > 1) {
    return std::format("{} need {} container cells, but can be brought to only {}", name,
                       doughnuts.size(), (region & level.get_containers()).size());
  }
  const Board agents =
      reachability.player | reachability.moles[kHelpers] | reachability.moles[kThieves];
  if ((agents & doughnuts.get_neighbours()).empty())
    return std::format("nobody can reach {}", name);
  if (region == doughnuts && (reachability.player & doughnuts.get_neighbours()).empty()) {
    return std::format("the player cannot reach {}, and no mole has a route to carry it along",
                       name);
  }
  if (region == doughnuts) return std::format("{} can never leave its cell", name);
  return std::format("{} can never leave an area of {} that has no container", name,
                     format_count(region.size(), "cell"));
}

Verdict check_too_few_containers(const LevelState<Level>& level_state, RuleSet rules,
                                 std::string_view data) {
  if (data.empty() || std::ssize(data) > kMaxDoughnuts) {
    throw InputError(std::format("the witness lists {} doughnuts, expected 1 to {}", data.size(),
                                 kMaxDoughnuts));
  }
  Board doughnuts;
  for (const char cell_index : data)
    doughnuts |= Board::from_cell(static_cast<std::uint8_t>(cell_index));
  if (!(doughnuts - level_state.state.doughnut_board).empty()) {
    return make_invalid_verdict("a listed cell has no doughnut");
  }
  const Reachability reachability =
      compute_reachability(*level_state.level, rules, level_state.state);
  const Board region = reachability.compute_reachable_cells(doughnuts);
  if ((region & level_state.level->get_containers()).size() >= doughnuts.size()) {
    return make_invalid_verdict(
        std::format("enough container cells are in reach of {}", format_doughnut_list(doughnuts)));
  }
  return make_valid_verdict(
      describe_container_shortage(*level_state.level, reachability, doughnuts, region),
      {to_cells(region), to_cells(doughnuts)});
}

Verdict check_closed_cargo(const LevelState<Level>& level_state, RuleSet rules,
                           std::string_view data, Effort& effort) {
  const std::vector<ShortKey> keys = read_short_keys(data);
  const Board tracked = CargoAbstraction::unpack_doughnuts(keys[0]);
  if (CargoAbstraction::unpack_player(keys[0]) != level_state.state.player ||
      !(tracked - level_state.state.doughnut_board).empty()) {
    return make_invalid_verdict("the first placement does not match the start state");
  }
  const CargoAbstraction abstraction(*level_state.level, rules, level_state.state, tracked.size());
  const boost::unordered_flat_set<ShortKey> members(keys.begin(), keys.end());
  bool is_closed = true;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (index % 1024 == 0) effort.check();
    const auto check_membership = [&](ShortKey next) {
      is_closed = is_closed && members.contains(next);
    };
    if (!abstraction.for_each_successor(keys[index], check_membership) || !is_closed) {
      return make_invalid_verdict(
          "a move leaves the set of placements, or one has the doughnuts in containers");
    }
  }
  return make_valid_verdict(
      std::format("{} and the player never get out of {}, and none of those wins",
                  format_doughnut_list(tracked), format_count(std::ssize(keys), "placement")),
      {.witness_cells = to_cells(tracked)});
}

}  // namespace

std::optional<Verdict> judge(const LevelState<Level>& level_state, RuleSet rules,
                             const Witness& witness, Effort& effort) {
  const auto& [kind, data] = witness;
  if (kind == kTooFewContainers) return check_too_few_containers(level_state, rules, data);
  if (kind == kClosedCargo) return check_closed_cargo(level_state, rules, data, effort);
  return std::nullopt;
}

}  // namespace arcsolve::wa30
