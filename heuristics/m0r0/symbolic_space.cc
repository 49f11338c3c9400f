#include "heuristics/m0r0/symbolic_space.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <vector>

#include "checker/m0r0/meeting_bound.h"

namespace arcsolve::m0r0 {
namespace {

using PlacementId = std::uint32_t;

// Numbering more placements would take longer than a small search.
constexpr std::size_t kMaxPlacementCount = 1 << 16;
constexpr int kTileIndexBits = 10;
constexpr int kDoorBits = 3;

// The outcomes of an arrow that are not placements.
constexpr PlacementId kResetOutcome = std::numeric_limits<PlacementId>::max() - 1;
constexpr PlacementId kWinOutcome = kResetOutcome + 1;

struct Placement {
  CellIndex direct;
  CellIndex mirror;
  DoorColourMask open_doors;  // by the switches under the squares
};

// The placements that are reachable if a mark can block a square anywhere.
class PlacementIndex {
 public:
  PlacementIndex(const Game& game, const State& start)
      : relaxed_(game.level(), game.rules()),
        rules_(game.rules()),
        ids_(relaxed_.count_pairs(), kNoId) {
    add_placement({start.direct, start.mirror});
    while (free_outcomes_.size() < placements_.size()) {
      const std::size_t id = free_outcomes_.size();
      const Squares from = {placements_[id].direct, placements_[id].mirror};
      for (const Direction arrow : kDirections) {
        relaxed_.for_each_arrow_outcome(from, arrow, [&](Squares to, bool won) {
          if (!won) add_placement(to);
        });
      }
      const State state = {
          .direct = from.direct, .mirror = from.mirror, .open_doors = placements_[id].open_doors};
      for (auto& outcomes = free_outcomes_.emplace_back(); const Direction arrow : kDirections) {
        outcomes[arrow] = compute_outcome(state, arrow);
      }
    }
  }

  [[nodiscard]] PlacementId compute_outcome(State state, Direction arrow) const {
    StepRecord record;
    if (step(relaxed_.get_level(), rules_, state, Action::arrow(arrow), StepObserver{&record})) {
      return kWinOutcome;
    }
    return (record.events & get_event_bit(kHazardEvent)) != 0 ? kResetOutcome : get_id(state);
  }
  // The outcomes by arrow, if no mark blocks a square.
  [[nodiscard]] const std::array<PlacementId, 4>& get_free_outcomes(PlacementId id) const {
    return free_outcomes_[id];
  }

  [[nodiscard]] std::size_t size() const { return placements_.size(); }
  const Placement& operator[](PlacementId id) const { return placements_[id]; }
  [[nodiscard]] PlacementId get_id(const State& state) const {
    return ids_[relaxed_.get_index({state.direct, state.mirror})];
  }

 private:
  static constexpr PlacementId kNoId = std::numeric_limits<PlacementId>::max();

  void add_placement(Squares squares) {
    PlacementId& id = ids_[relaxed_.get_index(squares)];
    if (id != kNoId) return;
    id = static_cast<PlacementId>(placements_.size());
    placements_.push_back({squares.direct, squares.mirror,
                           get_open_doors(relaxed_.get_level(), squares.direct, squares.mirror)});
  }

  RelaxedSquares relaxed_;
  RuleSet rules_;
  std::vector<PlacementId> ids_;  // by RelaxedSquares::get_index()
  std::vector<Placement> placements_;
  std::vector<std::array<PlacementId, 4>> free_outcomes_;
};

// After the bitset come the tile index, the doors that differ from the switches, and the marks.
class SymbolicSquaresSpace final : public SingleStateSpace<Game> {
 public:
  SymbolicSquaresSpace(const Game& game, const Position& from)
      : SingleStateSpace(game, from),
        placements_(game, get_state(from)),
        word_count_(1 + count_key_words(kTileIndexBits + kDoorBits + game.count_mark_bits())) {}

  [[nodiscard]] KeyLayout get_layout() const override { return {word_count_, true}; }
  [[nodiscard]] AnyKey start() const override { return pack_key(from_); }

  // `position` must be reachable from the start.
  [[nodiscard]] AnyKey pack_key(const Position& position) const override {
    const State& state = get_state(position);
    const PlacementId id = placements_.get_id(state);
    AnyKey key{};
    pack(state, id / kWordBits, Word{1} << id % kWordBits, key.data());
    return key;
  }

  [[nodiscard]] Position to_position(const AnyKey& key) const override {
    return make_position(unpack(key.data()).get_state(std::countr_zero(key[0])));
  }

