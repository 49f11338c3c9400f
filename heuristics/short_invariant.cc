// Generates candidate invariants from the Cartesian abstractions of a closed set's nodes, and
// returns the first that the invariant checker accepts.
#include "heuristics/short_invariant.h"

#include <algorithm>
#include <bit>
#include <format>
#include <map>
#include <string>
#include <vector>

#include "checker/core/fields.h"
#include "checker/invariant/checker.h"
#include "checker/invariant/parser.h"
#include "checker/invariant/placements.h"
#include "heuristics/core/invariant_text.h"
#include "solver/core/text.h"

namespace arcsolve {
namespace {

using invariant::ByKind, invariant::Kind, invariant::CartesianAbstraction, invariant::Pose;

constexpr std::size_t kMaxShortInvariantLength = 400;
constexpr std::size_t kMaxInvariantCases = 8;
constexpr std::size_t kMaxSummarizedPoses = 10'000'000;  // over all nodes
constexpr Work kMaxCandidateWork = 600'000;              // over all candidates

constexpr ByKind<std::string_view> kKindNames = {
    {"player", "doughnuts", "helpers", "thieves", "direct", "mirror", "marks"}};

bool is_singleton_kind(Kind kind) {
  return kind == Kind::kPlayer || kind == Kind::kDirect || kind == Kind::kMirror;
}

class InvariantCandidateGenerator {
 public:
  explicit InvariantCandidateGenerator(const Position& position)
      : position_(position), level_(position.level()) {
    min_exact_counts_.fill(kForever);
  }

  // Returns false once the total pose count reaches kMaxSummarizedPoses.
  bool add(const CartesianAbstraction& cartesian) {
    std::vector<std::string> exact;
    ByKind<int> exact_count = {};
    for (const auto& [kind, count, poses] : cartesian.parts) {
      pose_count_ += poses.size();
      if (count == 0) continue;
      if (kind == Kind::kDoors) opened_door_mask_ |= poses[0].detail;
      for (const Pose& pose : poses) {
        if (occupies_cell(kind, pose)) insert_cell(may_cells_[kind], pose.cell);
        if (kind == Kind::kDoughnut && pose.detail == 0) insert_cell(unheld_cells_, pose.cell);
      }
      if (is_singleton_kind(kind) || poses.empty() ||
          !std::ranges::all_of(poses, [&](const Pose& pose) {
            return occupies_cell(kind, pose) && pose.cell == poses[0].cell;
          })) {
        continue;
      }
      insert_cell(exact_cells_[kind], poses[0].cell);
      ++exact_count[kind];
      if (cases_.size() <= kMaxInvariantCases) {
        exact.push_back(std::format("any(x in {}: x in {{[{},{}]}})", kKindNames[kind],
                                    poses[0].cell.row, poses[0].cell.col));
      }
    }
    for (const Kind kind : invariant::kAllKinds) {
      min_exact_counts_[kind] = std::min(min_exact_counts_[kind], exact_count[kind]);
    }
    if (cases_.size() <= kMaxInvariantCases) {
      ByKind<Cells>& cells_by_kind = cases_[format_conjunction(exact)];
      for (const auto& [kind, count, poses] : cartesian.parts) {
        if (!is_singleton_kind(kind)) continue;
        for (const Pose& pose : poses) insert_cell(cells_by_kind[kind], pose.cell);
      }
    }
    return pose_count_ < kMaxSummarizedPoses;
  }

  // Returns the shorter candidates first.
  [[nodiscard]] std::vector<std::string> make_candidates() const {
    std::vector<std::string> count_clauses;
    std::vector<std::string> group_clauses;
    for (const Kind kind : invariant::kAllKinds) {
      if (is_singleton_kind(kind) || kind == Kind::kDoors) continue;
      if (min_exact_counts_[kind] > 0) {
        count_clauses.push_back(std::format("count(x in {}: x in {}) >= {}", kKindNames[kind],
                                            format_cells(kind, exact_cells_[kind]),
                                            min_exact_counts_[kind]));
      }
      if (is_restrictive(kind, may_cells_[kind])) {
        group_clauses.push_back(std::format("all(x in {}: x in {})", kKindNames[kind],
                                            format_cells(kind, may_cells_[kind])));
      }
    }
    for (const Pose& doors : enumerate_poses(position_, Kind::kDoors)) {
      if (!std::has_single_bit(unsigned(doors.detail)) || (doors.detail & opened_door_mask_) != 0)
        continue;
      group_clauses.push_back(
          std::format("!open({})", "GOU"[std::countr_zero(unsigned(doors.detail))]));
    }
    const std::string unheld_clause =
        unheld_cells_ == may_cells_[Kind::kDoughnut]
            ? ""
            : std::format("all(x in doughnuts: x.held || x in {})",
                          format_cells(Kind::kDoughnut, unheld_cells_));
    std::vector<std::string> cores = {format_conjunction(
        {format_singleton_clauses(may_cells_), format_conjunction(count_clauses)})};
    if (cases_.size() > 1 && cases_.size() <= kMaxInvariantCases) {
      std::vector<std::string> cases;
      cases.reserve(cases_.size());
      for (const auto& [exact, cells_by_kind] : cases_) {
        cases.push_back(format_conjunction({exact, format_singleton_clauses(cells_by_kind)}));
      }
      cores.push_back(std::format("({})", join_items(cases, " || ")));
    }
    std::vector<std::string> candidates;
    for (const std::string& core : cores) {
      candidates.push_back(core);
      candidates.push_back(format_conjunction({core, format_conjunction(group_clauses)}));
      candidates.push_back(format_conjunction({candidates.back(), unheld_clause}));
    }
    candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
    return candidates;
  }

