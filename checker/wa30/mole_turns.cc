// A mole's move depends only on its room: the cells that it can walk to, and their neighbours.
// Given the contents of the rooms, the rules determine the moles' moves, and all other entities are
// unaffected.
#include "checker/wa30/mole_turns.h"

#include <algorithm>
#include <array>
#include <list>
#include <span>
#include <vector>

#include "checker/invariant/placements.h"
#include "checker/wa30/reachability.h"
#include "checker/wa30/things.h"
#include "games/wa30/rules.h"

namespace arcsolve::wa30 {
namespace {

using invariant::Entities;
using invariant::UnaffectedEntities, invariant::InductionCheck, invariant::Kind, invariant::Pose;

constexpr int kMaxRoomPlacements = 2'000'000;

// The doughnuts may have any ids, so each team's possible pickups are enumerated.
struct FixedPickupSelector {
  std::array<int, 2> selections;
  std::array<int, 2> option_counts = {1, 1};
  int call_count = 0;

  CellIndex operator()(const State& /*state*/, const Board& targets, RuleSet /*rules*/) {
    const std::vector<Cell> cells = to_cells(targets);
    option_counts[call_count] = static_cast<int>(cells.size());
    return to_cell_index(cells[selections[call_count++] % cells.size()]);
  }
};

class RoomPlacementEnumerator {
 public:
  RoomPlacementEnumerator(const Level& level, InductionCheck& induction_check)
      : level_(level),
        induction_check_(induction_check),
        unconstrained_(
            induction_check.make_unaffected_entities([](Kind, const Pose&) { return true; })) {
    for (const Kind kind : {Kind::kPlayer, Kind::kHelper, Kind::kThief}) {
      poses_[kind] = enumerate_poses(induction_check.get_position(), kind);
    }
  }

  // All of these return whether to continue.
  bool place_moles(int mole_id) {
    if (mole_id == level_.start.mole_count) return place_player();
    const Kind kind = level_.start.get_team(mole_id) == kHelpers ? Kind::kHelper : Kind::kThief;
    return std::ranges::all_of(poses_[kind], [&](const Pose& pose) {
      return try_placement(kind, pose, [&] { return place_moles(mole_id + 1); });
    });
  }

 private:
  // The unaffected entities outside `rooms`.
  struct ExternalEntities {
    Board rooms;
    UnaffectedEntities in_any_state;
    UnaffectedEntities in_won_state;
  };

  static Board get_covered_cells(Kind kind, const Pose& pose) {
    const auto load = find_load_cell(kind, pose);
    return Board::from_cell(occupies_cell(kind, pose) ? to_cell_index(pose.cell) : kOffBoard) |
           Board::from_cell(load ? to_cell_index(*load) : kOffBoard);
  }

  // Adds an entity and its load and calls `continuation`, if they fit and the invariant may then
  // hold.
  template <class Continuation>
  bool try_placement(Kind kind, const Pose& pose, const Continuation& continuation) {
    const Board cells = get_covered_cells(kind, pose);
    const auto load = find_load_cell(kind, pose);
    auto& doughnuts = move_.before[Kind::kDoughnut];
    const bool is_full = doughnuts.size() == level_.start.doughnut_count;
    if (!(cells & occupied_).empty() || (is_full && (load || kind == Kind::kDoughnut))) return true;
    if (++placement_count_ > kMaxRoomPlacements) return false;
    move_.before[kind].push_back(pose);
    if (load) doughnuts.push_back({*load, 1});
    occupied_ ^= cells;
    const bool should_continue = !unconstrained_.may_violate(move_) || continuation();
    occupied_ ^= cells;
    if (load) doughnuts.pop_back();
    move_.before[kind].pop_back();
    return should_continue;
  }

