// The contents of a certificate. docs/certificates.md is the specification.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "checker/core/witness_data.h"
#include "games/constraint_text.h"
#include "games/position.h"
#include "solver/core/key_layout.h"
#include "solver/store/chunk_file.h"
#include "solver/store/key_blocks.h"

namespace arcsolve {

inline constexpr FileFormat kCertificateFormat = {"certificate", 3};

inline constexpr std::string_view kHeaderTag = "HEAD";
inline constexpr std::string_view kWitnessTag = "ARGU";
inline constexpr std::string_view kChoiceTag = "USED";  // the chunk id is the depth

// The indices of the tables that prune one layer. An empty list selects all tables.
using TableChoice = std::vector<std::uint32_t>;

struct CertificateHeader {
  // The properties of a position that a claim depends on, as text: see make_subject().
  struct Subject {
    std::string game;
    std::string rules;
    std::string map;
    std::string level_start;
    std::string state;
    ConstraintOptions constraints;
  };

  Subject subject;

  // The claim: no win takes `cost_bound` actions or fewer, where kForever means unsolvable. It may
  // also state that `plan` is optimal, or that no win fits the budget.
  int cost_bound = 0;
  std::string plan;
  bool covers_budget = false;

  // The evidence: a Witness of this kind or, if it is empty, states by depth. A state may be
  // omitted if the tables rule out a win of total cost `pruned_at` through it.
  std::string witness_kind;
  int pruned_at = 0;
  bool has_relaxed_keys = false;  // whether the keys are those of the game's relaxed space
  bool sets = false;              // whether each key stores a set of states
};

CertificateHeader::Subject make_subject(const Position& position);

// The fields of a subject in a certificate's header and in a checkpoint's manifest.
void to_json(nlohmann::json& json, const CertificateHeader::Subject& subject);
void from_json(const nlohmann::json& json, CertificateHeader::Subject& subject);

// Describes the first field in which `subject` differs from `position`, such as "another game".
std::optional<std::string> find_subject_mismatch(const CertificateHeader::Subject& subject,
                                                 const Position& position);
// The same, but ignores the constraints.
std::optional<std::string> find_position_mismatch(const CertificateHeader::Subject& subject,
                                                  const Position& position);

std::string encode_header(const CertificateHeader& header);

template <class Number>
std::string encode_table(std::string_view tag, const std::vector<Number>& table, int chunk_id = 0) {
  return encode_chunk(tag, chunk_id,
                      {reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Number)});
}

// The reader of a certificate file. It holds the header, and reads the other parts on demand.
// Malformed contents are an InputError. All const members are thread-safe.
class Certificate {
 public:
  using Chunk = ChunkReader::Chunk;

  struct KeyLayer {
    std::vector<Chunk> chunks;
    std::uint64_t key_count = 0;
  };
  using KeyLayers = std::map<int, KeyLayer, std::greater<>>;  // by depth, deepest first

  enum class Depths : std::uint8_t { kKept, kIgnored };

  Certificate(const std::filesystem::path& path, Effort& effort);
  // The header has the claim as it applies under the budget of `position`. If cost_bound covers
  // that budget, the claim is that no win fits it, and the plan, which exceeds it, is cleared.
  Certificate(const std::filesystem::path& path, const Position& position, Effort& effort);

  // For a game's heuristic tables, and for error messages that name the file.
  [[nodiscard]] const ChunkReader& get_file() const { return file_; }
  [[nodiscard]] const CertificateHeader& get_header() const { return header_; }

  void verify_checksums() const;
  // Skips the key chunks, unless the evidence is a witness: read_keys() verifies them.
  void verify_checksums_except_keys(Effort& effort) const;

  // Whether the evidence is a witness rather than states by depth.
  [[nodiscard]] bool has_witness() const { return !header_.witness_kind.empty(); }
  [[nodiscard]] Witness read_witness() const;
  // Requires the witness kind kAlways.
  [[nodiscard]] AlwaysData read_always_data() const;

  // Returns the key chunks in file order. The ID of each is its depth.
  [[nodiscard]] std::vector<Chunk> get_key_chunks() const { return file_.get_chunks(kKeysTag); }
  // Groups the key chunks by depth, or with Depths::kIgnored all at depth 0. Throws if `layout`
  // contradicts the header, or if a depth is StateIndex::kMaxDepth or more.
  [[nodiscard]] KeyLayers list_key_layers(KeyLayout layout, Depths depths) const;
  [[nodiscard]] std::vector<Word> read_keys(const Chunk& chunk, int word_count) const;

  // Returns the remaining cost at which the successors of the states at `depth` were pruned.
  [[nodiscard]] int get_remaining_cost(int depth) const {
    return header_.pruned_at == kForever ? kForever : header_.pruned_at - depth - 1;
  }
  // Passes the tables that prune those successors to `use_tables`, which returns false if an index
  // is out of range.
  void select_tables(int depth, absl::FunctionRef<bool(const TableChoice&)> use_tables) const;
  // Returns the depth with the longest TableChoice, or 0 if no depth has one.
  [[nodiscard]] int find_largest_choice_depth() const;

 private:
  ChunkReader file_;
  CertificateHeader header_;
  std::map<std::uint32_t, Chunk> choice_chunks_;  // by depth
};

}  // namespace arcsolve
