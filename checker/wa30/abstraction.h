// An abstraction of wa30 that tracks some doughnuts, cells and moles exactly. For the untracked
// entities, a node stores only a may-set of cells. docs/abstractions.md defines the concrete states
// that a node represents.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/abstraction.h"
#include "games/common/rule_set.h"
#include "games/wa30/level.h"

namespace arcsolve::wa30 {

struct Precision {
  Board cells;                  // a doughnut is exact while it is on one of these
  std::uint32_t doughnuts = 0;  // bit mask by doughnut id: always exact
  std::uint8_t moles = 0;       // bit mask by mole id

  static Precision read(std::string_view bytes);
  [[nodiscard]] std::string write() const;
};

// A doughnut in a node.
struct AbstractDoughnut {
  enum Tracking : std::uint8_t {
    kTracked,             // always exact
    kTemporarilyTracked,  // exact while on a tracked cell or held by a tracked mole
    kUntracked,           // cell_index is its zone id, and the may-set has its cells
  };
  // Values of `holder` above the tracked moles' ids.
  static constexpr std::uint8_t kUntrackedMole = kMaxMoles;  // plus its team
  static constexpr std::uint8_t kPlayer = kUntrackedMole + 2;
  static constexpr std::uint8_t kNoHolder = kPlayer + 1;

  Tracking tracking = kTracked;
  std::uint8_t cell_index = 0;
  std::uint8_t holder = 0;
  Direction offset = kUp;

  [[nodiscard]] bool is_exact() const { return tracking != kUntracked; }
  [[nodiscard]] bool is_held() const { return holder != kNoHolder; }
  [[nodiscard]] CellIndex get_holder_cell() const {
    return is_held() ? get_neighbour(cell_index, get_opposite(offset)) : kOffBoard;
  }

  auto operator<=>(const AbstractDoughnut&) const = default;
};

// A node, unpacked.
struct AbstractState {
  struct Key {
    std::array<std::uint8_t, kMaxMoles> mole_cells{};  // of the tracked moles
    std::uint8_t knocked_out = 0;                      // bit mask by id, of the tracked moles
    std::uint8_t turn = 0;                             // 0: the player's; n + 1: mole n's
    std::array<std::uint8_t, 6> unused{};
    std::array<AbstractDoughnut, kMaxDoughnuts> doughnuts{};
  };

  struct MaySet {
    std::array<Board, 4> player;  // by facing, unless it holds an exact doughnut
    Board unheld_doughnuts;       // untracked, and unheld or held by the player
    // Untracked moles, by team and carry state, unless they hold an exact doughnut.
    std::array<std::array<Board, Mole::kEmpty + 1>, 2> moles;

    [[nodiscard]] Board get_player_cells() const {
      return player[0] | player[1] | player[2] | player[3];
    }
    [[nodiscard]] Board get_carried_doughnuts(Team team) const;
    [[nodiscard]] Board get_doughnuts() const {
      return unheld_doughnuts | get_carried_doughnuts(kHelpers) | get_carried_doughnuts(kThieves);
    }
    [[nodiscard]] Board get_mole_cells(Team team) const;

    bool operator==(const MaySet&) const = default;
  };

  Key key;
  MaySet may_set;
};

class DoughnutAbstraction final : public Abstraction {
 public:
  DoughnutAbstraction(const Level& level, RuleSet rules, const State& start,
                      const Precision& precision);

  [[nodiscard]] int get_key_word_count() const override {
    return 2 + (start_.doughnut_count + 1) / 2;
  }
  [[nodiscard]] int get_may_set_word_count() const override {
    return untracked_mole_counts_[kHelpers] + untracked_mole_counts_[kThieves] > 0 ? 60 : 20;
  }
  [[nodiscard]] std::vector<Word> make_start_node() const override {
    return to_node(start_, precision_.doughnuts);
  }
  [[nodiscard]] bool is_valid_node(Node node) const override;
  void for_each_successor(Node node, Visit visit) const override;
  bool concretize(Node node, invariant::CartesianAbstraction& cartesian) const override;

  // `tracked_mask` has a bit for the id of each tracked doughnut in `state`.
  [[nodiscard]] std::vector<Word> to_node(const State& state, std::uint32_t tracked_mask) const;
  [[nodiscard]] AbstractState::Key unpack_key(Node node) const;
  [[nodiscard]] AbstractState unpack(Node node) const;

  [[nodiscard]] const Precision& get_precision() const { return precision_; }
  [[nodiscard]] bool is_mole_tracked(int mole_id) const {
    return (precision_.moles >> mole_id & 1) != 0;
  }
  // Without a tracked mole, turn order is ignored: any agent may move at any time, and the player
  // is treated as holding nothing.
  [[nodiscard]] bool is_timed() const { return precision_.moles != 0; }
  // The connected components of the untracked terrain. An untracked doughnut stays in its zone.
  [[nodiscard]] const std::vector<Board>& get_zones() const { return zones_; }

  [[nodiscard]] std::span<const AbstractDoughnut> get_doughnuts(
      const AbstractState::Key& key) const {
    return {key.doughnuts.data(), start_.doughnut_count};
  }
  // Returns the cells that are occupied in every state that `key` represents.
  [[nodiscard]] Board get_occupied_cells(const AbstractState::Key& key) const;
  // Returns an upper bound on the number of doughnuts in containers.
  [[nodiscard]] int count_max_delivered(const AbstractState& abstract_state) const;

 private:
  class Turn;

  static void release_doughnut(AbstractState& abstract_state, AbstractDoughnut& doughnut);
  bool normalize_state(AbstractState& abstract_state) const;
  void pack_node(const AbstractState& abstract_state, Word* node) const;

  const Level& level_;
  RuleSet rules_;
  State start_;
  Precision precision_;
  std::array<int, 2> untracked_mole_counts_{};  // by team
  std::array<std::array<Board, 4>, 2> route_cells_;
  std::vector<Board> zones_;
  std::array<std::uint8_t, kCellCount> zone_by_cell_{};
};

std::unique_ptr<Abstraction> make_game_abstraction(const Level& level, RuleSet rules,
                                                   const State& state, std::string_view precision);

}  // namespace arcsolve::wa30