  ExternalEntities& get_external_entities(const Board& rooms) {
    const auto cached = std::ranges::find(external_cache_, rooms, &ExternalEntities::rooms);
    if (cached != external_cache_.end()) return *cached;
    const auto is_outside = [rooms](Kind kind, const Pose& pose) {
      return (get_covered_cells(kind, pose) & rooms).empty();
    };
    const auto is_outside_in_won_state = [this, is_outside](Kind kind, const Pose& pose) {
      return is_outside(kind, pose) && is_standalone(kind, pose) &&
             (kind != Kind::kDoughnut ||
              level_.get_containers().contains(to_cell_index(pose.cell)));
    };
    return external_cache_.emplace_back(
        ExternalEntities{rooms, induction_check_.make_unaffected_entities(is_outside),
                         induction_check_.make_unaffected_entities(is_outside_in_won_state)});
  }

  bool place_player() {
    Board rooms;
    for (const Kind kind : {Kind::kHelper, Kind::kThief}) {
      for (const Pose& mole : move_.before[kind]) {
        if (is_present(kind, mole)) rooms |= Board::from_cell(to_cell_index(mole.cell));
      }
    }
    rooms = rooms.flood_fill(level_.walkable);
    ExternalEntities& external =
        get_external_entities((rooms | rooms.get_neighbours()) & level_.carryable);
    const std::vector<Cell> cells = to_cells(external.rooms);
    return place_doughnuts(external, cells) &&
           std::ranges::all_of(poses_[Kind::kPlayer], [&](const Pose& pose) {
             return (get_covered_cells(Kind::kPlayer, pose) & external.rooms).empty() ||
                    try_placement(Kind::kPlayer, pose,
                                  [&] { return place_doughnuts(external, cells); });
           });
  }

  bool place_doughnuts(ExternalEntities& external, std::span<const Cell> cells) {
    if (external.in_any_state.may_violate(move_) && !check_turn(external)) return false;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      const auto place_remaining = [&] {
        return place_doughnuts(external, cells.subspan(index + 1));
      };
      if (!try_placement(Kind::kDoughnut, {cells[index]}, place_remaining)) return false;
    }
    return true;
  }

  bool check_turn(ExternalEntities& external) {
    const RuleSet rules = induction_check_.get_position().rules();
    // A State needs a player. One outside the rooms is omitted from agent_board, which moles read.
    Entities entities = move_.before;
    const bool has_player = !entities[Kind::kPlayer].empty();
    if (!has_player) entities[Kind::kPlayer].push_back({});
    State before = state_of(level_, rules, entities);
    if (!has_player) before.agent_board = occupied_ - before.doughnut_board;

    std::array<int, 2> option_counts = {1, 1};
    for (int first = 0; first < option_counts[0]; ++first) {
      for (int second = 0; second < option_counts[1]; ++second) {
        FixedPickupSelector selections = {{first, second}};
        State after = before;
        StepRecord record;
        move_moles(level_, rules, after, StepObserver{&record}, selections);
        option_counts = selections.option_counts;
        if (!level_.constraints.permits_events(record.events)) continue;
        Entities result = things_of(after);
        if (!has_player) result[Kind::kPlayer].clear();
        invariant::LocalMove turn = {
            .before = move_.before, .after = result, .constraint_scope = {.after = true}};
        induction_check_.check_move(turn, external.in_any_state);
        turn.wins = is_won(level_, after);
        if (turn.wins) induction_check_.check_move(turn, external.in_won_state);
      }
    }
    return !induction_check_.get_unconfirmed_move() && !induction_check_.get_counterexample();
  }

  const Level& level_;
  InductionCheck& induction_check_;
  UnaffectedEntities unconstrained_;
  invariant::ByKind<std::vector<Pose>> poses_;
  std::list<ExternalEntities> external_cache_;
  invariant::LocalMove move_;  // `before` has the entities placed so far; `after` is empty
  Board occupied_;
  int placement_count_ = 0;
};

}  // namespace

bool check_mole_turns(const Level& level, InductionCheck& induction_check) {
  return RoomPlacementEnumerator(level, induction_check).place_moles(0);
}

}  // namespace arcsolve::wa30
