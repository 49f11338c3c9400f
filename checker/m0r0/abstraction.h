// An abstraction of m0r0 that tracks the doors and some marks exactly, and omits the selection. An
// untracked mark may be on any cell that it could have reached. docs/proofs.md has the proof.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/abstraction.h"
#include "checker/m0r0/reachability.h"

namespace arcsolve::m0r0 {

struct Precision {
  std::uint8_t marks = 0;          // bitmask of the tracked marks, by index in the position
  std::uint8_t initial_marks = 0;  // those tracked after a hazard, by index in the level's start
  // If 0, a square's cell is exact only on switches, on doors and on cells that a tracked mark can
  // reach. Elsewhere only its room is tracked.
  std::uint8_t squares = 0;

  static Precision read(std::string_view bytes);
  [[nodiscard]] std::string write() const {
    return {static_cast<char>(marks), static_cast<char>(initial_marks), static_cast<char>(squares)};
  }
};

// A node's key is a State without the untracked marks, in which a room's id is its first cell. Its
// may-set contains the colours that have been open and the origins of the untracked marks.
class SquareAbstraction final : public Abstraction {
 public:
  static constexpr Word kFromPosition = 8;
  static constexpr Word kFromLevelStart = 16;

  using Words = std::array<Word, 4>;

  SquareAbstraction(const Level& level, RuleSet rules, const State& start, Precision precision);

  [[nodiscard]] int get_key_word_count() const override { return 3; }
  [[nodiscard]] int get_may_set_word_count() const override { return 1; }
  [[nodiscard]] std::vector<Word> make_start_node() const override;
  [[nodiscard]] bool is_valid_node(Node node) const override;
  void for_each_successor(Node node, Visit visit) const override;
  bool concretize(Node node, invariant::CartesianAbstraction& cartesian_state) const override;

  static Words pack(const State& key, Word may_set);
  static State unpack_key(Node node);
  // `mark_mask` selects the tracked marks by their indices in `state`.
  [[nodiscard]] State make_abstract_key(const State& state, unsigned mark_mask) const;

  [[nodiscard]] Precision get_precision() const { return precision_; }
  [[nodiscard]] const Region& get_untracked_mark_cells(Node node) const {
    return untracked_regions_[node.back()];
  }
  // Returns the possible cells of a square whose cell index in a key is `square`.
  [[nodiscard]] const std::vector<CellIndex>& get_square_cells(CellIndex square) const {
    return rooms_[level_.standable_indices[square]].cells;
  }

 private:
  struct Room {
    std::vector<CellIndex> cells;
    std::array<std::vector<CellIndex>, 4> exits;  // by direction; at most one hazard each
  };

  struct Step {
    CellIndex to;
    bool needs_mark;  // whether only an untracked mark can cause this step, by blocking
  };

  void find_rooms(const Region& exact_cells);
  template <class Callback>
  void for_each_step(const State& key, const Region& untracked_cells, CellIndex from,
                     Direction direction, const Callback& callback) const;
  void move_squares(const State& key, Word may_set, Direction direction, Visit visit) const;

  const Level& level_;
  RuleSet rules_;
  State start_;
  Precision precision_;
  std::vector<Region> untracked_regions_;  // by may-set
  std::vector<CellIndex> room_ids_;        // by standable index
  std::vector<Room> rooms_;                // by the standable index of the first cell
};

std::unique_ptr<Abstraction> make_game_abstraction(const Level& level, RuleSet rules,
                                                   const State& state, std::string_view precision);

}  // namespace arcsolve::m0r0
