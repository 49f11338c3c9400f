#include "heuristics/wa30/arguments.h"

#include <array>
#include <format>
#include <string>
#include <vector>

#include "checker/wa30/arguments.h"
#include "checker/wa30/reachability.h"
#include "checker/wa30/well_formed.h"
#include "heuristics/core/invariant_text.h"

namespace arcsolve::wa30 {
namespace {

// A bipartite matching of doughnuts to container cells, by augmenting paths.
class ContainerMatching {
 public:
  ContainerMatching(const Level& level, const Reachability& reachability, const State& state)
      : state_(state) {
    for (const CellIndex cell_index : state.get_doughnuts()) {
      reachable_containers_.push_back(
          reachability.compute_reachable_cells(Board::from_cell(cell_index)) &
          level.get_containers());
    }
    matched_doughnuts_.fill(kUnmatched);
  }

  // Returns a set of doughnuts that can reach fewer container cells than its size, or an empty set
  // if there is none (Hall's theorem).
  Board find_hall_violator() {
    for (int doughnut = 0; doughnut < state_.doughnut_count; ++doughnut) {
      if (reachable_containers_[doughnut].empty())
        return Board::from_cell(state_.doughnut_cells[doughnut]);
    }
    for (int doughnut = 0; doughnut < state_.doughnut_count; ++doughnut) {
      visited_ = {};
      if (!try_augment(doughnut)) return visited_;
    }
    return {};
  }

 private:
  static constexpr int kUnmatched = -1;

  bool try_augment(int doughnut) {
    if (visited_.contains(state_.doughnut_cells[doughnut])) return false;
    visited_ |= Board::from_cell(state_.doughnut_cells[doughnut]);
    bool is_matched = false;
    for (const bool allow_rematch : {false, true}) {
      reachable_containers_[doughnut].for_each([&](CellIndex container_cell) {
        if (is_matched || (matched_doughnuts_[container_cell] != kUnmatched &&
                           !(allow_rematch && try_augment(matched_doughnuts_[container_cell]))))
          return;
        matched_doughnuts_[container_cell] = doughnut;
        is_matched = true;
      });
    }
    return is_matched;
  }

  const State& state_;
  std::vector<Board> reachable_containers_;
  std::array<int, kCellCount> matched_doughnuts_{};
  Board visited_;
};

class ContainerShortageFinder {
 public:
  ContainerShortageFinder(const Position& position, Effort& effort)
      : position_(position),
        effort_(effort),
        level_(*position.get_level_state<Level>()->level),
        state_(position.get_level_state<Level>()->state),
        reachability_(compute_reachability(level_, position.rules(), state_)) {}

  [[nodiscard]] std::optional<VerifiedWitness> find_too_few_containers() const {
    const Board hall_violator =
        ContainerMatching(level_, reachability_, state_).find_hall_violator();
    if (hall_violator.empty()) return std::nullopt;
    Witness witness = {std::string(kTooFewContainers), ""};
    hall_violator.for_each(
        [&](CellIndex cell_index) { witness.data += static_cast<char>(cell_index); });
    auto verified_witness = verify_witness(position_, witness, effort_);
    if (verified_witness) verified_witness->invariant = format_shortage_invariant(hall_violator);
    return verified_witness;
  }

 private:
  [[nodiscard]] std::string format_cells(const Board& cells, const Board& possible) const {
    return format_cell_set(
        level_, [&](Cell cell) { return cells.contains(to_cell_index(cell)); },
        [&](Cell cell) { return possible.contains(to_cell_index(cell)); });
  }

  // Returns the assumptions of the reachability analysis that well-formedness does not imply.
  [[nodiscard]] std::string format_premises() const {
    const auto format_confinement = [&](std::format_string<std::string> pattern,
                                        const Board& region, const Board& possible) {
      return region == possible ? "" : std::format(pattern, format_cells(region, possible));
    };
    const Board& terrain = get_player_terrain(level_, position_.rules());
    std::vector<std::string> clauses = {
        format_confinement("player in {}", reachability_.player, terrain)};
    if (!state_.get_team_moles(kHelpers).empty()) {
      clauses.push_back(format_confinement("all(m in helpers: m in {})",
                                           reachability_.moles[kHelpers], level_.walkable));
    }
    if (!state_.get_team_moles(kThieves).empty()) {
      clauses.push_back(format_confinement("all(m in thieves: m in {})",
                                           reachability_.moles[kThieves], level_.walkable));
    }
    // The fences that the model's player can enter depend on where doughnuts can lie.
    if (!((reachability_.player.get_neighbours() & terrain) - reachability_.player).empty()) {
      clauses.push_back(format_confinement(
          "all(d in doughnuts: d in {})",
          reachability_.compute_reachable_cells(state_.doughnut_board), level_.carryable));
    }
    return format_conjunction(clauses);
  }

  [[nodiscard]] std::string format_shortage_invariant(const Board& hall_violator) const {
    if (level_.get_containers().size() < state_.doughnut_count) return "true";
    const Board region = reachability_.compute_reachable_cells(hall_violator);
    const std::string cells = format_cells(region, level_.carryable);
    const bool is_enclosed = ((region.get_neighbours() & level_.carryable) - region).empty();
    return format_conjunction(
        {hall_violator.size() == 1
             ? std::format("any(d in doughnuts: d in {})", cells)
             : std::format("count(d in doughnuts: d in {}) >= {}", cells, hall_violator.size()),
         is_enclosed ? "" : format_premises()});
  }

  const Position& position_;
  Effort& effort_;
  const Level& level_;
  const State& state_;
  Reachability reachability_;
};

}  // namespace

std::optional<VerifiedWitness> find_quick_argument(const Level& /*level*/, const Position& position,
                                                   Effort& effort) {
  return ContainerShortageFinder(position, effort).find_too_few_containers();
}

}  // namespace arcsolve::wa30