 private:
  using Cells = std::vector<bool>;  // in reading order, or empty for none

  void insert_cell(Cells& cells, Cell cell) const {
    cells.resize(static_cast<std::size_t>(level_.rows) * level_.cols);
    cells[cell.row * level_.cols + cell.col] = true;
  }

  [[nodiscard]] Cells get_possible_cells(Kind kind) const {
    Cells cells;
    for (const Pose& pose : enumerate_poses(position_, kind)) {
      if (occupies_cell(kind, pose)) insert_cell(cells, pose.cell);
    }
    return cells;
  }

  [[nodiscard]] bool is_restrictive(Kind kind, const Cells& cells) const {
    return !cells.empty() && cells != get_possible_cells(kind);
  }

  [[nodiscard]] std::string format_cells(Kind kind, const Cells& cells) const {
    const auto make_membership_test = [&](const Cells& subset) {
      return [this, subset](Cell cell) {
        return !subset.empty() && subset[cell.row * level_.cols + cell.col];
      };
    };
    return format_cell_set(level_, make_membership_test(cells),
                           make_membership_test(get_possible_cells(kind)));
  }

  [[nodiscard]] std::string format_singleton_clauses(const ByKind<Cells>& cells_by_kind) const {
    std::vector<std::string> clauses;
    for (const Kind kind : invariant::kAllKinds) {
      if (!is_singleton_kind(kind) || !is_restrictive(kind, cells_by_kind[kind])) continue;
      clauses.push_back(
          std::format("{} in {}", kKindNames[kind], format_cells(kind, cells_by_kind[kind])));
    }
    return format_conjunction(clauses);
  }

  const Position& position_;
  const LevelBase& level_;
  ByKind<Cells> may_cells_;
  ByKind<Cells> exact_cells_;  // of the entities whose cell a node determines
  ByKind<int> min_exact_counts_ = {};
  Cells unheld_cells_;
  int opened_door_mask_ = 0;
  std::map<std::string, ByKind<Cells>> cases_;  // by exact entities: the singletons' cells
  std::size_t pose_count_ = 0;
};

std::vector<std::string> generate_invariant_candidates(const Position& position,
                                                       const Witness& witness, Effort& effort) {
  if (witness.kind != kClosedSet) return {};
  FieldReader fields(witness.data);
  const auto abstraction = make_abstraction(position, fields.read_field());
  const NodeSet nodes = read_nodes(*abstraction, fields.read_field(), effort);
  InvariantCandidateGenerator generator(position);
  for (std::size_t node_id = 0; node_id < nodes.size(); ++node_id) {
    CartesianAbstraction cartesian;
    if (abstraction->concretize(nodes[node_id], cartesian) && !generator.add(cartesian)) return {};
  }
  return generator.make_candidates();
}

}  // namespace

std::string find_short_invariant(const Position& position, const VerifiedWitness& verified_witness,
                                 Effort& effort) {
  if (!verified_witness.invariant.empty()) {
    return verified_witness.invariant.size() <= kMaxShortInvariantLength
               ? verified_witness.invariant
               : "";
  }
  try {
    effort.check();
    const std::vector<std::string> candidates =
        generate_invariant_candidates(position, verified_witness.witness, effort);
    // The result depends only on the total work: the callback just ends a longer check early.
    Effort check_effort(
        {.threads = 1, .seconds = 0, .memory = effort.get_memory_limit(), .interrupted = [&] {
           return check_effort.get_work() > kMaxCandidateWork || effort.poll_limits();
         }});
    for (const std::string& text : candidates) {
      if (text.empty() || text.size() > kMaxShortInvariantLength) continue;
      const invariant::Expression expression = invariant::parse(position, text);
      const Verdict verdict = invariant::check(position, expression, check_effort, 0);
      if (check_effort.get_work() > kMaxCandidateWork) return "";
      if (verdict.status == Validity::kValid) return text;
    }
  } catch (const LimitReached&) {
    return "";  // the witness is valid without it
  }
  return "";
}

}  // namespace arcsolve
