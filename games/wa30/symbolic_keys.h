// Packs an environment state and a pose set into keys. Each key covers one map row: bit 16 * facing
// + col of its set is a pose. docs/certificates.md specifies the layout, which stored certificates
// depend on.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "games/wa30/environment_state.h"
#include "games/wa30/game.h"
#include "solver/core/key_layout.h"

namespace arcsolve::wa30 {

constexpr int get_pose_bit(CellIndex cell_index, Direction facing) {
  return facing * kSide + cell_index % kSide;
}

// The pose encoded by bit `bit` of the set of `key`.
struct KeyPose {
  KeyPose(const Word* key, int bit)
      : cell_index(static_cast<int>(key[1] & kTileMask) * kSide + bit % kSide),
        facing(static_cast<Direction>(bit / kSide)) {}

  CellIndex cell_index;
  Direction facing;
};

class SymbolicKeyCodec {
 public:
  explicit SymbolicKeyCodec(const Game& game)
      : game_(game),
        load_bits_(
            game.has_doughnut_ids() ? compute_bit_width(game.level().start.doughnut_count + 1) : 1),
        word_count_(1 + count_key_words(kTileBits + load_bits_ + game.count_entity_bits())) {}

  [[nodiscard]] const Game& get_game() const { return game_; }
  [[nodiscard]] int get_word_count() const { return word_count_; }

  [[nodiscard]] bool is_same_environment(const Word* first, const Word* second) const {
    Word difference = ((first[1] ^ second[1]) & ~kTileMask)
                      << (word_count_ == 2 ? kParentShardBits : 0);
    for (int word = 2; word < word_count_; ++word) {
      difference |= (first[word] ^ second[word])
                    << (word + 1 == word_count_ ? kParentShardBits : 0);
    }
    return difference == 0;
  }

  // Packs `environment` with an empty pose set and row 0.
  void pack(const EnvironmentState& environment, Word* key) const {
    key[0] = 0;
    BitWriter writer(key + 1);
    const int load_code = game_.has_doughnut_ids() ? environment.held_doughnut_id + 1
                                                   : static_cast<int>(environment.is_holding());
    writer.put(load_code << kTileBits, kTileBits + load_bits_);
    game_.pack_entities(environment.base_state, writer);
    writer.finish();
  }

  [[nodiscard]] EnvironmentState unpack(const Word* key) const {
    BitReader reader(key + 1);
    EnvironmentState environment = {game_.level().start};
    State& base_state = environment.base_state;
    const auto load_code = static_cast<int>(reader.take(kTileBits + load_bits_) >> kTileBits);
    if (load_code > 0) {
      --base_state.doughnut_count;
      environment.held_doughnut_id = game_.has_doughnut_ids()
                                         ? std::min<int>(load_code - 1, base_state.doughnut_count)
                                         : base_state.doughnut_count;
    }
    game_.unpack_entities(reader, base_state);
    base_state.update_boards(kOffBoard);
    return environment;
  }

  [[nodiscard]] AnyKey pack_key(const State& state) const {
    AnyKey key{};
    pack(EnvironmentState::from_state(state), key.data());
    key[0] = Word{1} << get_pose_bit(state.player, state.facing);
    key[1] |= state.player / kSide;
    return key;
  }

  // Returns the state for the lowest set bit of the pose set of `key`.
  [[nodiscard]] State unpack_state(const Word* key) const {
    const KeyPose pose(key, std::countr_zero(key[0]) % kWordBits);
    return unpack(key).with_player(pose.cell_index, pose.facing);
  }

  // Reads into `poses` the leading `keys` that have the same environment state. Returns the number
  // of words read.
  std::size_t read_poses(std::span<const Word> keys, Poses& poses) const {
    std::array<std::array<std::uint16_t, kSide>, 4> rows{};
    std::size_t offset = 0;
    do {
      for (const Direction facing : kDirections) {
        rows[facing][keys[offset + 1] & kTileMask] |=
            static_cast<std::uint16_t>(keys[offset] >> (facing * kSide));
      }
      offset += word_count_;
    } while (offset < keys.size() && is_same_environment(keys.data(), &keys[offset]));
    poses = std::bit_cast<Poses>(rows);
    return offset;
  }

  // Calls `visit(row, pose_bits)` for each row that has poses.
  template <class Visitor>
  static void for_each_row(const Poses& poses, const Visitor& visit) {
    const auto rows = std::bit_cast<std::array<std::array<std::uint16_t, kSide>, 4>>(poses);
    for (unsigned row_mask = poses.get_cells().get_row_mask(); row_mask != 0;
         row_mask &= row_mask - 1) {
      const int row = std::countr_zero(row_mask);
      Word pose_bits = 0;
      for (const Direction facing : kDirections)
        pose_bits |= Word{rows[facing][row]} << (facing * kSide);
      visit(row, pose_bits);
    }
  }

 private:
  Game game_;
  int load_bits_;
  int word_count_;
};

}  // namespace arcsolve::wa30
