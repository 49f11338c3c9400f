#include "app/api/grade.h"

#include <algorithm>
#include <format>
#include <utility>

#include "solver/core/error.h"
#include "solver/core/text.h"

namespace arcsolve {

void use_levels(CustomGame game, GradeOptions& options) {
  game.find_baselines(options.search, options.oracles.get());
  options.tracking.custom = std::make_shared<CustomGame>(std::move(game));
}

RecordingFile read_recordings(const std::filesystem::path& path, const GradeOptions& options) {
  return read_recordings(path, options.tracking, apply_default_limits(options.search.limits));
}

Report grade(const Recording& recording, const GradeOptions& options) {
  Effort effort(options.search.limits);
  Report report = score_recording(recording, effort.get_memory_limit());
  if (options.totals_only) return report;
  std::size_t report_bytes = 0;
  for (const GradedLevel& level : report.levels)
    report_bytes += level.steps.size() * kBytesPerListedStep;
  effort.reserve_memory(std::min(report_bytes, effort.get_memory_limit()));
  add_step_costs(report, *options.oracles, options.search, effort, options.on_progress);
  return report;
}

Report grade(const std::filesystem::path& recording, const GradeOptions& options) {
  const RecordingFile file = read_recordings(recording, options);
  if (file.recordings.size() > 1) {
    throw InputError(std::format("{}: it holds {} recordings; grade each of read_recordings()",
                                 escape_control_characters(recording.string()),
                                 file.recordings.size()));
  }
  return grade(file.recordings.front(), options);
}

}  // namespace arcsolve
