#include "heuristics/m0r0/reachability_summary.h"

#include <algorithm>
#include <format>
#include <optional>

#include "checker/core/make_verdict.h"
#include "games/m0r0/rules.h"
#include "solver/core/text.h"

namespace arcsolve::m0r0 {
namespace {

class CauseDescriber {
 public:
  CauseDescriber(const Position& position, const ReachabilitySummary& summary)
      : level_(*position.get_level_state<Level>()->level),
        state_(position.get_level_state<Level>()->state),
        rules_(position.rules()),
        summary_(summary) {}

  [[nodiscard]] std::string describe_marks() const {
    if (summary_.marks.empty()) return "";
    const bool is_singular = summary_.marks.size() == 1;
    const auto cell_count = static_cast<long long>(summary_.mark_cells.count());
    std::string cause = format_cell_list("mark", summary_.marks);
    cause += cell_count == std::ssize(summary_.marks)
                 ? " can never move"
                 : std::format(" never leave{} an area of {}", is_singular ? "s" : "",
                               format_count(cell_count, "cell"));
    const std::vector<Cell> switches = filter_cells([&](CellIndex cell_index) {
      return !can_mark_enter(level_.terrain[cell_index], rules_) &&
             is_adjacent(summary_.mark_cells, cell_index);
    });
    if (!switches.empty())
      cause += ", as no mark may cross " + format_cell_list("switch", switches);
    return cause;
  }

  [[nodiscard]] std::string describe_doors(int colour) const {
    const auto bit = static_cast<DoorColourMask>(1 << colour);
    const Region square_cells = summary_.squares[0] | summary_.squares[1];
    const std::vector<Cell> doors = filter_cells([&](CellIndex cell_index) {
      return level_.terrain[cell_index].door == bit &&
             (square_cells[cell_index] || is_adjacent(square_cells, cell_index));
    });
    if (doors.empty()) return "";
    const std::vector<Cell> switches = filter_cells(
        [&](CellIndex cell_index) { return level_.terrain[cell_index].opened_doors == bit; });
    const std::string noun = std::format("{} door", kDoorGlyphs[colour]);
    if ((summary_.opened & bit) == 0) {
      return std::format(
          "{} never open{}, as {}", format_cell_list(noun, doors), doors.size() == 1 ? "s" : "",
          switches.empty() ? "that colour has no switch"
                           : "no square gets to " + format_cell_list("switch", switches));
    }
    for (int square = 0; square < 2 && !switches.empty(); ++square) {
      for (const Cell door : doors) {
        if (const auto unreached =
                find_unreached_cell(summary_.squares[square], to_cell_index(door))) {
          return std::format(
              "{} never gets through {} to {},{}: it stays open only while a square "
              "is on {}{}",
              format_square(square), format_cell_list(noun, {door}), unreached->row, unreached->col,
              switches.size() > 1 ? "one of " : "", format_cell_list("switch", switches));
        }
      }
    }
    return "";
  }

  // Only a hazard reset by the other square can undo a step onto free floor.
  [[nodiscard]] std::string describe_hazards(int square) const {
    const Region& region = summary_.squares[square];
    const std::vector<Cell> unreached_cells = filter_cells([&](CellIndex cell_index) {
      return !region[cell_index] && is_adjacent(region, cell_index) &&
             level_.terrain[cell_index].door == 0 &&
             !is_adjacent(summary_.squares[1 - square], cell_index) &&
             !summary_.squares[1 - square][cell_index] && !summary_.mark_cells[cell_index];
    });
    if (unreached_cells.empty()) return "";
    return std::format("{} cannot step onto {} without the other stepping on a hazard",
                       format_square(square), format_cell_list("cell", unreached_cells));
  }

 private:
  template <class Predicate>
  [[nodiscard]] std::vector<Cell> filter_cells(const Predicate& predicate) const {
    std::vector<Cell> cells;
    for (const CellIndex cell_index : level_.standable_cells) {
      if (predicate(cell_index)) cells.push_back(to_cell(cell_index));
    }
    return cells;
  }

  static bool is_adjacent(const Region& region, CellIndex cell_index) {
    return std::ranges::any_of(kDirections, [&](Direction direction) {
      return region[get_neighbour(cell_index, direction)];
    });
  }

  // Returns an unreached cell directly across `door` from a cell of `region`, if there is one.
  [[nodiscard]] std::optional<Cell> find_unreached_cell(const Region& region,
                                                        CellIndex door) const {
    if (!is_adjacent(region, door)) return std::nullopt;
    for (const Direction direction : kDirections) {
      const CellIndex neighbour = get_neighbour(door, direction);
      if (level_.terrain[neighbour].is_standable() && !region[neighbour] &&
          !summary_.mark_cells[neighbour] && region[get_neighbour(door, get_opposite(direction))]) {
        return to_cell(neighbour);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string format_square(int square) const {
    return format_cell_list("square", {to_cell(square == 0 ? state_.direct : state_.mirror)});
  }

  const Level& level_;
  const State& state_;
  RuleSet rules_;
  const ReachabilitySummary& summary_;
};

}  // namespace

std::vector<std::string> describe_causes(const Position& position,
                                         const ReachabilitySummary& summary) {
  const CauseDescriber describer(position, summary);
  std::vector<std::string> clauses = {describer.describe_marks(), describer.describe_doors(0),
                                      describer.describe_doors(1), describer.describe_doors(2)};
  std::erase(clauses, "");
  if (clauses.empty()) {
    // Keeps the shorter clause: the square with fewer unreached cells locates the cause better.
    clauses = {describer.describe_hazards(0), describer.describe_hazards(1)};
    std::erase(clauses, "");
    std::ranges::sort(clauses, {}, [](const std::string& clause) { return clause.size(); });
    if (clauses.size() > 1) clauses.pop_back();
  }
  return clauses;
}

}  // namespace arcsolve::m0r0
