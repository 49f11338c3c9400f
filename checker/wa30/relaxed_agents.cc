#include "checker/wa30/relaxed_agents.h"
#include "checker/wa30/forbidden_moves.h"

namespace arcsolve::wa30 {
namespace {

constexpr std::array kCellIndexDeltas = {-kSide, kSide, -1, 1};

// A holder that has had its move, and may yet be robbed by a thief.
constexpr int kPlayerBeforeTheft = kAgentPlaneCount;
constexpr int kHelperBeforeTheft = kPlayerBeforeTheft + 4;
constexpr int kPlayerWalking = kHelperBeforeTheft + 4;
constexpr int kThiefKnockedOut = kPlayerWalking + 1;
constexpr int kFirstThiefPickup = kThiefKnockedOut + 1;
constexpr int kLaterThiefPickup = kFirstThiefPickup + 1;
constexpr int kLaterThiefRobbed = kLaterThiefPickup + 1;
constexpr int kZeroValuePlane = kLaterThiefRobbed + 1;  // never written, so its values are 0
static_assert(kZeroValuePlane + 1 == kValuePlaneCount);

struct Target {
  int plane;
  bool ends_turn;
};

constexpr Target make_same_turn_target(int plane) { return {plane, false}; }
constexpr Target make_next_turn_target(int plane) { return {plane, true}; }

class TurnBuilder {
 public:
  TurnBuilder(const Level& level, RuleSet rules)
      : level_(level),
        rules_(rules),
        has_moles_(level.start.mole_count > 0),
        thief_count_(level.start.get_team_moles(kThieves).size()) {}

  std::vector<RelaxedChoice> build() {
    add_player();
    if (level_.start.helper_count > 0) add_helper();
    if (thief_count_ > 0) {
      begin_choice(kThiefKnockedOut);
      add_own_cell_price(make_same_turn_target(kZeroValuePlane), -1, kKnockOut);
      add_thief(kFirstThief);
    }
    if (thief_count_ > 1) add_thief(kLaterThief);
    return choices_;
  }

 private:
  // The plays with a forbidden event do not count, so the relaxation omits that event's moves.
  [[nodiscard]] bool permits(Event event) const { return !level_.constraints.forbids(event); }

  void begin_choice(int plane) { choices_.push_back({plane, {}}); }

  void add_stay(Target to) {
    choices_.back().moves.push_back({level_.carryable, to.plane, to.ends_turn});
  }

  void add_step(Target to, Direction direction, const Board& from, const Board& destinations) {
    choices_.back().moves.push_back({from & destinations.get_shifted(get_opposite(direction)),
                                     to.plane, to.ends_turn, kCellIndexDeltas[direction]});
  }

  // The reward is `sign` times the price of the cell at `offset`, which must be in `cells`.
  void add_priced_move(Target to, int sign, PricePlane price, Direction offset,
                       const Board& cells) {
    choices_.back().moves.push_back({level_.carryable & cells.get_shifted(get_opposite(offset)),
                                     to.plane, to.ends_turn, 0, sign, price,
                                     kCellIndexDeltas[offset]});
  }

  // The reward is `sign` times the price of the agent's own cell.
  void add_own_cell_price(Target to, int sign, PricePlane price) {
    choices_.back().moves.push_back({level_.walkable, to.plane, to.ends_turn, 0, sign, price});
  }

  // Returns the target of a holder's move.
  Target add_theft_choice(int before_theft, int holding, int empty, Direction offset) {
    if (thief_count_ == 0 || !permits(kTheftEvent)) return make_next_turn_target(holding);
    begin_choice(before_theft);
    add_stay(make_next_turn_target(holding));
    add_priced_move(make_next_turn_target(empty), -1, kTakenByThief, offset,
                    level_.carryable - level_.get_nests());
    return make_same_turn_target(before_theft);
  }

  void add_player() {
    const Board& carryable = level_.carryable;
    begin_choice(kPlayerWalking);
    for (const Direction direction : kDirections) {
      add_stay(make_next_turn_target(get_player_plane(direction, false)));
      add_step(make_next_turn_target(get_player_plane(direction, false)), direction, carryable,
               level_.walkable);
    }
    for (const Direction facing : kDirections) {
      const int empty = get_player_plane(facing, false);
      const int holding = get_player_plane(facing, true);
      const Target held = add_theft_choice(kPlayerBeforeTheft + facing, holding, empty, facing);

      begin_choice(empty);
      add_stay(make_same_turn_target(kPlayerWalking));
      add_priced_move(held, 1, kUnheld, facing, carryable);
      if (has_moles_ && permits(kRobberyEvent))
        add_priced_move(held, 1, kTakenByPlayer, facing, carryable);
      if (thief_count_ > 0 && permits(kKnockoutEvent))
        add_priced_move(make_next_turn_target(empty), 1, kKnockOut, facing, level_.walkable);

      begin_choice(holding);
      add_stay(held);
      add_priced_move(make_next_turn_target(empty), -1, kUnheld, facing, carryable);
      for (const Direction direction : kDirections) {
        const bool ignores_fences = rules_ == RuleSet::kModel && direction == facing;
        add_step(held, direction, carryable,
                 ignores_fences ? carryable & carryable.get_shifted(get_opposite(facing))
                                : level_.holder_cells[facing]);
      }
    }
  }

