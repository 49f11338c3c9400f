// Abstraction refinement for wa30: chooses the doughnuts, cells and moles to track.
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "checker/wa30/abstraction.h"
#include "checker/wa30/reachability.h"
#include "heuristics/wa30/arguments.h"
#include "heuristics/wa30/reachability_summary.h"

namespace arcsolve::wa30 {
namespace {

// The costs of candidates, by how likely they are to help.
constexpr int kImplicatedCost = 1;
constexpr int kLikelyCost = 2;
constexpr int kPossibleCost = 4;
constexpr int kUnlikelyCost = 6;

constexpr int kMaxTrackedCells = 32;
// The distance estimate for an untracked doughnut without a container, in steps of an exact one.
constexpr int kUndeliveredSteps = 24;

std::vector<Board> find_board_components(Board cells) {
  std::vector<Board> components;
  cells.for_each([&](CellIndex seed_cell) {
    if (!cells.contains(seed_cell)) return;
    components.push_back(Board::from_cell(seed_cell).flood_fill(cells));
    cells = cells - components.back();
  });
  return components;
}

// The cells that lie in no open square of 2 by 2, where a holder cannot be passed or turn.
Board find_narrow_cells(const Board& passable) {
  const Board pairs = passable & passable.get_shifted(kLeft);
  const Board corners = pairs & pairs.get_shifted(kUp);
  const Board tops = corners | corners.get_shifted(kRight);
  return passable - tops - tops.get_shifted(kDown);
}

class DoughnutRefiner final : public Refiner {
 public:
  DoughnutRefiner(const Level& level, const Position& position)
      : position_(position),
        level_(level),
        state_(position.get_level_state<Level>()->state),
        corridors_(find_board_components(find_narrow_cells(level.walkable))) {
    const Reachability reachability = compute_reachability(level, position.rules(), state_);
    for (Board reached = level.get_containers(), previous; previous != reached;) {
      (level.carryable - reached).for_each([&](CellIndex cell_index) {
        ++container_distances_[cell_index];
      });
      previous = reached;
      for (const Direction direction : kDirections) {
        reached |=
            previous.get_shifted(get_opposite(direction)) & reachability.by_anyone[direction];
      }
    }
    for (const Mole& mole : state_.get_moles()) {
      const Board room = Board::from_cell(mole.is_present() ? mole.cell_index : kOffBoard)
                             .flood_fill(level.walkable);
      rooms_.push_back(room | room.get_neighbours());
    }
  }

  [[nodiscard]] std::vector<PrecisionCandidate> get_initial_candidates() const override {
    std::vector<PrecisionCandidate> candidates = {{Precision{}.write()}};
    for (int doughnut_id = 0; doughnut_id < state_.doughnut_count; ++doughnut_id) {
      candidates.push_back({Precision{.doughnuts = 1U << doughnut_id}.write(), kImplicatedCost});
      for (int other_id = 0; other_id < doughnut_id; ++other_id) {
        candidates.push_back(
            {Precision{.doughnuts = 1U << doughnut_id | 1U << other_id}.write(), kUnlikelyCost});
      }
    }
    const auto add_cell_candidate = [&](const Board& cells, int cost) {
      if (cells.size() <= kMaxTrackedCells) candidates.push_back({Precision{cells}.write(), cost});
    };
    Board all_corridors;
    for (const Board& corridor : corridors_) {
      add_cell_candidate(corridor, kLikelyCost);
      all_corridors |= corridor;
    }
    add_cell_candidate(all_corridors, kPossibleCost);
    for (const Board& containers : find_board_components(level_.get_containers())) {
      add_cell_candidate(containers.flood_fill(all_corridors), kPossibleCost);
    }
    return candidates;
  }

  [[nodiscard]] std::vector<PrecisionCandidate> refine(const Abstraction& abstraction,
                                                       std::span<const Node> path) const override {
    const auto& doughnut_abstraction = dynamic_cast<const DoughnutAbstraction&>(abstraction);
    const Precision& precision = doughnut_abstraction.get_precision();
    std::vector<PrecisionCandidate> candidates;
    const auto add_candidate = [&](const Board& entity_cells, int cost) {
      if (!entity_cells.empty())
        candidates.push_back({add_entities_on(precision, entity_cells).write(), cost});
    };
    const Board untracked = get_untracked_start_cells(precision);
    Board crossed;
    for (const Node node : path)
      crossed |= doughnut_abstraction.get_occupied_cells(doughnut_abstraction.unpack_key(node));

    // The untracked entities that would block `path` if they stayed on their start cells.
    const Board blockers =
        (crossed | find_player_blockers(doughnut_abstraction, path, untracked)) & untracked;
    add_candidate(blockers, kImplicatedCost);
    blockers.for_each(
        [&](CellIndex cell_index) { add_candidate(Board::from_cell(cell_index), kLikelyCost); });

    // An untracked mole moves nondeterministically, and a tracked one's moves depend on the
    // untracked entities in its room.
    const Board moles = untracked & state_.agent_board;
    for (int mole_id = 0; mole_id < state_.mole_count; ++mole_id) {
      const Board& room = rooms_[mole_id];
      const Board mole = Board::from_cell(state_.mole_slots[mole_id].cell_index) & moles;
      const bool is_enclosed = !room.contains(state_.player);
      if (doughnut_abstraction.is_mole_tracked(mole_id)) {
        add_candidate(room & untracked, is_enclosed ? kImplicatedCost : kUnlikelyCost);
        add_candidate(
            find_nearest(room & untracked, Board::from_cell(state_.mole_slots[mole_id].cell_index)),
            kLikelyCost);
      } else if (crossed.empty() || !(room & crossed).empty()) {
        add_candidate(mole, is_enclosed ? kImplicatedCost : kLikelyCost);
        add_candidate(room & moles, is_enclosed ? kImplicatedCost : kPossibleCost);
      } else {
        add_candidate(mole, kUnlikelyCost);
      }
    }
    add_candidate(find_nearest(untracked, crossed), kPossibleCost);
    for (const Board& corridor : corridors_) {
      const Precision refined = {precision.cells | corridor, precision.doughnuts, precision.moles};
      if ((corridor & crossed).empty() || refined.cells.size() > kMaxTrackedCells) continue;
      candidates.push_back({refined.write(), kPossibleCost});
    }
    return candidates;
  }

