#include "lean/m0r0/cases.h"

#include <algorithm>
#include <deque>
#include <format>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "games/m0r0/rules.h"
#include "lean/core/terms.h"
#include "solver/core/text.h"

namespace arcsolve::m0r0 {
namespace {

using lean::CellBitset, lean::format_cells_term, lean::for_each_cell, lean::intersects,
    lean::shift_cells, lean::make_singleton;

static_assert(kRowStride == lean::kGridStride);

// At these limits the kernel takes up to half a minute. It compares each successor with each link.
constexpr std::size_t kMaxMirrorCases = 400;
constexpr std::size_t kMaxCaseComparisons = 200'000;
constexpr int kMaxCaseExpansions = 30'000;

struct Case {
  CellBitset direct;
  CellBitset mirror;
  CellBitset tracked_marks;    // `kept` in Lean
  CellBitset untracked_marks;  // `loose` in Lean
  DoorColourMask open_doors = 0;

  [[nodiscard]] bool shares_states_with(const Case& other) const {
    return open_doors == other.open_doors && tracked_marks == other.tracked_marks &&
           intersects(direct, other.direct) && intersects(mirror, other.mirror);
  }
};

class CaseRules {
 public:
  CaseRules(const Level& level, RuleSet rules, const Precision& precision)
      : level_(level),
        rules_(rules),
        initial_case_(make_case(level.start, precision.initial_marks)) {
    for (CellIndex cell_index = 0; cell_index < kCellCount; ++cell_index) {
      const Terrain& terrain = level.terrain[cell_index];
      passable_[cell_index] = terrain.kind > Terrain::kWall;
      hazards_[cell_index] = terrain.kind == Terrain::kHazard;
      mark_terrain_[cell_index] = can_mark_enter(terrain, rules);
      for (std::size_t colour = 0; colour < doors_.size(); ++colour) {
        doors_[colour][cell_index] = (terrain.door >> colour & 1) != 0;
        switches_[colour][cell_index] = (terrain.opened_doors >> colour & 1) != 0;
      }
    }
  }

  static Case make_case(const State& state, unsigned tracked_mask) {
    Case result = {
        make_singleton(state.direct), make_singleton(state.mirror), {}, {}, state.open_doors};
    for (int mark_id = 0; mark_id < state.mark_count; ++mark_id) {
      ((tracked_mask >> mark_id & 1) != 0 ? result.tracked_marks : result.untracked_marks)
          .set(state.mark_cells[mark_id]);
    }
    return result;
  }

  [[nodiscard]] const CellBitset& get_initial_marks() const { return initial_case_.tracked_marks; }

  [[nodiscard]] CellBitset get_closed_doors(const Case& source) const {
    CellBitset cells;
    for (std::size_t colour = 0; colour < doors_.size(); ++colour) {
      if ((source.open_doors >> colour & 1) == 0) cells |= doors_[colour];
    }
    return cells;
  }

  // Returns nullopt if an action may win.
  [[nodiscard]] std::optional<std::vector<Case>> compute_successors(const Case& from) const {
    const CellBitset clear = passable_ & ~(from.tracked_marks | get_closed_doors(from));
    const CellBitset mark_targets = clear & mark_terrain_;
    std::vector<Case> results;
    Case marks_moved = from;
    marks_moved.untracked_marks |= lean::get_adjacent_cells(from.untracked_marks) & mark_targets;
    add_door_cases(marks_moved, results);
    bool restarts = false;
    for (const Direction direction : kDirections) {
      const auto compute_destinations = [&](const CellBitset& squares, Direction towards) {
        const CellBitset destinations =
            (shift_cells(squares, towards) & clear) |
            (squares & ~shift_cells(clear & ~from.untracked_marks, get_opposite(towards)));
        restarts = restarts || intersects(destinations, hazards_);
        return destinations & ~hazards_;
      };
      Case next = from;
      next.direct = compute_destinations(from.direct, direction);
      next.mirror = compute_destinations(from.mirror, get_mirrored_direction(direction));
      const bool may_swap =
          intersects(next.direct, from.mirror) && intersects(next.mirror, from.direct);
      if (intersects(next.direct, next.mirror) || (may_swap && rules_ == RuleSet::kOfficial))
        return {};
      add_door_cases(next, results);
    }
    add_pushes(from, mark_targets, results);
    if (restarts && rules_ == RuleSet::kModel) add_door_cases(initial_case_, results);
    if (restarts && rules_ != RuleSet::kModel)
      results.emplace_back(initial_case_).open_doors = from.open_doors;
    return results;
  }

 private:
  void add_pushes(const Case& from, const CellBitset& mark_targets,
                  std::vector<Case>& results) const {
    for_each_cell(from.tracked_marks, [&](std::size_t mark) {
      for (const Direction direction : kDirections) {
        const CellIndex target = get_neighbour(static_cast<CellIndex>(mark), direction);
        if (!mark_targets[target]) continue;
        Case next = from;
        next.direct.reset(target);
        next.mirror.reset(target);
        next.tracked_marks.reset(mark).set(target);
        add_door_cases(next, results);
      }
    });
  }

  // Splits `part` by the set of doors that the squares hold open, and appends the pieces to
  // `results`.
  void add_door_cases(Case part, std::vector<Case>& results, std::size_t colour = 0) const {
    if (part.direct.none() || part.mirror.none()) return;
    if (colour == 0) part.open_doors = 0;
    if ((level_.door_colours >> colour) == 0) {
      results.push_back(part);
      return;
    }
    for (CellBitset Case::* square : {&Case::direct, &Case::mirror}) {
      Case pressing = part;
      pressing.*square &= switches_[colour];
      pressing.open_doors |= 1 << colour;
      add_door_cases(pressing, results, colour + 1);
      part.*square &= ~switches_[colour];
    }
    add_door_cases(part, results, colour + 1);
  }

