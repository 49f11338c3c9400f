#include "heuristics/wa30/reachability_summary.h"

#include <algorithm>
#include <bit>
#include <format>
#include <utility>
#include <vector>

#include "checker/core/make_verdict.h"
#include "checker/wa30/reachability.h"
#include "solver/core/text.h"

namespace arcsolve::wa30 {
namespace {

constexpr unsigned kTrackedMoleMask = (1U << kMaxMoles) - 1;

}  // namespace

ReachabilitySummary::ReachabilitySummary(const Position& position,
                                         const DoughnutAbstraction& abstraction)
    : level_(*position.get_level_state<Level>()->level),
      state_(position.get_level_state<Level>()->state),
      rules_(position.rules()),
      abstraction_(abstraction) {
  for (int doughnut_id = 0; doughnut_id < state_.doughnut_count; ++doughnut_id) {
    if ((abstraction.get_precision().doughnuts >> doughnut_id & 1) != 0)
      tracked_start_cells_ |= Board::from_cell(state_.doughnut_cells[doughnut_id]);
  }
}

void ReachabilitySummary::add(Node node) {
  const AbstractState abstract_state = abstraction_.unpack(node);
  const bool is_start = std::exchange(is_start_, false);
  const bool ends_turn = abstract_state.key.turn == 0;
  player_cells_ |= abstract_state.may_set.get_player_cells();
  Board unheld = abstract_state.may_set.unheld_doughnuts;
  for (const AbstractDoughnut& doughnut : abstraction_.get_doughnuts(abstract_state.key)) {
    if (doughnut.holder == AbstractDoughnut::kPlayer)
      player_cells_ |= Board::from_cell(doughnut.get_holder_cell());
    if (doughnut.is_exact() && !doughnut.is_held()) unheld |= Board::from_cell(doughnut.cell_index);
    if (doughnut.tracking != AbstractDoughnut::kTracked) continue;
    tracked_cells_ |= Board::from_cell(doughnut.cell_index);
    if (doughnut.is_held()) holders_ |= 1U << doughnut.holder;
    is_tracked_delivered_ |= ends_turn && !is_start && !doughnut.is_held() &&
                             level_.get_containers().contains(doughnut.cell_index);
  }
  for (int mole_id = 0; mole_id < state_.mole_count; ++mole_id) {
    if (abstract_state.key.mole_cells[mole_id] != state_.mole_slots[mole_id].cell_index)
      moved_moles_ |= 1U << mole_id;
  }
  if (!ends_turn) return;
  filled_ |= unheld & level_.get_containers();
  max_delivered_ = std::max(max_delivered_, abstraction_.count_max_delivered(abstract_state));
}

std::string ReachabilitySummary::format_mole_list(unsigned mole_mask) const {
  std::vector<std::string> names;
  for (int mole_id = 0; mole_id < state_.mole_count; ++mole_id) {
    if ((mole_mask >> mole_id & 1) == 0 || !state_.mole_slots[mole_id].is_present()) continue;
    names.push_back(format_cell_list(state_.get_team(mole_id) == kHelpers ? "helper" : "thief",
                                     {to_cell(state_.mole_slots[mole_id].cell_index)}));
  }
  return join_items(names, " and ");
}

std::string ReachabilitySummary::describe_outcome() const {
  const bool starts_delivered =
      !((tracked_start_cells_ & level_.get_containers()) - state_.get_held_cells()).empty();
  if (is_tracked_delivered_ || starts_delivered)
    return "no turn ends with every doughnut free in a container";
  return tracked_start_cells_.size() == 1 ? "it never comes to rest in a container"
                                          : "none of them comes to rest in a container";
}

std::string ReachabilitySummary::describe_mole_holders() const {
  const std::string doughnuts = format_cell_list("doughnut", to_cells(tracked_start_cells_));
  const std::string moles = format_mole_list(holders_ & kTrackedMoleMask);
  if (holders_ > kTrackedMoleMask) {
    return std::format("{} cannot be kept from {}: {}", doughnuts, moles, describe_outcome());
  }
  const bool has_single_holder = std::has_single_bit(holders_);
  const std::string holder_clause = std::format(
      "only {} can get hold of {}, as the player {}", moles, doughnuts,
      (player_cells_.get_neighbours() & tracked_start_cells_).empty() ? "cannot get there"
                                                                      : "comes too late");
  // A mole takes a doughnut only outside its zone, and releases it only inside.
  if (has_single_holder && tracked_cells_ == tracked_start_cells_ &&
      tracked_start_cells_.size() == 1 &&
      (state_.get_held_cells() & tracked_start_cells_).empty()) {
    const bool is_helper = state_.get_team(std::countr_zero(holders_)) == kHelpers;
    return std::format("{}; with no route to a {}, it holds on for ever", holder_clause,
                       is_helper ? "container" : "nest");
  }
  const unsigned helper_mask = (1U << state_.helper_count) - 1;
  const bool has_both_teams = (holders_ & helper_mask) != 0 && (holders_ & ~helper_mask) != 0;
  return std::format("{}; {}{}", holder_clause,
                     has_both_teams ? "they work against each other, and " : "",
                     describe_outcome());
}

std::string ReachabilitySummary::describe_blocked_doughnuts() const {
  const std::string doughnuts = format_cell_list("doughnut", to_cells(tracked_start_cells_));
  const bool is_single = tracked_start_cells_.size() == 1;
  std::string reason;
  if (tracked_cells_ == tracked_start_cells_) {
    reason = std::format("{} can never be moved", doughnuts);
  } else if ((tracked_cells_ & level_.get_containers()).empty()) {
    reason = std::format("there is no room to bring {} to a container: {} an area of {}", doughnuts,
                         is_single ? "it never leaves" : "they never leave",
                         format_count(tracked_cells_.size(), "cell"));
  } else if (max_delivered_ < state_.doughnut_count && !is_single) {
    reason = std::format(
        "{} are in each other's way: the containers never hold more than {} of the "
        "level's {}",
        doughnuts, max_delivered_, state_.doughnut_count);
  } else if (is_single && !is_tracked_delivered_) {
    reason =
        std::format("{} can be carried over a container, but is never set down in one", doughnuts);
  } else {
    reason = std::format("{} cannot lie in a container while all the others do",
                         is_single ? doughnuts : "each of " + doughnuts);
  }
  const unsigned stationary_moles = abstraction_.get_precision().moles & ~moved_moles_;
  if (const std::string moles = format_mole_list(stationary_moles); !moles.empty()) {
    reason += std::format("; {} never {}", moles,
                          std::has_single_bit(stationary_moles) ? "moves" : "move");
  }
  const Board unreached =
      compute_reachability(level_, rules_, state_).player - player_cells_ - tracked_cells_;
  if (!unreached.empty()) {
    reason +=
        std::format("; the player is shut in to {}", format_count(player_cells_.size(), "cell"));
  }
  return reason;
}

std::string ReachabilitySummary::describe_unfilled_containers() const {
  const Board unfilled = level_.get_containers() - filled_;
  if (filled_.size() >= state_.doughnut_count || unfilled.empty()) {
    const std::vector<Cell> precision_cells = to_cells(abstraction_.get_precision().cells);
    const std::string moles = format_mole_list(abstraction_.get_precision().moles);
    std::string reason =
        max_delivered_ < state_.doughnut_count
            ? std::format("the containers never hold more than {} of the {}", max_delivered_,
                          format_count(state_.doughnut_count, "doughnut"))
            : "no turn ends with every doughnut free in a container";
    if (!precision_cells.empty())
      reason += ", for lack of room in " + format_cell_list("cell", precision_cells);
    return moles.empty() ? reason : std::format("{}, given how {} must move", reason, moles);
  }
  std::string reason =
      filled_.empty() ? "no doughnut is ever set down in a container"
                      : std::format("no doughnut is ever set down in {}, which leaves {} for {}",
                                    format_cell_list("container", to_cells(unfilled)),
                                    format_count(filled_.size(), "container cell"),
                                    format_count(state_.doughnut_count, "doughnut"));
  if (!(player_cells_.get_neighbours() & unfilled).empty()) {
    return reason + ": the player has no room to bring one there";
  }
  reason += ": the player cannot get there";
  if (const Board blockers =
          (tracked_start_cells_ | (state_.doughnut_board & abstraction_.get_precision().cells)) &
          player_cells_.get_neighbours();
      !blockers.empty() &&
      !(compute_reachability(level_, rules_, state_).player.get_neighbours() & unfilled).empty()) {
    reason += " past " + format_cell_list("doughnut", to_cells(blockers));
  }
  if (state_.helper_count > 0) {
    reason += filled_.empty() ? ", and no helper brings one"
                              : ", and a helper lets go at the first container it comes to";
  }
  if (state_.mole_count > state_.helper_count) reason += ", and a thief lets go only in a nest";
  return reason;
}

Explanation ReachabilitySummary::explain_closed_set() const {
  if (tracked_start_cells_.empty() ||
      (filled_.size() < state_.doughnut_count && is_tracked_delivered_)) {
    const Board unfilled = level_.get_containers() - filled_;
    return {describe_unfilled_containers(), {to_cells(player_cells_), to_cells(unfilled)}};
  }
  return {
      (holders_ & kTrackedMoleMask) != 0 ? describe_mole_holders() : describe_blocked_doughnuts(),
      {to_cells(tracked_cells_), to_cells(tracked_start_cells_)}};
}

}  // namespace arcsolve::wa30
