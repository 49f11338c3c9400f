// Grades a recording of an official game, or of user-defined levels.
#pragma once

#include <filesystem>
#include <memory>

#include "app/grade/recording.h"
#include "app/grade/report.h"
#include "app/grade/score.h"
#include "app/grade/step_costs.h"
#include "app/grade/tracker.h"
#include "portfolio/search_options.h"

namespace arcsolve {

struct GradeOptions {
  TrackerOptions tracking;
  bool totals_only = false;   // skips the searches
  SearchOptions search;       // its time limit is for the whole recording
  GradeListener on_progress;  // called on the caller's thread between searches
  // Shared by the recordings that are graded with these options.
  std::shared_ptr<OraclePool> oracles = std::make_shared<OraclePool>();
};

// Stores `game` in `options.tracking`. Missing baselines are computed with `options.search`.
void use_levels(CustomGame game, GradeOptions& options);

// A file contains one recording, or one for each of its `game_runs`. An error stops the reading and
// is stored in the last recording's `error`. Throws InputError if no usable record precedes it. "-"
// is standard input.
RecordingFile read_recordings(const std::filesystem::path& path, const GradeOptions& options = {});

// `options` must be those with which `recording` was read.
Report grade(const Recording& recording, const GradeOptions& options = {});

// Reads and grades a file. Also throws InputError if it holds several recordings.
Report grade(const std::filesystem::path& recording, const GradeOptions& options = {});

}  // namespace arcsolve
