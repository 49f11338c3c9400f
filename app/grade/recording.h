// Reads a file's recordings, and scores them.
#pragma once

#include <cstddef>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/grade/game_run.h"
#include "app/grade/report.h"
#include "app/grade/tracker.h"
#include "solver/core/effort.h"

namespace arcsolve {

// The memory per listed step, including its search bookkeeping and its JSON or HTML.
inline constexpr std::size_t kBytesPerListedStep = 4096;

struct Recording {
  std::string name;              // the file's path, followed by "[run_index]" if that is set
  std::optional<int> run_index;  // in the file's `game_runs`
  Tracker tracker;
  GameRunTotals totals;
  std::vector<std::string> warnings;
  std::string error;  // as in Report; only a file's last recording can have one
};

struct RecordingFile {
  std::deque<Recording> recordings;  // at least one
  int skipped_run_count = 0;         // items of `game_runs` that are of other games
};

// `limits.memory` must be set. An error stops the reading and is stored in Recording::error. Throws
// InputError if no usable record precedes it.
RecordingFile read_recordings(const std::filesystem::path& path, const TrackerOptions& options,
                              const Limits& limits);

// Without searches. `memory_limit` bounds the number of steps that are listed.
Report score_recording(const Recording& recording, std::size_t memory_limit);

}  // namespace arcsolve