  void expand(std::span<const Word> parents, const ExpandRequest& request,
              Successors& successors) const override {
    if (request.tracing != ExpandRequest::Tracing::kNone ||
        request.priority_kind != ExpandRequest::PriorityKind::kNone) {
      throw std::logic_error("m0r0's set keys support neither tracing nor priorities");
    }
    successors.clear();
    run_vectorized<MaxIsa::kAvx2>([&] {
      Expansion expansion(*this, successors);
      const ConstKeySpan keys(parents, word_count_);
      for (std::size_t index = 0; index < keys.get_key_count(); ++index) {
        if (const Word winning_set = expansion.expand_key(keys[index]); winning_set != 0) {
          successors.goal_parent = {index, select_state(keys[index], get_layout(), 0)};
          successors.goal_parent->state[0] = winning_set;
          return;
        }
      }
      expansion.flush_moves();
    });
    if (request.remaining_cost == 0) {
      successors.cutoff_occurred = std::exchange(successors.count, 0) > 0;
    }
  }

  // An action changes either the squares or the marks, unless it resets both.
  [[nodiscard]] bool may_be_parent(const Word* parent, const AnyKey& child) const override {
    const SymbolicState before = unpack(parent);
    const SymbolicState after = unpack(child.data());
    return (before.tile == after.tile && (parent[0] & child[0]) != 0) ||
           (before.base.selected == kNoCell &&
            (before.base.mark_cells == after.base.mark_cells ||
             after.get_state(std::countr_zero(child[0])).direct == game().level().start.direct));
  }

 private:
  struct SymbolicState {
    State base;  // open_doors has the doors that differ from the switches
    unsigned tile;
    const Placement* placements;  // of the tile

    [[nodiscard]] State get_state(int bit) const {
      State state = base;
      state.direct = placements[bit].direct;
      state.mirror = placements[bit].mirror;
      state.open_doors ^= placements[bit].open_doors;
      return state;
    }
  };

  // The expansion of one batch.
  class Expansion {
   public:
    Expansion(const SymbolicSquaresSpace& space, Successors& output)
        : space_(space),
          level_(space.game().level()),
          rules_(space.game().rules()),
          output_(output),
          capacity_(std::min(output.keys.size() / space.word_count_, output.priorities.size())) {
      std::fill_n(moved_sets_.begin(), space.placements_.size() / kWordBits + 1, 0);
    }

    // Returns the bit of a state that has a winning action, or 0.
    Word expand_key(const Word* key) {
      const SymbolicState parent = space_.unpack(key);
      if (parent.base.selected == kNoCell && parent.base.mark_cells != moved_base_.mark_cells) {
        flush_moves();
      }
      parent_shard_ = key[space_.word_count_ - 1] & ~kStateMask;
      if (parent.base.open_doors != 0) [[unlikely]]
        return expand_states(parent, key[0]);
      const State sample = parent.get_state(std::countr_zero(key[0]));
      for_each_action(sample, [&](Action action) {
        if (action.is_click()) step_set(sample, action, parent.tile, key[0]);
      });
      if (parent.base.selected == kNoCell) return move_squares(parent, key[0]);
      push_mark(parent, key[0]);
      return 0;
    }

    // Appends the successors that move_squares() has merged.
    void flush_moves() {
      parent_shard_ = moved_parent_shard_;
      for (const unsigned tile : std::span(moved_tiles_).first(moved_tile_count_)) {
        append_key(moved_base_, tile, std::exchange(moved_sets_[tile], 0));
      }
      moved_tile_count_ = 0;
    }

   private:
    // `set` must have the same successor base state as `state`, one of its states.
    void step_set(State state, Action action, unsigned tile, Word set) {
      step(level_, rules_, state, action);
      append_key(state, tile, set);
    }

    void push_mark(const SymbolicState& parent, Word set) {
      for (const Direction direction : kDirections) {
        const CellIndex destination = get_neighbour(parent.base.selected, direction);
        const Terrain& terrain = level_.terrain[destination];
        if (!can_mark_enter(terrain, rules_) || parent.base.has_mark(destination)) continue;
        Word unblocked_set = 0;
        for (Word bits = set; bits != 0; bits &= bits - 1) {
          const auto [direct, mirror, open_doors] = parent.placements[std::countr_zero(bits)];
          const bool is_blocked =
              direct == destination || mirror == destination || (terrain.door & ~open_doors) != 0;
          unblocked_set |= is_blocked ? 0 : bits & -bits;
        }
        if (unblocked_set == 0) continue;
        step_set(parent.get_state(std::countr_zero(unblocked_set)), Action::arrow(direction),
                 parent.tile, unblocked_set);
      }
    }

