// Writes the records of a search, and streams the price tables one turn at a time.
#include <algorithm>
#include <iterator>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "checker/core/state_index.h"
#include "checker/wa30/spaces.h"
#include "games/wa30/symbolic_keys.h"
#include "lean/wa30/unpack.h"

namespace arcsolve::wa30 {
namespace {

constexpr std::size_t kBatchChunks = 8;
constexpr std::size_t kMaxHintedTables = 65535;

// Appends the prices that Lean needs to advance to `remaining_turns`: the unheld prices of that
// turn, and the other prices of the following turn.
void append_turn(const PriceTable& table, int remaining_turns, std::string& turns) {
  const auto append_planes = [&](int slice, int first, int end) {
    const std::int16_t* const prices = &table[std::min(slice, get_last_slice(table)) * kPriceSlice];
    turns.append(reinterpret_cast<const char*>(prices + first * kCellCount),
                 reinterpret_cast<const char*>(prices + end * kCellCount));
  };
  const int next_slice = std::max(remaining_turns - 1, 0);
  append_planes(remaining_turns, kUnheld, kTakenByPlayer);
  append_planes(next_slice, kTakenByPlayer, kSkip);
  lean::append_uint16(turns, get_skip_price(table, next_slice));
}

// For each unlisted successor, writes the index of a table that prunes it.
class Unpacker {
 public:
  Unpacker(const Level& level, const Position& position, const Certificate& certificate,
           Effort& effort, lean::EvidenceWriter& out)
      : certificate_(certificate),
        header_(certificate.get_header()),
        effort_(effort),
        out_(out),
        game_(level, position.rules(), header_.has_relaxed_keys),
        symbolic_codec_(game_),
        space_(make_space(game_, position, nullptr, header_.sets)),
        listed_(certificate, *space_, effort),
        tables_(read_price_tables(certificate.get_file(), effort)),
        bound_(level, position.rules(), tables_, effort),
        sent_turn_counts_(tables_->size()) {}

  void write() {
    listed_.write_records(out_, [&](const AnyKey& key, std::string& record) {
      append_node(game_.level(), unpack_state(key), header_.has_relaxed_keys, record);
    });
    if (tables_->size() > 0)
      index_ = std::make_unique<StateIndex>(listed_.get_key_count(), space_->get_layout(), effort_);
    const auto key_chunks = certificate_.get_key_chunks();
    effort_.parallel_for(index_ ? key_chunks.size() : 0, [&](std::size_t job, int /*worker*/) {
      index_->add(certificate_.read_keys(key_chunks[job], space_->get_key_word_count()),
                  key_chunks[job].id);
    });
    for (const auto& [depth, layer] : listed_.get_layers()) {
      select_layer(depth);
      const std::span chunks = layer.chunks;
      for (std::size_t first = 0; first < chunks.size(); first += kBatchChunks) {
        write_batch(chunks.subspan(first, std::min(kBatchChunks, chunks.size() - first)));
      }
    }
  }

 private:
  struct ChunkHints {
    std::vector<lean::Job> jobs;
    std::vector<bool> used;  // by index in `choice_`
    int simd_block = 0;      // the block that last pruned a state
  };

  [[nodiscard]] State unpack_state(const AnyKey& key) const {
    return header_.sets ? symbolic_codec_.unpack_state(key.data()) : game_.unpack(key.data());
  }

  void select_layer(int depth) {
    depth_ = depth;
    remaining_cost_ = certificate_.get_remaining_cost(depth);
    certificate_.select_tables(
        depth, [&](const TableChoice& choice) { return bound_.use_tables(choice); });
    choice_ = bound_.get_active_tables();
    bound_.set_remaining_cost(remaining_cost_);
  }

