#include "checker/wa30/spaces.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "checker/invariant/parser.h"
#include "checker/wa30/pose_filter.h"
#include "games/wa30/symbolic_keys.h"
#include "games/wa30/symbolic_step.h"

namespace arcsolve::wa30 {
namespace {

using CandidateState = PriceBound::CandidateState;

template <class Visit>
void for_each_bit(Word bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

// Turns a batch's successors into keys, except those that the first group of tables prunes.
class SuccessorWriter {
 public:
  SuccessorWriter(const SymbolicKeyCodec& codec, const PriceBound* bound,
                  const ExpandRequest& request, Successors& output)
      : codec_(codec),
        bound_(bound != nullptr && bound->get_group_count(request.remaining_cost) > 0 ? bound
                                                                                      : nullptr),
        request_(request),
        output_(output),
        capacity_(std::min(output.keys.size() / codec.get_word_count(), output.priorities.size())) {
  }

  void write(const SymbolicSuccessor& successor, Word parent_shard, Priority priority) {
    parent_shard_ = parent_shard;
    priority_ = priority;
    if (request_.remaining_cost == 0) {
      output_.cutoff_occurred |=
          !(successor.poses.get_cells() | successor.release_poses.get_cells()).empty();
      return;
    }
    // A candidate's id is its row, its bit in that row's set, and whether it releases its load.
    const EnvironmentState& environment = successor.environment;
    int count = 0;
    const auto add_candidates = [&](const Poses& poses, bool releases) {
      SymbolicKeyCodec::for_each_row(poses, [&](int row, Word pose_set) {
        for_each_bit(pose_set, [&](int bit) {
          const CellIndex cell_index = row * kSide + bit % kSide;
          const auto facing = static_cast<Direction>(bit / kSide);
          CandidateState& candidate = candidates_[count++];
          candidate.id = (releases ? kReleaseFlag : 0) | row * kWordBits | bit;
          if (bound_ == nullptr) return;
          const TermIndexer& term_indexer = bound_->get_term_indexer();
          candidate.player = term_indexer.get_agent_term(
              get_player_plane(facing, environment.is_holding() && !releases), cell_index);
          candidate.other =
              releases ? get_neighbour(cell_index, facing) : term_indexer.get_zero_term();
        });
      });
    };
    AnyKey key;
    if (bound_ != nullptr) {
      add_candidates(successor.poses, false);
    } else if (!successor.poses.get_cells().empty()) {
      codec_.pack(environment, key.data());
      SymbolicKeyCodec::for_each_row(
          successor.poses, [&](int row, Word pose_set) { append_key(key, row, pose_set); });
    }
    if (environment.is_holding()) add_candidates(successor.release_poses, true);
    if (bound_ != nullptr && count > 0) {
      std::array<TermIndex, TermIndexer::kMaxTermCount> terms;
      const int term_count =
          bound_->get_term_indexer().write_environment_terms(environment.base_state, terms.data());
      const int unfiltered_count =
          std::exchange(count, bound_->filter_candidates(0, std::span(terms).first(term_count),
                                                         candidates_.data(), count));
      output_.cutoff_occurred |= count < unfiltered_count;
    }

    int index = 0;
    if (count > 0 && candidates_[0].id < kReleaseFlag) codec_.pack(environment, key.data());
    while (index < count && candidates_[index].id < kReleaseFlag) {
      const std::uint32_t row = candidates_[index].id / kWordBits;
      Word pose_set = 0;
      for (; index < count && candidates_[index].id / kWordBits == row; ++index) {
        pose_set |= Word{1} << candidates_[index].id % kWordBits;
      }
      append_key(key, static_cast<int>(row), pose_set);
    }
    for (; index < count; ++index) {
      const int row = static_cast<int>(candidates_[index].id - kReleaseFlag) / kWordBits;
      const int bit = static_cast<int>(candidates_[index].id) % kWordBits;
      const CellIndex load =
          get_neighbour(row * kSide + bit % kSide, static_cast<Direction>(bit / kSide));
      codec_.pack(environment.with_released_doughnut(load), key.data());
      append_key(key, row, Word{1} << bit);
    }
  }

 private:
  static constexpr std::uint32_t kReleaseFlag = kSide * kWordBits;

  void append_key(const AnyKey& environment, int row, Word pose_set) {
    const int word_count = codec_.get_word_count();
    if (output_.count == capacity_) [[unlikely]] {
      capacity_ = output_.grow_capacity(output_.count, word_count);
    }
    output_.priorities[output_.count] = priority_;
    Word* const key = &output_.keys[output_.count++ * word_count];
    key[0] = pose_set;
    key[1] = environment[1] | row;
    for (int word = 2; word < kMaxKeyWords && word < word_count; ++word)
      key[word] = environment[word];
    key[word_count - 1] |= parent_shard_;
  }

  const SymbolicKeyCodec& codec_;
  const PriceBound* bound_;
  ExpandRequest request_;
  Successors& output_;
  std::size_t capacity_;
  Word parent_shard_ = 0;
  Priority priority_ = 0;
  std::array<CandidateState, 2 * kReleaseFlag> candidates_;
};

class SymbolicDoughnutSpace final : public SingleStateSpace<Game, PriceBound> {
 public:
  SymbolicDoughnutSpace(const Game& game, const Position& from, std::shared_ptr<PriceBound> bound)
      : SingleStateSpace(game, from, std::move(bound)), codec_(game) {
    if (auto constraint = invariant::parse_constraint(from))
      pose_filter_.emplace(game.level(), *std::move(constraint));
  }

  [[nodiscard]] KeyLayout get_layout() const override { return {codec_.get_word_count(), true}; }
  [[nodiscard]] AnyKey start() const override { return pack_key(from_); }

  [[nodiscard]] AnyKey pack_key(const Position& position) const override {
    return codec_.pack_key(get_state(position));
  }

  [[nodiscard]] Position to_position(const AnyKey& key) const override {
    return make_position(codec_.unpack_state(key.data()));
  }

  void expand(std::span<const Word> parents, const ExpandRequest& request,
              Successors& successors) const override {
    using Tracing = ExpandRequest::Tracing;
    successors.clear();
    std::size_t offset = 0;
    run_vectorized([&] {
      SymbolicStepper stepper(codec_.get_game());
      SuccessorWriter writer(codec_, bound_.get(), request, successors);
      for (Poses poses; offset < parents.size();) {
        const std::size_t word_count = codec_.read_poses(
            parents.subspan(offset, request.tracing == Tracing::kByKey ? codec_.get_word_count()
                                                                       : std::dynamic_extent),
            poses);
        const Priority priority = request.tracing == Tracing::kNone
                                      ? request.min_bound
                                      : static_cast<Priority>(offset / codec_.get_word_count());
        const Word parent_shard = parents[offset + codec_.get_word_count() - 1] & ~kStateMask;
        const auto write_successor = [&](SymbolicSuccessor& successor) {
          if (pose_filter_) [[unlikely]] {
            pose_filter_->filter_poses(successor.environment, successor.poses);
            pose_filter_->filter_release_poses(successor.environment, successor.release_poses);
          }
          writer.write(successor, parent_shard, priority);
        };
        const EnvironmentState environment = codec_.unpack(&parents[offset]);
        if (pose_filter_) [[unlikely]] {
          pose_filter_->filter_poses(environment, poses);  // a search's start may violate it
        }
        if (stepper.step(environment, poses, write_successor)) {
          if (request.tracing == Tracing::kNone) return;
          successors.add_traced_goal_parent(priority);
        }
        offset += word_count;
      }
    });
    if (offset < parents.size()) successors.goal_parent = find_goal_parent(parents, offset);
  }

  std::span<Word> apply_bound(std::span<Word> keys, int remaining_cost,
                              std::vector<Word>* pruned_keys) const override {
    if (!bound_ || bound_->get_group_count(remaining_cost) == 0) return keys;
    const int word_count = codec_.get_word_count();
    const ConstKeySpan input_keys(keys, word_count);
    std::vector<Word> surviving_sets(input_keys.get_key_count());
    for (std::size_t first = 0; first < surviving_sets.size(); first += kPruneBatchSize) {
      run_vectorized([&] {
        compute_surviving_sets(input_keys.subspan(first, kPruneBatchSize),
                               bound_->get_group_count(remaining_cost), &surviving_sets[first]);
      });
    }
    std::size_t output_size = 0;
    for (std::size_t index = 0; index < surviving_sets.size(); ++index) {
      const Word* const key = input_keys[index];
      if (pruned_keys != nullptr && key[0] != surviving_sets[index]) {
        pruned_keys->push_back(key[0] ^ surviving_sets[index]);
        pruned_keys->insert(pruned_keys->end(), key + 1, key + word_count);
      }
      for (int word = 1; word < word_count; ++word) keys[output_size + word] = key[word];
      keys[output_size] = surviving_sets[index];
      output_size += surviving_sets[index] == 0 ? 0 : word_count;
    }
    return keys.first(output_size);
  }

  // The player moves by at most one cell, and so does each mole.
  [[nodiscard]] bool may_be_parent(const Word* parent, const AnyKey& child) const override {
    const KeyPose pose(child.data(), std::countr_zero(child[0]));
    const Word columns = (Word{7} << pose.cell_index % kSide >> 1 & 0xFFFF) * 0x0001000100010001;
    if (std::abs(KeyPose(parent, 0).cell_index / kSide - pose.cell_index / kSide) > 1 ||
        (parent[0] & columns) == 0) {
      return false;
    }
    const State before = codec_.unpack(parent).base_state;
    const State after = codec_.unpack(child.data()).base_state;
    Board movable = Board::from_cell(pose.cell_index).get_neighbours();
    for (const Mole& mole : before.get_moles()) movable |= Board::from_cell(mole.get_load_cell());
    return (before.doughnut_board - after.doughnut_board - movable).empty() &&
           (after.agent_board - before.agent_board - before.agent_board.get_neighbours()).empty();
  }

  // One state of each environment is validated in full, and the others by the player's pose.
  [[nodiscard]] std::optional<std::string> find_flaw(std::span<const Word> keys) const override {
    const Level& level = game().level();
    Poses poses;
    for (std::size_t offset = 0, word_count = 0; offset < keys.size(); offset += word_count) {
      word_count = codec_.read_poses(keys.subspan(offset), poses);
      const EnvironmentState environment = codec_.unpack(&keys[offset]);
      const Board occupied = environment.base_state.get_occupied_cells();
      for (const Direction facing : kDirections) {
        Board valid_cells = get_player_terrain(level, game().rules()) - occupied;
        if (environment.is_holding())
          valid_cells =
              valid_cells & (level.carryable - occupied).get_shifted(get_opposite(facing));
        if (!(poses[facing] - valid_cells).empty())
          return "the player or its doughnut is on a blocked cell";
      }
      if (keys[offset] == 0) return "a set of poses is empty";
      if (auto violation =
              wa30::find_flaw(level, game().rules(), codec_.unpack_state(&keys[offset])))
        return violation;
    }
    return std::nullopt;
  }

 private:
  // Large enough for a group's contributions to be fetched into cache once and used many times.
  static constexpr std::size_t kPruneBatchSize = 16384;

  // Sets `surviving_sets` to the unpruned part of each key's pose set.
  void compute_surviving_sets(ConstKeySpan keys, int group_count, Word* surviving_sets) const {
    struct EnvironmentBatch {
      std::uint32_t first_term;
      std::uint32_t first_candidate;
      int term_count;
      int candidate_count;
    };
    const TermIndexer& term_indexer = bound_->get_term_indexer();
    const std::size_t count = keys.get_key_count();
    std::vector<EnvironmentBatch> batches;
    std::vector<TermIndex> terms(count * (game().level().start.doughnut_count + kMaxMoles + 1));
    std::vector<CandidateState> candidates(count_states(keys, get_layout()));
    std::uint32_t term_count = 0;
    std::uint32_t candidate_count = 0;
    bool holding = false;
    for (std::uint32_t index = 0; index < count; ++index) {
      const Word* const key = keys[index];
      if (index == 0 || !codec_.is_same_environment(key, keys[index - 1])) {
        const EnvironmentState environment = codec_.unpack(key);
        holding = environment.is_holding();
        batches.push_back(
            {term_count, candidate_count,
             term_indexer.write_environment_terms(environment.base_state, &terms[term_count]), 0});
        term_count += batches.back().term_count;
      }
      batches.back().candidate_count += std::popcount(key[0]);
      for_each_bit(key[0], [&](int bit) {
        const KeyPose pose(key, bit);
        candidates[candidate_count++] = {
            term_indexer.get_agent_term(get_player_plane(pose.facing, holding), pose.cell_index),
            term_indexer.get_zero_term(), index * kWordBits + bit};
      });
    }
    for (int group = 0; group < group_count; ++group) {
      std::size_t survivor_count = 0;
      for (EnvironmentBatch batch : batches) {
        batch.candidate_count = bound_->filter_candidates(
            group, std::span(terms).subspan(batch.first_term, batch.term_count),
            &candidates[batch.first_candidate], batch.candidate_count);
        batches[survivor_count] = batch;
        survivor_count += batch.candidate_count > 0 ? 1 : 0;
      }
      batches.resize(survivor_count);
    }
    for (const EnvironmentBatch& batch : batches) {
      for (const CandidateState& candidate :
           std::span(candidates).subspan(batch.first_candidate, batch.candidate_count)) {
        surviving_sets[candidate.id / kWordBits] |= Word{1} << candidate.id % kWordBits;
      }
    }
  }

  // Returns the first state from `offset` on that wins by the single-state step.
  [[nodiscard]] Successors::Parent find_goal_parent(std::span<const Word> parents,
                                                    std::size_t offset) const {
    for (; offset < parents.size(); offset += codec_.get_word_count()) {
      for (int state_index = 0; state_index < std::popcount(parents[offset]); ++state_index) {
        const AnyKey key = select_state(&parents[offset], get_layout(), state_index);
        bool wins = false;
        game().for_each_successor(codec_.unpack_state(key.data()),
                                  [&](const State& /*next*/, bool won) { wins |= won; });
        if (wins) return {offset / codec_.get_word_count(), key};
      }
    }
    throw std::logic_error(
        "a symbolic state has a winning action, but none of its concrete states does");
  }

  SymbolicKeyCodec codec_;
  std::optional<PoseFilter> pose_filter_;  // if the level has a state predicate
};

}  // namespace

std::unique_ptr<LevelSpace> make_space(const Game& game, const Position& from,
                                       std::shared_ptr<PriceBound> bound, bool symbolic) {
  if (symbolic && SymbolicKeyCodec(game).get_word_count() <= kMaxKeyWords) {
    return std::make_unique<SymbolicDoughnutSpace>(game, from, std::move(bound));
  }
  return std::make_unique<SingleStateSpace<Game, PriceBound>>(game, from, std::move(bound));
}

std::shared_ptr<PriceTables> read_price_tables(const ChunkReader& file, Effort& effort) {
  auto tables = std::make_shared<PriceTables>(effort);
  for (const ChunkReader::Chunk& chunk : file.get_chunks(kPricesTag)) {
    effort.check();
    if (!tables->add_serialized(file.read(chunk))) file.fail(chunk, "is not a table of prices");
  }
  return tables;
}

std::unique_ptr<LevelSpace> certified_space(const Level& level, const Position& position,
                                            const ChunkReader& file,
                                            const CertificateHeader& header, Effort& effort) {
  const auto bound = std::make_shared<PriceBound>(level, position.rules(),
                                                  read_price_tables(file, effort), effort);
  if (header.pruned_at != kForever) bound->prepare_consistency_check(header.pruned_at);
  return make_space(Game(level, position.rules(), header.has_relaxed_keys), position, bound,
                    header.sets);
}

}  // namespace arcsolve::wa30