  [[nodiscard]] int estimate_goal_distance(const Abstraction& abstraction,
                                           Node node) const override {
    const auto& doughnut_abstraction =
        static_cast<const DoughnutAbstraction&>(abstraction);  // NOLINT(*-downcast): hot
    const AbstractState abstract_state = doughnut_abstraction.unpack(node);
    int steps = 0;
    int undelivered_count =
        state_.doughnut_count - doughnut_abstraction.count_max_delivered(abstract_state);
    for (const AbstractDoughnut& doughnut :
         doughnut_abstraction.get_doughnuts(abstract_state.key)) {
      if (!doughnut.is_exact() ||
          (!doughnut.is_held() && level_.get_containers().contains(doughnut.cell_index)))
        continue;
      --undelivered_count;
      steps += 1 + container_distances_[doughnut.cell_index];
    }
    return steps + kUndeliveredSteps * undelivered_count;
  }

  [[nodiscard]] Explanation explain_closed_set(const Abstraction& abstraction,
                                               const NodeSet& nodes) const override {
    ReachabilitySummary summary(position_, dynamic_cast<const DoughnutAbstraction&>(abstraction));
    for (std::size_t node_id = 0; node_id < nodes.size(); ++node_id) summary.add(nodes[node_id]);
    return summary.explain_closed_set();
  }

  [[nodiscard]] Explanation explain_states(const LevelGraph& graph) const override {
    const Precision full_precision = add_entities_on({}, state_.get_occupied_cells());
    const DoughnutAbstraction abstraction(level_, position_.rules(), state_, full_precision);
    ReachabilitySummary summary(position_, abstraction);
    for (StateId id = 0; id < graph.size(); ++id) {
      summary.add(abstraction.to_node(graph.get_position(id).get_level_state<Level>()->state,
                                      full_precision.doughnuts));
    }
    return summary.explain_closed_set();
  }

 private:
  [[nodiscard]] Precision add_entities_on(Precision precision, const Board& cells) const {
    for (int doughnut_id = 0; doughnut_id < state_.doughnut_count; ++doughnut_id) {
      if (cells.contains(state_.doughnut_cells[doughnut_id]))
        precision.doughnuts |= 1U << doughnut_id;
    }
    for (int mole_id = 0; mole_id < state_.mole_count; ++mole_id) {
      const Mole& mole = state_.mole_slots[mole_id];
      if (mole.is_present() && cells.contains(mole.cell_index)) precision.moles |= 1 << mole_id;
    }
    return precision;
  }

  // Returns the start cells of the untracked doughnuts and moles.
  [[nodiscard]] Board get_untracked_start_cells(const Precision& precision) const {
    Board cells;
    for (int doughnut_id = 0; doughnut_id < state_.doughnut_count; ++doughnut_id) {
      if ((precision.doughnuts >> doughnut_id & 1) == 0)
        cells |= Board::from_cell(state_.doughnut_cells[doughnut_id]);
    }
    cells = cells - precision.cells;
    for (int mole_id = 0; mole_id < state_.mole_count; ++mole_id) {
      const Mole& mole = state_.mole_slots[mole_id];
      if ((precision.moles >> mole_id & 1) == 0 && mole.is_present())
        cells |= Board::from_cell(mole.cell_index);
    }
    return cells;
  }

  static Board find_nearest(const Board& entity_cells, Board region) {
    if (entity_cells.empty() || region.empty()) return {};
    while ((region & entity_cells).empty()) region |= region.get_neighbours();
    return region & entity_cells;
  }

  // Returns the first entities that separate the player from the doughnut that it moves next on
  // `path`.
  [[nodiscard]] Board find_player_blockers(const DoughnutAbstraction& abstraction,
                                           std::span<const Node> path,
                                           const Board& untracked) const {
    Board player = Board::from_cell(state_.player);
    for (std::size_t index = 1; index < path.size(); ++index) {
      const Board before = abstraction.get_occupied_cells(abstraction.unpack_key(path[index - 1]));
      const Board after = abstraction.get_occupied_cells(abstraction.unpack_key(path[index]));
      const Board passable = level_.walkable - before - untracked;
      player = player.flood_fill(passable);
      const Board holder_cells = (before ^ after).get_neighbours() & level_.walkable &
                                 abstraction.unpack(path[index - 1]).may_set.get_player_cells();
      if (holder_cells.empty() || !(holder_cells & player).empty()) continue;
      const Board target = (holder_cells - untracked).flood_fill(passable);
      const Board& enclosed_region =
          !target.empty() && target.size() < player.size() ? target : player;
      return (enclosed_region.get_neighbours() | holder_cells) & untracked;
    }
    return {};
  }

  const Position& position_;
  const Level& level_;
  const State& state_;
  std::vector<Board> corridors_;
  std::vector<Board> rooms_;  // by mole: the cells that it may stand on or reach into
  std::array<int, kCellCount> container_distances_{};
};

}  // namespace

std::unique_ptr<Refiner> make_refiner(const Level& level, const Position& position) {
  return std::make_unique<DoughnutRefiner>(level, position);
}

}  // namespace arcsolve::wa30