  // Returns the 1-based index of a table that prunes `next`, or 0.
  [[nodiscard]] std::uint32_t find_hint(const State& next, ChunkHints& hints) const {
    AnyKey key = header_.sets ? symbolic_codec_.pack_key(next) : pack_key(game_, next);
    if (index_->filter_missing(std::span(key).first(space_->get_key_word_count()), depth_ + 1)
            .empty())
      return 0;
    const StateTerms terms(bound_.get_term_indexer(), next);
    for (int attempt = -1; attempt < bound_.get_block_count(); ++attempt) {
      const int simd_block = attempt < 0 ? hints.simd_block : attempt;
      const SlackVector slacks = bound_.get_slack_matrix().sum_terms(simd_block, terms.get_terms());
      if (!slacks.has_negative_lane()) continue;
      std::size_t choice_index = std::size_t{kLanes} * simd_block;
      while (slacks.lanes[choice_index % kLanes] >= 0) ++choice_index;
      hints.simd_block = simd_block;
      hints.used[choice_index] = true;
      return choice_[choice_index] < kMaxHintedTables ? choice_[choice_index] + 1 : 0;
    }
    return 0;
  }

  [[nodiscard]] ChunkHints compute_hints(const Certificate::Chunk& chunk) const {
    ChunkHints hints = {.used = std::vector<bool>(choice_.size())};
    listed_.for_each(chunk, [&](const AnyKey& key) {
      if (hints.jobs.empty() || hints.jobs.back().state_count == lean::Job::kMaxStates) {
        hints.jobs.emplace_back();
      }
      lean::Job& job = hints.jobs.back();
      ++job.state_count;
      if (bound_.get_group_count(remaining_cost_) == 0 || depth_ + 1 >= header_.cost_bound) return;
      game_.for_each_successor(unpack_state(key), [&](const State& next, bool /*won*/) {
        lean::append_uint16(job.hints, static_cast<int>(find_hint(next, hints)));
      });
    });
    return hints;
  }

  void write_batch(std::span<const Certificate::Chunk> chunks) {
    std::vector<ChunkHints> parts(chunks.size());
    effort_.parallel_for(chunks.size(), [&](std::size_t job, int /*worker*/) {
      parts[job] = compute_hints(chunks[job]);
    });
    std::set<std::uint32_t> outdated_tables;
    std::vector<lean::Job> jobs;
    for (ChunkHints& part : parts) {
      std::ranges::move(part.jobs, std::back_inserter(jobs));
      for (std::size_t choice_index = 0; choice_index < choice_.size(); ++choice_index) {
        if (part.used[choice_index] && sent_turn_counts_[choice_[choice_index]] <= remaining_cost_)
          outdated_tables.insert(choice_[choice_index]);
      }
    }
    out_.begin_section(lean::SectionTag::kBound);
    out_.write_uint(outdated_tables.size());
    for (const std::uint32_t table : outdated_tables) {
      std::string turns;
      for (int& sent_count = sent_turn_counts_[table]; sent_count <= remaining_cost_;
           ++sent_count) {
        append_turn((*tables_)[table], sent_count, turns);
      }
      out_.write_uint(table);
      out_.write_blob(turns);
    }
    lean::write_batch(out_, jobs);
  }

  const Certificate& certificate_;
  const CertificateHeader& header_;
  Effort& effort_;
  lean::EvidenceWriter& out_;
  Game game_;
  SymbolicKeyCodec symbolic_codec_;
  std::unique_ptr<LevelSpace> space_;
  lean::ListedStates listed_;
  std::shared_ptr<PriceTables> tables_;
  PriceBound bound_;
  std::unique_ptr<StateIndex> index_;  // only if there are tables
  std::vector<int> sent_turn_counts_;  // by table
  TableChoice choice_;
  int depth_ = 0;
  int remaining_cost_ = 0;
};

}  // namespace

void write_states(const Level& level, const Position& position, const Certificate& certificate,
                  Effort& effort, lean::EvidenceWriter& out) {
  Unpacker(level, position, certificate, effort, out).write();
}

}  // namespace arcsolve::wa30
