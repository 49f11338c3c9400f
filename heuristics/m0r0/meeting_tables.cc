#include "heuristics/m0r0/meeting_tables.h"

#include <utility>

namespace arcsolve::m0r0 {
namespace {

// The number of nodes between two calls to Effort::check().
constexpr std::size_t kPdbLimitCheckInterval = 4096;

template <class Visit>
void for_each_pair(const Level& level, Effort& effort, const Visit& visit) {
  for (const CellIndex direct : level.standable_cells) {
    effort.check();
    for (const CellIndex mirror : level.standable_cells) visit(Squares{direct, mirror});
  }
}

}  // namespace

DistanceTable compute_square_pdb(const RelaxedSquares& relaxed, Effort& effort) {
  const Level& level = relaxed.get_level();
  DistanceTable table(relaxed.count_pairs(), kUnreachable);
  std::vector<Squares> frontier;
  std::vector<Squares> next_frontier;
  int distance = 1;
  const auto visit_if = [&](Squares from, Direction arrow, const auto& is_target) {
    if (from.direct == from.mirror || table[relaxed.get_index(from)] != kUnreachable) return;
    bool reaches_target = false;
    relaxed.for_each_arrow_outcome(
        from, arrow, [&](Squares after, bool won) { reaches_target |= is_target(after, won); });
    if (!reaches_target) return;
    table[relaxed.get_index(from)] = static_cast<std::uint8_t>(std::min(distance, kMaxDistance));
    next_frontier.push_back(from);
  };
  const auto visit_all_predecessors = [&](const auto& is_target) {
    for_each_pair(level, effort, [&](Squares from) {
      for (const Direction arrow : kDirections) visit_if(from, arrow, is_target);
    });
  };

  visit_all_predecessors([](Squares /*after*/, bool won) { return won; });
  for (++distance; !next_frontier.empty(); ++distance) {
    frontier = std::exchange(next_frontier, {});
    for (std::size_t index = 0; index < frontier.size(); ++index) {
      if (index % kPdbLimitCheckInterval == 0) effort.check();
      const Squares to = frontier[index];
      const auto is_current = [&](Squares after, bool /*won*/) { return after == to; };
      if (to == relaxed.get_start()) visit_all_predecessors(is_current);
      for (const Direction arrow : kDirections) {
        const CellIndex direct = get_neighbour(to.direct, get_opposite(arrow));
        const CellIndex mirror =
            get_neighbour(to.mirror, get_opposite(get_mirrored_direction(arrow)));
        for (const Squares from :
             {Squares{direct, mirror}, Squares{direct, to.mirror}, Squares{to.direct, mirror}}) {
          if (level.terrain[from.direct].is_standable() &&
              level.terrain[from.mirror].is_standable()) {
            visit_if(from, arrow, is_current);
          }
        }
      }
    }
  }
  return table;
}

// Flattened, because at -O2 the calls to `relax` would take a quarter of the time.
[[gnu::flatten]] DistanceTable compute_push_pdb(const RelaxedSquares& relaxed, Effort& effort,
                                                bool includes_resets) {
  const Level& level = relaxed.get_level();
  struct Node {
    Squares squares;
    CellIndex mark;
  };
  DistanceTable table(relaxed.count_triples(), kUnreachable);
  std::vector<Node> frontier;
  std::vector<Node> next_frontier;
  int distance = 0;
  const auto relax = [&](Squares squares, CellIndex mark, int cost) {
    std::uint8_t& entry = table[relaxed.get_index(squares, mark)];
    const int total = std::min(distance + cost, kMaxDistance);
    if (entry <= total) return;
    entry = static_cast<std::uint8_t>(total);
    (cost == 0 ? frontier : next_frontier).push_back({squares, mark});
  };
  const auto relax_all_marks = [&](Squares squares) {
    relaxed.for_each_mark_cell(squares, [&](CellIndex mark) { relax(squares, mark, 0); });
  };

  for (const CellIndex cell_index : level.standable_cells)
    relax_all_marks({cell_index, cell_index});
  bool has_pending_resets = includes_resets;
  for (std::size_t visited_count = 0; !frontier.empty(); frontier.swap(next_frontier), ++distance) {
    while (!frontier.empty()) {
      if (++visited_count % kPdbLimitCheckInterval == 0) effort.check();
      const auto [squares, mark] = frontier.back();
      frontier.pop_back();
      if (table[relaxed.get_index(squares, mark)] < std::min(distance, kMaxDistance)) continue;
      relaxed.for_each_push(squares, mark, relax);
      if (has_pending_resets && squares == relaxed.get_start() && level.start.has_mark(mark)) {
        has_pending_resets = false;
        for_each_pair(level, effort, [&](Squares from) {
          if (relaxed.can_reset(from)) relax_all_marks(from);
        });
      }
    }
  }
  return table;
}

}  // namespace arcsolve::m0r0
