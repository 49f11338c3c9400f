// Synchronizes failures across ranks. If one rank left a collective operation alone, the others
// would deadlock. Each rank therefore defers its exception until all_reduce_reports(), where all
// ranks throw the same one.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>

#include "solver/core/effort.h"
#include "solver/core/key.h"
#include "solver/disk/communicator.h"

namespace arcsolve {

// One rank's report since the last all_reduce_reports(), or the reduction over all ranks.
struct RankReport {
  std::uint64_t expanded_count = 0;
  bool has_pending_work = false;
  bool cutoff_occurred = false;
  bool needs_checkpoint = false;
  std::optional<AnyKey> goal_parent;
  // The time limit or an interrupt, after which a checkpoint can still be saved.
  std::optional<Limit> stop_reason;

  void add(const RankReport& other);
};

class RankSync {
 public:
  explicit RankSync(Communicator& communicator) : communicator_(communicator) {}

  // Runs `task` and records any exception. Does nothing after a failure.
  void run_guarded(const std::function<void()>& task);
  // A collective operation. Throws the failure of the lowest rank that has one.
  RankReport all_reduce_reports(RankReport local_report = {});

 private:
  enum class Failure : std::uint8_t { kNone, kMemory, kDisk, kOther };

  void record_failure(Failure failure, const std::exception& error);

  Communicator& communicator_;
  std::optional<Limit> stop_reason_;
  Failure failure_ = Failure::kNone;
  std::string error_message_;
};

}  // namespace arcsolve
