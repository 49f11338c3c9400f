#include "solver/disk/rank_sync.h"

#include <cstring>
#include <format>
#include <new>

#include "solver/core/files.h"

namespace arcsolve {

void RankReport::add(const RankReport& other) {
  expanded_count += other.expanded_count;
  has_pending_work |= other.has_pending_work;
  cutoff_occurred |= other.cutoff_occurred;
  needs_checkpoint |= other.needs_checkpoint;
  if (!goal_parent) goal_parent = other.goal_parent;
  if (!stop_reason) stop_reason = other.stop_reason;
}

void RankSync::run_guarded(const std::function<void()>& task) {
  if (failure_ != Failure::kNone) return;
  try {
    task();
  } catch (const LimitReached& error) {
    if (error.get_limit() == Limit::kMemory) return record_failure(Failure::kMemory, error);
    stop_reason_ = error.get_limit();
  } catch (const std::bad_alloc& error) {
    record_failure(Failure::kMemory, error);
  } catch (const DiskFull& error) {
    record_failure(Failure::kDisk, error);
  } catch (const std::exception& error) {
    record_failure(Failure::kOther, error);
  }
}

void RankSync::record_failure(Failure failure, const std::exception& error) {
  failure_ = failure;
  error_message_ = communicator_.get_rank() == 0
                       ? error.what()
                       : std::format("rank {}: {}", communicator_.get_rank(), error.what());
}

RankReport RankSync::all_reduce_reports(RankReport local_report) {
  struct MessageHeader {
    RankReport report;
    Failure failure;
  };
  local_report.stop_reason = stop_reason_;
  MessageHeader header = {local_report, failure_};
  RankReport combined_report;
  for (const std::string& message : communicator_.all_gather(
           std::string(reinterpret_cast<const char*>(&header), sizeof header) + error_message_)) {
    std::memcpy(&header, message.data(), sizeof header);
    if (header.failure == Failure::kMemory) throw LimitReached(Limit::kMemory);
    if (header.failure == Failure::kDisk) throw DiskFull(message.substr(sizeof header));
    if (header.failure == Failure::kOther) throw InputError(message.substr(sizeof header));
    combined_report.add(header.report);
  }
  return combined_report;
}

}  // namespace arcsolve