    Word move_squares(const SymbolicState& parent, Word set) {
      moved_base_ = parent.get_state(std::countr_zero(set));
      moved_parent_shard_ = parent_shard_;
      const PlacementIndex& placements = space_.placements_;
      std::size_t tile_count = moved_tile_count_;
      for (; set != 0; set &= set - 1) {
        const int bit = std::countr_zero(set);
        const Placement placement = parent.placements[bit];
        std::array outcomes = placements.get_free_outcomes(parent.tile * kWordBits + bit);
        if (is_adjacent_to_mark(parent.base, placement)) [[unlikely]] {
          for (const Direction arrow : kDirections) {
            outcomes[arrow] = placements.compute_outcome(parent.get_state(bit), arrow);
          }
        }
        for (const Direction arrow : kDirections) {
          const PlacementId id = outcomes[arrow];
          if (id == kWinOutcome) return set & -set;
          if (id != kResetOutcome) {
            moved_tiles_[tile_count] = static_cast<std::uint16_t>(id / kWordBits);
            tile_count += moved_sets_[id / kWordBits] == 0 ? 1 : 0;
            moved_sets_[id / kWordBits] |= Word{1} << id % kWordBits;
          } else if (!std::exchange(has_reset_[placement.open_doors], true)) {
            // The result of a reset depends only on the doors, so each is appended once.
            State next = parent.get_state(bit);
            step(level_, rules_, next, Action::arrow(arrow));
            append_state(next);
          }
        }
      }
      moved_tile_count_ = tile_count;
      return 0;
    }

    static bool is_adjacent_to_mark(const State& state, Placement placement) {
      bool is_adjacent = false;
      for (const CellIndex mark : state.get_marks()) {
        for (const int distance :
             {std::abs(mark - placement.direct), std::abs(mark - placement.mirror)}) {
          is_adjacent |= distance == 1 || distance == kRowStride;
        }
      }
      return is_adjacent;
    }

    [[gnu::noinline]] Word expand_states(const SymbolicState& parent, Word set) {
      for (; set != 0; set &= set - 1) {
        bool has_won = false;
        space_.game().for_each_successor(parent.get_state(std::countr_zero(set)),
                                         [&](const State& next, bool won) {
                                           has_won |= won;
                                           if (!won) append_state(next);
                                         });
        if (has_won) return set & -set;
      }
      return 0;
    }

    [[gnu::noinline]] void append_state(const State& state) {
      const PlacementId id = space_.placements_.get_id(state);
      append_key(state, id / kWordBits, Word{1} << id % kWordBits);
    }

    void append_key(const State& state, unsigned tile, Word set) {
      const int word_count = space_.word_count_;
      if (output_.count == capacity_) [[unlikely]] {
        capacity_ = output_.grow_capacity(output_.count, word_count);
      }
      Word* const key = &output_.keys[output_.count++ * word_count];
      space_.pack(state, tile, set, key);
      key[word_count - 1] |= parent_shard_;
    }

    static constexpr std::size_t kMaxTileCount = kMaxPlacementCount / kWordBits + 1;

    const SymbolicSquaresSpace& space_;
    const Level& level_;
    RuleSet rules_;
    Successors& output_;
    std::size_t capacity_;
    Word parent_shard_ = 0;
    std::array<bool, 1U << kDoorBits> has_reset_{};  // by the open doors before it
    // The pending successors of square moves, which all have the marks of moved_base_.
    State moved_base_;
    Word moved_parent_shard_ = 0;
    std::array<Word, kMaxTileCount> moved_sets_;
    std::array<std::uint16_t, kMaxTileCount> moved_tiles_;
    std::size_t moved_tile_count_ = 0;
  };

  // `state` gives the marks and the doors.
  void pack(const State& state, unsigned tile, Word set, Word* key) const {
    key[0] = set;
    BitWriter writer(key + 1);
    writer.put(tile, kTileIndexBits);
    writer.put(state.open_doors ^ get_open_doors(game().level(), state.direct, state.mirror),
               kDoorBits);
    game().pack_marks(state, writer);
    writer.finish();
  }

  [[nodiscard]] SymbolicState unpack(const Word* key) const {
    BitReader reader(key + 1);
    const unsigned tile = reader.take(kTileIndexBits);
    SymbolicState state = {game().level().start, tile, &placements_[tile * kWordBits]};
    state.base.open_doors = static_cast<DoorColourMask>(reader.take(kDoorBits));
    game().unpack_marks(reader, state.base);
    return state;
  }

  PlacementIndex placements_;
  int word_count_;
};

}  // namespace

std::unique_ptr<LevelSpace> make_symbolic_space(const Game& game, const Position& from) {
  const State& start = from.get_level_state<Level>()->state;
  const RelaxedSquares relaxed(game.level(), game.rules());
  const auto can_hold_mark = [&](CellIndex cell) { return relaxed.can_hold_mark(cell); };
  const bool is_covered_by_relaxation =
      (start.open_doors & ~relaxed.get_openable_doors({start.direct, start.mirror})) == 0 &&
      std::ranges::all_of(start.get_marks(), can_hold_mark) &&
      std::ranges::all_of(game.level().start.get_marks(), can_hold_mark);
  // Without marks there is one base state, and no step is shared.
  if (start.mark_count == 0 || relaxed.count_pairs() > kMaxPlacementCount ||
      !is_covered_by_relaxation || !game.level().constraints.empty()) {
    return nullptr;
  }
  return std::make_unique<SymbolicSquaresSpace>(game, from);
}

}  // namespace arcsolve::m0r0
