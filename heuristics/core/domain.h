// A game's interface to the plan and proof searches: its state spaces, its admissible heuristic
// (the bound) and its beam evaluator. Only create_space() is required. A game provides more by
// overloading make_domain() and get_bound_names().
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "checker/core/level_space.h"
#include "games/position.h"
#include "heuristics/core/evaluator_configuration.h"
#include "solver/core/abseil.h"

namespace arcsolve {

struct SpaceOptions {
  bool bounded = false;
  bool relaxed = false;     // if the game supports it: see LevelSpace::is_relaxed()
  bool sets = true;         // whether keys may have sets
  bool best_first = false;  // whether the search changes the remaining cost non-monotonically
  // Whether the keys are never written to a file, so that they may have any layout.
  bool is_transient = false;
};

// Samples `count` states from a layer.
using PositionSampler = absl::FunctionRef<std::vector<Position>(std::size_t count)>;

// Tables that are computed from the level are not saved in a checkpoint, but its certificate needs
// those that pruned its states. So a checkpoint records the revision of their definition.
//   0: m0r0's push table includes hazard resets.
//   1: it does not.
inline constexpr int kLatestBoundRevision = 1;

class Domain {
 public:
  virtual ~Domain() = default;

  // `from` is the domain's position or a later one. The domain must outlive the space.
  [[nodiscard]] virtual std::unique_ptr<LevelSpace> create_space(const Position& from,
                                                                 SpaceOptions options) const = 0;
  // The space's estimate is the beam evaluator.
  [[nodiscard]] virtual std::unique_ptr<LevelSpace> create_beam_space(const Position& from,
                                                                      bool bounded) const {
    return create_space(from, {.bounded = bounded, .sets = false});
  }

  // Called before each beam search and before each of its layers, respectively.
  virtual void configure_evaluator(const EvaluatorConfiguration& /*configuration*/,
                                   const Position& /*from*/) {}
  virtual void update_evaluator(PositionSampler /*sample*/) {}

  // Whether the bound can prune any state, and the approximate number of states that a blind search
  // expands in the time that prepare_bound() takes.
  [[nodiscard]] virtual bool has_bound() const = 0;
  [[nodiscard]] virtual std::uint64_t estimate_bound_cost() const { return 0; }
  // Until this is called, the bound may prune no state.
  virtual void prepare_bound() {}

  // choose_tables() selects the tables for the successors of a layer with `key_count` keys and
  // `remaining_cost`. It computes new tables if they are likely to save more time than they cost.
  virtual void begin_iteration() {}
  virtual TableChoice choose_tables(PositionSampler /*sample*/, std::uint64_t /*key_count*/,
                                    int /*remaining_cost*/) {
    return {};
  }
  // Returns a few tables that have pruned well at `remaining_cost`.
  [[nodiscard]] virtual TableChoice get_best_tables(int /*remaining_cost*/) const { return {}; }

  // Writes the tables in `choice`, in that order, as certificate chunks.
  virtual void export_tables(const TableChoice& /*choice*/, ChunkSink /*write*/) const {}
  // The tables that cannot be recomputed from the level, oldest first. The list is append-only.
  [[nodiscard]] virtual std::vector<std::string_view> get_learned_tables() const { return {}; }
  // Appends the next learned table of another process. Returns false if `bytes` is not such a
  // table.
  [[nodiscard]] virtual bool import_table(std::string_view /*bytes*/) { return false; }

  // Must precede prepare_bound().
  void set_bound_revision(int revision) { bound_revision_ = revision; }
  [[nodiscard]] int get_bound_revision() const { return bound_revision_; }

 private:
  int bound_revision_ = kLatestBoundRevision;
};

enum class BoundStrength : std::uint8_t { kNone, kBasic, kFull };

}  // namespace arcsolve
