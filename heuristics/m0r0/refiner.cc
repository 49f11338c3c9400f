// Chooses which marks to track, and whether to track the squares' cells exactly.

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <format>
#include <vector>

#include "checker/m0r0/abstraction.h"
#include "heuristics/m0r0/arguments.h"
#include "heuristics/m0r0/reachability_summary.h"
#include "solver/core/text.h"

namespace arcsolve::m0r0 {
namespace {

// A cost approximates log2 of the factor by which a choice multiplies the node count.
constexpr int kExactSquaresCost = 8;

class MarkRefiner final : public Refiner {
 public:
  MarkRefiner(const Level& level, const Position& position)
      : position_(position), level_(level), state_(position.get_level_state<Level>()->state) {
    for (const CellIndex mark : state_.get_marks()) {
      mark_regions_.push_back(
          compute_mark_region(level, position.rules(), {mark}, level.door_colours));
    }
  }

  [[nodiscard]] std::vector<PrecisionCandidate> get_initial_candidates() const override {
    return {{Precision{}.write()}};
  }

  // An untracked mark may make `path` spurious if its region contains a cell that a square visits,
  // or a neighbour of one, where it could block the square.
  [[nodiscard]] std::vector<PrecisionCandidate> refine(const Abstraction& abstraction,
                                                       std::span<const Node> path) const override {
    const auto& square_abstraction = dynamic_cast<const SquareAbstraction&>(abstraction);
    const Precision precision = square_abstraction.get_precision();
    Region path_neighbourhood;
    for (const Node node : path) {
      const State key = SquareAbstraction::unpack_key(node);
      for (const CellIndex square : {key.direct, key.mirror}) {
        for (const CellIndex cell_index : square_abstraction.get_square_cells(square)) {
          path_neighbourhood[cell_index] = true;
          for (const Direction direction : kDirections)
            path_neighbourhood[get_neighbour(cell_index, direction)] = true;
        }
      }
    }
    std::vector<PrecisionCandidate> candidates = {
        {encode_precision(precision.marks, 1), kExactSquaresCost}};
    for (int mark = 0; mark < state_.mark_count; ++mark) {
      if ((precision.marks >> mark & 1) != 0 || (mark_regions_[mark] & path_neighbourhood).none())
        continue;
      unsigned region_marks = 0;
      for (int other = 0; other < state_.mark_count; ++other) {
        if (mark_regions_[mark][state_.mark_cells[other]]) region_marks |= 1U << other;
      }
      const auto cost = static_cast<int>(std::bit_width(mark_regions_[mark].count()));
      const int added_count = std::popcount(region_marks & ~unsigned{precision.marks});
      candidates.push_back({encode_precision(precision.marks | region_marks, precision.squares),
                            cost * (added_count + 1) / 2});
      candidates.push_back(
          {encode_precision(precision.marks | 1U << mark, precision.squares), cost + added_count});
    }
    return candidates;
  }

  [[nodiscard]] int estimate_goal_distance(const Abstraction& /*abstraction*/,
                                           Node node) const override {
    const State key = SquareAbstraction::unpack_key(node);
    const Cell direct = to_cell(key.direct);
    const Cell mirror = to_cell(key.mirror);
    return std::abs(direct.row - mirror.row) + std::abs(direct.col - mirror.col);
  }

  [[nodiscard]] Explanation explain_closed_set(const Abstraction& abstraction,
                                               const NodeSet& nodes) const override {
    const auto& square_abstraction = dynamic_cast<const SquareAbstraction&>(abstraction);
    ReachabilitySummary summary;
    for (std::size_t node_id = 0; node_id < nodes.size(); ++node_id) {
      record_state(SquareAbstraction::unpack_key(nodes[node_id]), summary);
    }
    for (Region& region : summary.squares) {
      const Region rooms = region;
      for (const CellIndex room : level_.standable_cells) {
        if (!rooms[room]) continue;
        for (const CellIndex cell_index : square_abstraction.get_square_cells(room))
          region[cell_index] = true;
      }
    }
    return make_explanation(summary, square_abstraction.get_precision().marks);
  }

  [[nodiscard]] Explanation explain_states(const LevelGraph& graph) const override {
    ReachabilitySummary summary;
    for (StateId id = 0; id < graph.size(); ++id) {
      record_state(graph.get_position(id).get_level_state<Level>()->state, summary);
    }
    return make_explanation(summary, ~0U);
  }

 private:
  // After a hazard reset, each tracked mark is matched to an initial mark in its region.
  [[nodiscard]] std::string encode_precision(unsigned marks, std::uint8_t squares) const {
    Precision precision = {.marks = static_cast<std::uint8_t>(marks), .squares = squares};
    for (int mark = 0; mark < state_.mark_count; ++mark) {
      if ((marks >> mark & 1) == 0) continue;
      for (int offset = 0; offset < state_.mark_count; ++offset) {
        const int initial_index = (mark + offset) % state_.mark_count;
        if ((precision.initial_marks >> initial_index & 1) != 0 ||
            !mark_regions_[mark][level_.start.mark_cells[initial_index]])
          continue;
        precision.initial_marks |= 1 << initial_index;
        break;
      }
    }
    return precision.write();
  }

  static void record_state(const State& state, ReachabilitySummary& summary) {
    summary.squares[0][state.direct] = true;
    summary.squares[1][state.mirror] = true;
    summary.opened |= state.open_doors;
    for (const CellIndex mark : state.get_marks()) summary.mark_cells[mark] = true;
  }

  [[nodiscard]] Explanation make_explanation(ReachabilitySummary summary, unsigned marks) const {
    for (int mark = 0; mark < state_.mark_count; ++mark) {
      if ((marks >> mark & 1) != 0) summary.marks.push_back(to_cell(state_.mark_cells[mark]));
    }
    std::vector<std::string> causes = describe_causes(position_, summary);
    const bool are_disjoint = (summary.squares[0] & summary.squares[1]).none();
    if (causes.empty()) {
      causes.emplace_back(are_disjoint
                              ? "neither gets to a cell that the other can reach"
                              : "each arrow moves both, and no run of arrows brings them together");
    }
    Explanation explanation = {
        std::format("the squares can never meet: {}", join_items(causes, "; ")),
        {.witness_cells = summary.marks}};
    if (summary.marks.empty()) {
      explanation.highlights.witness_cells = {to_cell(state_.direct), to_cell(state_.mirror)};
    }
    const Region highlighted =
        are_disjoint ? summary.squares[0] : summary.squares[0] | summary.squares[1];
    for (const CellIndex cell_index : level_.standable_cells) {
      if (highlighted[cell_index]) explanation.highlights.region.push_back(to_cell(cell_index));
    }
    return explanation;
  }

  const Position& position_;
  const Level& level_;
  const State& state_;
  std::vector<Region> mark_regions_;  // by mark index: the cells that it may reach
};

}  // namespace

std::unique_ptr<Refiner> make_refiner(const Level& level, const Position& position) {
  return std::make_unique<MarkRefiner>(level, position);
}

}  // namespace arcsolve::m0r0