  const Level& level_;
  RuleSet rules_;
  Case initial_case_;
  CellBitset passable_;
  CellBitset hazards_;
  CellBitset mark_terrain_;
  std::array<CellBitset, kDoorGlyphs.size()> doors_;
  std::array<CellBitset, kDoorGlyphs.size()> switches_;
};

// The union of the cases with one placement of the tracked marks and one set of open doors. If
// `exact`, `mirrors` holds the mirror square's possible cells for each cell of the direct square.
struct CaseFamily {
  Case hull;
  bool exact = false;
  std::map<std::size_t, CellBitset> mirrors;
  bool is_queued = false;

  // Returns whether the family changed.
  bool add(const Case& added) {
    bool changed = false;
    const auto unite = [&](CellBitset& cells, const CellBitset& others) {
      changed = changed || intersects(others, ~cells);
      cells |= others;
    };
    unite(hull.direct, added.direct);
    unite(hull.mirror, added.mirror);
    unite(hull.untracked_marks, added.untracked_marks);
    if (exact)
      for_each_cell(added.direct,
                    [&](std::size_t grid_index) { unite(mirrors[grid_index], added.mirror); });
    return changed;
  }

  [[nodiscard]] std::vector<Case> get_cases() const {
    if (!exact) return {hull};
    std::vector<Case> parts;
    for (const auto& [direct, mirror] : mirrors) {
      auto match = std::ranges::find(parts, mirror, &Case::mirror);
      if (match == parts.end()) {
        match = parts.insert(
            match, {{}, mirror, hull.tracked_marks, hull.untracked_marks, hull.open_doors});
      }
      match->direct.set(direct);
    }
    return parts;
  }
};

std::optional<std::vector<Case>> compute_case_closure(const CaseRules& rules, const Case& start,
                                                      bool exact) {
  std::deque<CaseFamily> families;
  std::deque<CaseFamily*> queue;
  const auto add = [&](const Case& added) {
    auto family = std::ranges::find_if(families, [&](const CaseFamily& candidate) {
      return candidate.hull.open_doors == added.open_doors &&
             candidate.hull.tracked_marks == added.tracked_marks;
    });
    if (family == families.end()) {
      families.push_back(
          {{.tracked_marks = added.tracked_marks, .open_doors = added.open_doors}, exact});
      family = families.end() - 1;
    }
    if (family->add(added) && !std::exchange(family->is_queued, true)) queue.push_back(&*family);
  };
  add(start);
  for (int expansion_count = 0; !queue.empty(); queue.pop_front()) {
    queue.front()->is_queued = false;
    for (const Case& from : queue.front()->get_cases()) {
      const auto successors = rules.compute_successors(from);
      if (!successors || ++expansion_count > kMaxCaseExpansions ||
          families.size() > kMaxMirrorCases)
        return {};
      for (const Case& next : *successors) add(next);
    }
  }
  std::vector<Case> cases;
  for (const CaseFamily& family : families)
    std::ranges::move(family.get_cases(), std::back_inserter(cases));
  if (cases.size() > kMaxMirrorCases) return std::nullopt;
  return cases;
}

lean::CartesianState make_cartesian_state(const Case& source) {
  using invariant::Kind;
  const CellBitset untracked_marks = source.untracked_marks & ~source.tracked_marks;
  lean::CartesianState state = {
      {{Kind::kDirect, 1, 1, {{source.direct}}},
       {Kind::kMirror, 1, 1, {{source.mirror}}},
       {Kind::kMark, 0, static_cast<int>(untracked_marks.count()), {{untracked_marks}}}},
      source.open_doors};
  for_each_cell(source.tracked_marks, [&](std::size_t mark) {
    state.parts.push_back({Kind::kMark, 1, 1, {{make_singleton(mark)}}});
  });
  return state;
}

std::optional<lean::Cases> format_cases(const CaseRules& rules, const std::vector<Case>& cases) {
  lean::Cases formatted = {format_cells_term(rules.get_initial_marks())};
  std::size_t comparison_count = 0;
  for (const Case& from : cases) {
    const std::vector<Case> successors = rules.compute_successors(from).value();
    std::vector<std::size_t> links;
    for (std::size_t link = 0; link < cases.size(); ++link) {
      const auto is_needed = [&](const Case& next) { return next.shares_states_with(cases[link]); };
      if (std::ranges::any_of(successors, is_needed)) links.push_back(link);
    }
    comparison_count += successors.size() * links.size();
    if (comparison_count > kMaxCaseComparisons) return std::nullopt;
    formatted.cases.push_back(
        {std::format("⟨{}, {}, {}, {}, {}, [{}]⟩", format_cells_term(from.direct),
                     format_cells_term(from.mirror), format_cells_term(from.tracked_marks),
                     format_cells_term(from.untracked_marks),
                     format_cells_term(rules.get_closed_doors(from)), join_items(links, ", ")),
         make_cartesian_state(from)});
  }
  return formatted;
}

}  // namespace

bool find_cases(const Level& level, RuleSet rules, const State& state, const Precision& precision,
                lean::AcceptCases accept) {
  const CaseRules case_rules(level, rules, precision);
  for (const bool exact : {false, true}) {
    const auto cases =
        compute_case_closure(case_rules, CaseRules::make_case(state, precision.marks), exact);
    if (!cases) continue;
    if (const auto formatted = format_cases(case_rules, *cases); formatted && accept(*formatted))
      return true;
  }
  return false;
}

}  // namespace arcsolve::m0r0