  void add_unloaded_choice(int empty) {
    begin_choice(empty);
    add_stay(make_next_turn_target(empty));
    for (const Direction direction : kDirections) {
      add_step(make_next_turn_target(empty), direction, level_.walkable, level_.walkable);
    }
  }

  void add_carrying_choice(Role role, Direction offset, Target held) {
    const Team team = role == kHelper ? kHelpers : kThieves;
    begin_choice(get_mole_plane(role, offset));
    add_stay(held);
    add_priced_move(make_next_turn_target(get_mole_plane(role, Mole::kEmpty)), -1, kUnheld, offset,
                    level_.zones[team]);
    for (const Direction direction : kDirections) {
      const Board from = level_.walkable - level_.delivery_cells[team][offset] -
                         get_forbidden_carry_cells(level_, team, offset, direction);
      add_step(held, direction, from, level_.holder_cells[offset]);
    }
  }

  void add_helper() {
    const int empty = get_mole_plane(kHelper, Mole::kEmpty);
    std::array<Target, 4> held{};
    for (const Direction offset : kDirections) {
      held[offset] = add_theft_choice(kHelperBeforeTheft + offset, get_mole_plane(kHelper, offset),
                                      empty, offset);
    }
    add_unloaded_choice(empty);
    for (const Direction offset : kDirections) {
      if (!permits(kHelperPickupEvent)) break;
      add_priced_move(held[offset], 1, kUnheld, offset, level_.carryable - level_.get_containers());
    }
    for (const Direction offset : kDirections) {
      add_carrying_choice(kHelper, offset, held[offset]);
      if (!permits(kRobberyEvent)) continue;
      // The player moves first, so a mole that it robs still has its own move.
      add_priced_move(make_same_turn_target(empty), -1, kTakenByPlayer, offset, level_.carryable);
    }
  }

  void add_thief(Role role) {
    const int empty = get_mole_plane(role, Mole::kEmpty);
    const Board target_cells = level_.carryable - level_.get_nests();
    const int pickup_plane = role == kFirstThief ? kFirstThiefPickup : kLaterThiefPickup;
    begin_choice(pickup_plane);
    for (const Direction offset : kDirections) {
      for (const PricePlane price : {kUnheld, kTakenByThief}) {
        add_priced_move(make_next_turn_target(get_mole_plane(role, offset)), 1, price, offset,
                        target_cells);
      }
    }

    add_unloaded_choice(empty);
    const bool may_have_later_thieves = thief_count_ > (role == kFirstThief ? 1 : 2);
    if (permits(kTheftEvent)) {
      add_own_cell_price(make_same_turn_target(pickup_plane), may_have_later_thieves ? 1 : 0,
                         kSkip);
    }

    // A thief robbed outside a nest is adjacent to a target doughnut, so it picks one up or has to
    // skip. It gets no kSkip reward then: only a robbed thief has that cost, and the player robs at
    // most one per turn.
    const int robbed_plane = role == kFirstThief ? pickup_plane : kLaterThiefRobbed;
    if (role == kLaterThief) {
      begin_choice(robbed_plane);
      add_stay(make_same_turn_target(pickup_plane));
      add_own_cell_price(make_next_turn_target(empty), -1, kSkip);
    }

    for (const Direction offset : kDirections) {
      add_carrying_choice(role, offset, make_next_turn_target(get_mole_plane(role, offset)));
      if (permits(kRobberyEvent)) {
        add_priced_move(make_same_turn_target(robbed_plane), -1, kTakenByPlayer, offset,
                        target_cells);
        add_priced_move(make_same_turn_target(empty), -1, kTakenByPlayer, offset,
                        level_.get_nests());
      }
      if (permits(kKnockoutEvent)) {
        add_priced_move(make_same_turn_target(kThiefKnockedOut), -1, kUnheld, offset,
                        level_.carryable);
      }
    }
  }

  const Level& level_;
  RuleSet rules_;
  bool has_moles_;
  std::size_t thief_count_;
  std::vector<RelaxedChoice> choices_;
};

}  // namespace

std::vector<RelaxedChoice> make_relaxed_choices(const Level& level, RuleSet rules) {
  return TurnBuilder(level, rules).build();
}

}  // namespace arcsolve::wa30
