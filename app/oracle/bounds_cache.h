// Budget-independent bounds on the goal distance, for the states of a level that searches and
// recordings have visited. Not thread-safe.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <filesystem>
#include <span>
#include <vector>

#include "app/oracle/oracle.h"
#include "solver/core/key.h"
#include "solver/store/chunk_file.h"

namespace arcsolve {

class BoundsCache {
 public:
  static constexpr FileFormat kFormat = {"oracle", 1};

  // Also tightens the cached bounds of `position` from those of its successors.
  Answer look_up_bounds(const Position& position);
  // Returns the shortest known plan, or an empty vector.
  std::vector<Action> find_plan(const Position& from);

  // No plan from `position` is shorter than `lower`.
  void update_lower_bound(const Position& position, int lower);
  // `actions` is any sequence that is applicable in `from`. A state's goal distance is at most its
  // successor's plus 1, so lower bounds propagate forwards along it, and upper bounds backwards.
  void insert_route(const Position& from, std::span<const Action> actions);

  // Creates the directory. All three throw InputError.
  static std::filesystem::path make_file_path(const std::filesystem::path& directory,
                                              const Position& level);
  // Merges the bounds in `file`, if it exists.
  void load(const std::filesystem::path& file, const Position& level);
  // Merges the current contents of `file` first, under a lock, so that concurrent processes lose no
  // updates.
  void save(const std::filesystem::path& file, const Position& level);

 private:
  boost::unordered_flat_map<AnyKey, Bounds> bounds_;
};

}  // namespace arcsolve
